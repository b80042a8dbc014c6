// A replayed trace, as data. The review page imports this too.
import { rowFromStyledLine } from '../../screen/golden/styled-line.js';
import type { Cursor, Grid } from '../../screen/grid/grid.js';
import type { Widths } from '../../screen/grid/width.js';
import type { Theme } from '../../screen/render/theme.js';
import { itemAt } from '../../support/required.js';

export interface TimelineFrame {
  readonly time: number;
  readonly cols: number;
  /** Indexes into the timeline's `lines`. */
  readonly rows: readonly number[];
  readonly cursor: Cursor | undefined;
}

/** An input, a wait, an assertion, or a note such as the exit. */
export interface TimelineStep {
  readonly time: number;
  readonly label: string;
  readonly hasFailed: boolean;
  /** Indexes into the timeline's `frames`. */
  readonly before: number;
  readonly after: number;
}

/** All steps of one terminal, with the screens before and after each, and some of those between. */
export interface Timeline {
  /** The terminal's command, where the trace tells it. */
  readonly name: string;
  readonly theme: Theme;
  readonly widths: Widths;
  /** Each distinct row once, as a styled line. */
  readonly lines: readonly string[];
  readonly frames: readonly TimelineFrame[];
  readonly steps: readonly TimelineStep[];
  /** How many frames between the steps were left out. */
  readonly skippedFrames: number;
}

export function gridOfFrame({ lines, widths }: Timeline, { cols, rows, cursor }: TimelineFrame): Grid {
  return { cols, cursor, widths, rows: rows.map((row) => rowFromStyledLine(itemAt(lines, row), cols, widths)) };
}
