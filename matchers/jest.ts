import type {} from 'expect';
import { install } from './install.js';
import { jestAdapter } from './runners/jest/adapter.js';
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

install(jestAdapter);
