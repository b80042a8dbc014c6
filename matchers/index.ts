import { bindAll } from './all.js';
import type { BoundMatcher } from './support/bind.js';
import type { TtysnapMatchers } from './types.js';

/**
 * The matchers, for `expect.extend` of any other Jest-compatible `expect`. The three golden matchers, the cleanup after
 * each test and the check for a forgotten `await` need `ttysnap/vitest` or `ttysnap/jest`.
 */
export const matchers: Record<keyof TtysnapMatchers, BoundMatcher> = bindAll();

export type { SnapshotOptions } from '../src/goldens/expect-golden.js';
export type { CompareOptions } from '../src/goldens/view.js';
export type { ExpectedScreen, ScreenCompareOptions } from './to-match-screen.js';
export type { TtysnapMatchers } from './types.js';
