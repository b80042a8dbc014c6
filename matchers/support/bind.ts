import { invalid } from '../../src/support/validate.js';
import { currentScope } from '../../src/terminal/scope.js';
import type { Goldens, Matcher, Verdict } from './call.js';
import { tracked, type Pending } from './pending.js';
import type { TestScope } from './test-scope.js';

/** What every Jest-compatible `expect` gives a matcher as `this`. */
export interface MatcherContext {
  readonly isNot?: boolean | undefined;
  readonly utils: { RECEIVED_COLOR(text: string): string };
}

/** A matcher as `expect.extend` takes it. */
export type BoundMatcher = (this: MatcherContext, received: unknown, ...args: any[]) => Verdict | Promise<Verdict>;

/** @internal Gives a runner's snapshot state. `site` has the stack of the user's call. */
export type GoldenSource = (context: never, site: Error, scope: TestScope | undefined) => Goldens;

/** @internal */
export function bind(name: string, matcher: Matcher, source?: GoldenSource): BoundMatcher {
  return function bound(received, ...args) {
    const site = new Error(name);
    Error.captureStackTrace(site, bound);
    const scope = currentScope() as TestScope | undefined;
    const goldens = (): Goldens => {
      if (!source) throw invalid(`${name} needs ttysnap/vitest or ttysnap/jest.`);
      return source(this as never, site, scope);
    };
    const color = this.utils.RECEIVED_COLOR('x') !== 'x';
    const result = matcher({ name, isNot: this.isNot ?? false, color, scope, goldens }, received, ...(args as never[]));
    if (!('then' in result)) return result;
    const pending: Pending = { name, site, isAwaited: false, isSettled: false };
    scope?.track(pending);
    return scope ? tracked(result, pending) : result;
  };
}
