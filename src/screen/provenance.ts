import type { Grid } from '../grid/grid.js';

/** The marker that a screen was waited for had gone again when the wait ended. */
export interface Replacement {
  /** The marker, as a message shows it. */
  readonly marker: string;
  /** The screen that was there in the end. */
  readonly grid: Grid;
}

/** The program failed, and this screen is what it left. */
export interface ProgramFailure {
  /** `exited with code 3`. */
  readonly ending: string;
  /** Whether it had shown anything before. */
  readonly hadPainted: boolean;
  readonly exit: { readonly isKnown: boolean };
}

/** What a matcher must know of where a screen came from. Such a screen can be read, but is no proof of some things. */
export interface Provenance {
  readonly replacement?: Replacement;
  readonly failure?: ProgramFailure;
  readonly losses?: Losses;
}

/** For each use of a transcript, the limit that has made it unfit for that use, if one has. */
export interface Losses {
  /** Its own lines are not all there. */
  readonly text: string | undefined;
  /** Those, or the lines of a piped stream, are not. */
  readonly golden: string | undefined;
  readonly links: string | undefined;
}

/** Why a screen that was replaced cannot be compared as a whole, and what to do. */
export function explainReplacement({ marker }: Replacement): string[] {
  return [
    `This screen was gone before waitFor(${marker}) had ended, so it is not what the program settled on.`,
    'To snapshot a frame that is meant to be short-lived, take it from waitForFrame().',
  ];
}

/**
 * Why the blank screen of a failed program is no good for this purpose, if it is not. It may be compared if the program
 * had painted before, as a picker has when it is cancelled. Once the test has looked at the exit, it is good for all.
 */
export function explainBlankFailure(
  { failure, grid }: Provenance & { readonly grid: Grid },
  purpose: 'comparing' | 'storing',
): string[] | undefined {
  if (!failure || failure.exit.isKnown) return undefined;
  if (grid.rows.some((row) => row.text !== '' && !row.opens)) return undefined;
  const { ending, hadPainted } = failure;
  if (hadPainted && purpose === 'comparing') return undefined;
  return [
    hadPainted
      ? `The program ${ending} and left a blank screen, which is not stored as a golden.`
      : `The program ${ending} and showed nothing, so its blank screen proves nothing.`,
    'If it is meant to fail, check that first, with await expect(term).toHaveExited({ code }).',
  ];
}
