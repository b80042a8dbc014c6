import type { Grid, Span } from '../../screen/cells/grid.js';
import type { Session } from '../../session/session.js';
import type { Checks, Run } from './options.js';

/** What is wrong with a program at one moment. */
export interface Fault {
  readonly check: keyof Checks;
  /** It ends the sentence "The program …". Two faults with the same one count as the same bug. */
  readonly headline: string;
  readonly details?: readonly string[];
  readonly marks?: readonly Span[];
}

export interface Finding extends Fault {
  /** The run up to the fault. */
  readonly run: Run;
  /** Whether it came with the key that quits. */
  readonly isAtQuit: boolean;
  readonly grid: Grid;
  /** How the program stood, for the end of a message. */
  readonly notes: readonly string[];
  /** The terminal, which is closed. */
  readonly session: Session;
}
