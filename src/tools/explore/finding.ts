import type { Grid, Span } from '../../screen/cells/grid.js';
import type { SessionReader } from '../../session/session.js';
import type { Checks, Run } from './options.js';

/** What is wrong with a program at one moment. */
export interface Fault {
  readonly check: keyof Checks;
  /** Completes the sentence "The program …". Two faults with the same headline count as the same bug. */
  readonly headline: string;
  readonly details?: readonly string[];
  readonly marks?: readonly Span[];
}

export interface Finding extends Fault {
  /** The run up to the fault. */
  readonly run: Run;
  /** Whether the fault appeared after the `quit` key. */
  readonly isAtQuit: boolean;
  readonly grid: Grid;
  /** The program's state, for the end of a message. */
  readonly notes: readonly string[];
  /** The terminal, which is closed. */
  readonly session: SessionReader;
}
