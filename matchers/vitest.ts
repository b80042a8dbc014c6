import * as vitest from 'vitest';
import { assertVersionAtLeast } from '../src/support/peer-version.js';
import { bindAll } from './all.js';
import { countAssertions, deferredSite, vitestGoldens } from './runners/vitest/goldens.js';
import { guardVitestBuiltIns } from './runners/vitest/internals.js';
import { installVitestLifecycle } from './runners/vitest/lifecycle.js';
import { serializerOnceLoaded } from './support/loaded-parts.js';
import type { MatcherResult, MatchersGiving, ResultRule } from './types.js';

// Vitest 4 has Matchers<T> and Assertion<T>; Vitest 5 has Matchers<R, T> and Assertion<R, T>. Only a declaration
// without parameters merges with both, so what was received is read back from the assertion's type.
type First<A> = A extends vitest.Assertion<infer T> ? T : unknown;
/** @ts-ignore Vitest 4 has no second parameter. */
type Second<A> = A extends vitest.Assertion<any, infer T> ? T : unknown;

interface VitestRule extends ResultRule {
  readonly result: MatcherResult<
    First<this['assertion']> extends void ? Second<this['assertion']> : First<this['assertion']>
  >;
}

declare module 'vitest' {
  interface Matchers extends MatchersGiving<VitestRule> {}
}

assertVersionAtLeast('vitest', '3.2.0', 'ttysnap/vitest');

guardVitestBuiltIns();
vitest.expect.extend(bindAll({ goldens: vitestGoldens, deferredSite, countAssertions }));
vitest.expect.addSnapshotSerializer(serializerOnceLoaded);
await installVitestLifecycle();
