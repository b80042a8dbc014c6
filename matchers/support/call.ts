import type { Screen } from '../../src/screen/screen.js';
import type { TestScope } from './test-scope.js';

/** A matcher's answer, in the shape that both runners take. */
export interface Verdict {
  readonly pass: boolean;
  readonly message: () => string;
}

/** The runner's snapshot state, for one call of a matcher. */
export interface Goldens {
  /** Which goldens may be written: `all` with `-u`, `none` in CI. */
  readonly mode: 'all' | 'new' | 'none';
  readonly testPath: string;
  /** The key and text of the next golden in the `.snap` file, without using it up. */
  peek(hint: string | undefined): { key: string; stored: string | undefined };
  /** Hands a screen to the runner, which compares, counts and writes. Tells whether it passed. */
  match(screen: Screen, hint: string | undefined): boolean;
  matchInline(screen: Screen, stored: string | undefined): boolean;
  /** Uses up the next golden as a failure, so that it is neither written nor called obsolete. */
  fail(hint: string | undefined): void;
  /** Adds a file golden to the runner's summary. */
  count(status: 'added' | 'matched' | 'unmatched' | 'updated'): void;
}

/** One call of a matcher, whatever the runner. */
export interface Call {
  readonly name: string;
  readonly isNot: boolean;
  readonly color: boolean;
  readonly scope: TestScope | undefined;
  /** Throws where goldens cannot be used. */
  readonly goldens: () => Goldens;
}

/** Synchronous on a Screen, and a promise on anything live. */
export type Matcher<Args extends unknown[] = never[]> = (
  call: Call,
  received: unknown,
  ...args: Args
) => Verdict | Promise<Verdict>;
