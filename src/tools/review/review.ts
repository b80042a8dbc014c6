// The data of the review page, which shows both diffs and failures. The page imports these types too.
import type { PixelsByHash } from '../../screen/cells/stored-images.js';
import type { Theme } from '../../screen/render/theme.js';
import type { Timeline } from '../trace/timeline.js';

/** Two goldens to compare, or one to look at. */
export interface Pair {
  readonly title: string;
  readonly before?: string | undefined;
  readonly after?: string | undefined;
  /** The message of this pair's own failure. */
  readonly message?: string | undefined;
  /** The theme of the terminal that the pair comes from, if that is known. */
  readonly theme?: Theme | undefined;
}

export interface Entry {
  readonly title: string;
  readonly file: string;
  readonly status: 'added' | 'changed' | 'removed' | 'moved' | 'failed' | 'trace';
  readonly message: string;
  /** More words that the filter finds. */
  readonly keywords?: string;
  /** The page shows one pair at a time. */
  readonly pairs: readonly Pair[];
  readonly timelines: readonly Timeline[];
}

export interface Review {
  readonly title: string;
  readonly labels: readonly [before: string, after: string];
  readonly problems: readonly string[];
  readonly entries: readonly Entry[];
  /** For the images in the pairs. */
  readonly pixels: PixelsByHash;
}

/** The page of a single trace. */
export function reviewOfTrace(title: string, file: string, timeline: Timeline, problems: readonly string[]): Review {
  const entry: Entry = { title, file, status: 'trace', message: '', pairs: [], timelines: [timeline] };
  return { title: 'Trace', labels: ['', ''], problems, entries: [entry], pixels: {} };
}
