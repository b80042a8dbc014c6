import type { Content, PipedStream } from '../../screen/cells/content.js';
import type { Screen } from '../../screen/screen.js';
import type { Moment } from '../last-key.js';
import type { Session } from '../session.js';

/** The part of a screen that has to settle. */
export type View = (screen: Pick<Screen, 'masked'> & Partial<Pick<Screen, 'cursor'>>) => Content;

/** What a wait or a matcher reads: the screen of a session, or one of its transcripts. */
export interface Subject {
  readonly session: Session;
  /** How a message names it. */
  readonly name: 'terminal' | 'transcript' | 'output' | PipedStream;
  /** Does a slice of the work for the next reading, if more than that is left, and tells whether it was. */
  readAhead?(): boolean;
  /** What it is now. This is the same object until something changes. */
  read(): Screen;
  /** What it was at a moment since the last key. */
  readAt(moment: Moment): Screen;
  /** Until it has shown something, it does not count as settled. */
  hasShownAnything(): boolean;
  /** Nor does it while input is on its way. */
  hasQueuedInput(): boolean;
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
