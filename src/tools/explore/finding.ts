import type { Action } from '../../emulator/input/action.js';
import type { Grid, Span } from '../../screen/cells/grid.js';
import type { SessionReader } from '../../session/session.js';
import { literal } from '../../support/literal.js';
import type { Checks, Run } from './options.js';

/** What is wrong with a program at one moment. */
export interface Fault {
  readonly check: keyof Checks;
  /** Completes the sentence "The program …". */
  readonly headline: string;
  /** What tells it from other bugs with that headline, such as the place of an error. */
  readonly mark?: string;
  /** Whether other bugs may have that mark too, so that the action that has brought it about counts as well. */
  readonly isVague?: boolean;
  readonly details?: readonly string[];
  /** What the program printed as it ended. */
  readonly lastWords?: readonly string[];
  /** Whether the program has ended by a signal or with the report of a bug, which it cannot have meant. */
  readonly isCrash?: boolean;
  readonly marks?: readonly Span[];
}

export interface Finding extends Fault {
  /** The run up to the fault. */
  readonly run: Run;
  /** Whether the fault appeared after the `quit` keys. */
  readonly isAtQuit: boolean;
  readonly grid: Grid;
  /** The program's state, for the end of a message. */
  readonly notes: readonly string[];
  /** The terminal, which is closed. */
  readonly session: SessionReader;
}

export const isSameFault = (a: Fault, b: Fault): boolean => a.headline === b.headline && a.mark === b.mark;

/** All resizes are of one kind, and so are all clicks. */
export function kindOf(action: Action | undefined): string {
  if (action === undefined || action.call === 'resize') return 'size';
  return action.call.startsWith('mouse.') ? action.call : literal(action);
}

/** Two faults with one signature count as one bug. */
export function signatureOf({ headline, mark, isVague }: Fault, lastAction: Action | undefined): string {
  return `${headline}: ${mark} ${isVague ? kindOf(lastAction) : ''}`;
}
