import type { PipedStream } from '../../screen/cells/content.js';
import type { Watched } from '../pace/paced-session.js';
import type { Session } from '../session.js';

/** What a wait or a matcher reads: the screen of a session, or one of its transcripts. */
export interface Subject extends Watched {
  readonly session: Session;
  /** How a message names it. */
  readonly name: 'terminal' | 'transcript' | 'output' | PipedStream;
}

export function screenOf(session: Session): Subject {
  return {
    session,
    name: 'terminal',
    read: () => session.engine.screen(),
    readAt: (moment) => moment.screen,
    hasShownAnything: () => session.hasPainted,
    hasQueuedInput: () => session.input.pendingCalls > 0,
  };
}

/** The screen, for a wait that is about the program and not about what it shows. It may settle while it is blank. */
export const programOf = (session: Session): Subject => ({ ...screenOf(session), hasShownAnything: () => true });
