// A replayed trace, as data. The review page imports these types too.
import type { Cursor } from '../grid/grid.js';
import type { Widths } from '../grid/width.js';
import type { Theme } from '../render/theme.js';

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
