// The data of the review page, which shows both diffs and failures. The page imports these types too.
import type { Timeline } from '../trace/timeline.js';

/** Two goldens to compare, or one to look at. */
export interface Pair {
  readonly title: string;
  readonly before?: string | undefined;
  readonly after?: string | undefined;
  /** The message of this pair's own failure. */
  readonly message?: string | undefined;
}

export interface Entry {
  readonly title: string;
  readonly file: string;
  readonly status: 'added' | 'changed' | 'removed' | 'moved' | 'failed' | 'trace';
  readonly message: string;
  /** The page shows one pair at a time. */
  readonly pairs: readonly Pair[];
  readonly timelines: readonly Timeline[];
}

export interface Review {
  readonly title: string;
  readonly labels: readonly [before: string, after: string];
  readonly problems: readonly string[];
  readonly entries: readonly Entry[];
}
