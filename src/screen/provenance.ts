import type { Grid } from './cells/grid.js';
import type { Redactor } from './masks/redact.js';

/** The marker that a screen was waited for had gone again when the wait ended. */
export interface Replacement {
  /** The marker, as a message shows it. */
  readonly marker: string;
  /** The screen that was there in the end. */
  readonly grid: Grid;
}

/** What a matcher must know of where a screen came from. Such a screen can be read, but is no proof of some things. */
export interface Provenance {
  readonly replacement?: Replacement;
  readonly losses?: Losses | undefined;
  /** Why no golden may be written from it. */
  readonly whyNotStorable?: string | undefined;
  /** The option `secrets` of its terminal. */
  readonly secrets?: readonly string[] | undefined;
  /** Gives what hides the secrets of its terminal in a message. */
  readonly redactor?: (() => Redactor) | undefined;
}

/** For each use of a transcript, the limit that has made it unfit for that use, if one has. */
export interface Losses {
  /** Its lines are not all there. */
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
