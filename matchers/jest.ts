import type {} from 'expect';
import { load } from '../src/support/package.js';
import { assertVersionAtLeast } from '../src/support/peer-version.js';
import { bindAll } from './all.js';
import { type JestContext, jestGoldens } from './runners/jest/goldens.js';
import { guardJestBuiltIns } from './runners/jest/internals.js';
import { installJestLifecycle, type JestApi } from './runners/jest/lifecycle.js';
import { serializerOnceLoaded } from './support/loaded-parts.js';
import type { MatcherResult, MatchersGiving, ResultRule } from './types.js';

type JestRule<R, T> = ResultRule<R extends Promise<void> ? R : MatcherResult<T>>;

declare global {
  namespace jest {
    interface Matchers<R, T = {}> extends MatchersGiving<JestRule<R, T>> {}
  }
}

declare module 'expect' {
  interface Matchers<R extends void | Promise<void>, T = unknown> extends MatchersGiving<JestRule<R, T>> {}
}

assertVersionAtLeast('jest', '29.7.0', 'ttysnap/jest');

// Jest resolves this module name itself, so it works with `injectGlobals: false` and needs no dependency.
const api = load('@jest/globals') as JestApi;

guardJestBuiltIns();
api.expect.extend(
  bindAll({
    goldens: jestGoldens,
    deferredSite: (context: JestContext) => context.error,
    countAssertions: () => api.expect.getState().assertionCalls ?? 0,
  }),
);
api.expect.addSnapshotSerializer(serializerOnceLoaded);
installJestLifecycle(api);
