import type { Verdict } from '../../src/goldens/call.js';
import { currentTrial, refuseSnapshotInTrial } from '../../src/goldens/trial.js';
import { currentScope } from '../../src/session/scope.js';
import { invalid } from '../../src/support/validate.js';
import type { Goldens, Matcher, MatcherCall } from './call.js';
import { type Pending, tracked } from './pending.js';
import type { TestScope } from './test-scope.js';

/** What every Jest-compatible `expect` gives a matcher as `this`. */
export interface MatcherContext {
  readonly isNot?: boolean | undefined;
  readonly utils: { RECEIVED_COLOR(text: string): string };
}

/** @internal What matchers need of a test runner. `context` is the `this` that the runner gives a matcher. */
export interface RunnerAdapter {
  /** The runner's snapshot state. Throws where goldens cannot be used. */
  goldens(context: never, scope: TestScope | undefined): Goldens;
  /** How many assertions the test has made so far. */
  countAssertions(scope: TestScope | undefined): number;
  /** An error with the stack of the user's call, for cases in which the runner calls the matcher later. */
  deferredSite(context: never): Error | undefined;
}

/** A matcher as `expect.extend` takes it. */
export type BoundMatcher = (this: MatcherContext, received: unknown, ...args: any[]) => Verdict | Promise<Verdict>;

/** @internal */
export function bind(name: string, matcher: Matcher, runner?: RunnerAdapter): BoundMatcher {
  return function bound(received, ...args) {
    const ownSite = new Error(name);
    Error.captureStackTrace(ownSite, bound);
    const site = runner?.deferredSite(this as never) ?? ownSite;
    const trial = currentTrial();
    const scope = trial ? undefined : (currentScope() as TestScope | undefined);
    const countAssertions = (): number => runner?.countAssertions(scope) ?? 0;
    const goldens = (): Goldens => {
      refuseSnapshotInTrial();
      if (!runner) throw invalid(`${name} needs ttysnap/vitest or ttysnap/jest.`);
      return runner.goldens(this as never, scope);
    };
    const color = this.utils.RECEIVED_COLOR('x') !== 'x';
    const call: MatcherCall = { name, isNot: this.isNot ?? false, color, scope, site, goldens, countAssertions };
    const waitsEndedBefore = scope?.waitsEnded ?? 0;
    const result = matcher(call, received, ...(args as never[]));
    if (trial && 'then' in result) {
      result.catch(() => {});
      throw invalid(`Inside ${trial}, give ${name} the screen that the function gets.`);
    }
    if (!scope || !('then' in result)) return result;
    const pending: Pending = { name, site, waitsEndedBefore, isAwaited: false, isSettled: false, consumer: {} };
    scope.track(pending);
    return tracked(result, pending);
  };
}
