// The data of the review page, which shows both diffs and failures. The page imports these types too.
import type { Theme } from '../render/theme.js';
import type { Cursor } from '../grid/grid.js';
import type { Widths } from '../grid/width.js';

/** Two goldens to compare, or one to look at. */
export interface Pair {
  readonly title: string;
  readonly before?: string | undefined;
  readonly after?: string | undefined;
}

export interface TimelineFrame {
  readonly time: number;
  readonly cols: number;
  /** Indexes into the timeline's `lines`. */
  readonly rows: readonly number[];
  readonly cursor: Cursor | undefined;
}

/** The frames of one terminal, and the inputs and assertions between them. */
export interface Timeline {
  readonly theme: Theme;
  readonly widths: Widths;
  /** Each distinct row once, as a styled line. */
  readonly lines: readonly string[];
  readonly frames: readonly TimelineFrame[];
  /** `frame` is the one that was on screen at that moment. */
  readonly marks: readonly { readonly time: number; readonly label: string; readonly frame: number }[];
}

export interface Entry {
  readonly title: string;
  readonly file: string;
  readonly status: 'added' | 'changed' | 'removed' | 'failed' | 'trace';
  readonly message: string;
  /** One is shown at a time. */
  readonly pairs: readonly Pair[];
  readonly timelines: readonly Timeline[];
}

export interface Review {
  readonly title: string;
  readonly labels: readonly [before: string, after: string];
  readonly problems: readonly string[];
  readonly entries: readonly Entry[];
}
