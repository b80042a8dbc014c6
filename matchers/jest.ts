import type {} from 'expect';
import { screenSerializer } from '../serializers/screen.js';
import { load } from '../src/support/package.js';
import { guardBuiltIns } from './runners/jest-built-ins.js';
import { jestSnapshots } from './runners/jest-goldens.js';
import { installLifecycle, type JestApi } from './runners/jest-lifecycle.js';
import { bindAll } from './all.js';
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

// Jest answers for this name itself, so it works with `injectGlobals: false` and needs no dependency.
const globals = load('@jest/globals') as JestApi & {
  expect: Record<'extend' | 'addSnapshotSerializer', (value: object) => void>;
};

globals.expect.extend(bindAll(jestSnapshots));
globals.expect.addSnapshotSerializer(screenSerializer);
guardBuiltIns();
installLifecycle(globals);
