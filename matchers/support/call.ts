import type { Screen } from '../../src/screen/screen.js';
import type { TestScope } from './test-scope.js';

/** A matcher's answer, in the shape that both runners take. */
export interface Verdict {
  readonly pass: boolean;
  readonly message: () => string;
}

/** Which goldens may be written: `all` with `-u`, `none` in CI. */
export type UpdateMode = 'all' | 'new' | 'none';

/** The kinds of snapshot that a runner counts for its summary. */
export type SnapshotStatus = 'added' | 'matched' | 'unmatched' | 'updated';

/** The next golden of a test in the runner's `.snap` file. */
export interface SnapEntry {
  readonly key: string;
  readonly stored: string | undefined;
  /** Hands a screen to the runner, which writes and counts it. */
  write(screen: Screen): void;
  /** Uses up the entry's number, and keeps the runner from calling it obsolete. */
  skip(): void;
  /** Undoes `write`. */
  restore(): void;
}

/** Something to save when the runner saves a test file's snapshots. */
export interface SaveStep {
  /** Called before the runner writes. It gives what to do afterwards. */
  prepareSave(): () => void;
}

/** The runner's snapshot state, for one call of a matcher. */
export interface Goldens {
  readonly mode: UpdateMode;
  readonly testPath: string;
  /** Looks at the next entry, without using it up. */
  peek(hint: string | undefined): SnapEntry;
  /** Adds to the runner's summary, or with -1, takes back what was added. */
  count(status: SnapshotStatus, change: 1 | -1): void;
  /** Uses up a number, as the runner's own inline snapshots do. The keys of later entries depend on that. */
  skipInline(): void;
  /** Has a step run around the runner's own saving of snapshots. It is run once, however often it is given. */
  joinSave(step: SaveStep): void;
}

/** One call of a matcher, whatever the runner. */
export interface Call {
  readonly name: string;
  readonly isNot: boolean;
  readonly color: boolean;
  readonly scope: TestScope | undefined;
  /** It has the stack of the user's call. */
  readonly site: Error;
  /** Throws where goldens cannot be used. */
  readonly goldens: () => Goldens;
}

/** Synchronous on a Screen, and a promise on anything live. */
export type Matcher<Args extends unknown[] = never[]> = (
  call: Call,
  received: unknown,
  ...args: Args
) => Verdict | Promise<Verdict>;
