import type { Grid } from './cells/grid.js';
import type { Redactor } from './masks/redact.js';

/** Records that the marker a wait found had disappeared again by the time the wait ended. */
export interface Replacement {
  /** The marker, as a message shows it. */
  readonly marker: string;
  /** The screen when the wait ended. */
  readonly grid: Grid;
}

/**
 * What a matcher needs to know about a screen's origin. The screen can always be read, but some assertions on it would
 * be unreliable.
 */
export interface Provenance {
  readonly replacement?: Replacement;
  readonly losses?: Losses | undefined;
  /** Why no golden may be written from it. */
  readonly whyNotStorable?: string | undefined;
  /** The folder that its program started in, if that is a process of its own. */
  readonly cwd?: string | undefined;
  /** The option `secrets` of its terminal. */
  readonly secrets?: readonly string[] | undefined;
  /** Returns the redactor that hides the terminal's secrets in a message. */
  readonly redactor?: (() => Redactor) | undefined;
}

/** For each use of a transcript, a message about the limit that makes it unusable, if one was reached. */
export interface Losses {
  /** Set if some lines are missing. */
  readonly text: string | undefined;
  readonly links: string | undefined;
}

/** Why a screen that was replaced cannot be compared as a whole, and what to do. */
export function explainReplacement({ marker }: Replacement): string[] {
  return [
    `This screen was gone before waitFor(${marker}) had ended, so it is not what the program settled on.`,
    'To snapshot a frame that is meant to be short-lived, take it from waitForFrame().',
  ];
}
