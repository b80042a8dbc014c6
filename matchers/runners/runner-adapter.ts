import type { Serializer } from '../../serializers/screen.js';
import type { BoundMatcher } from '../support/bind.js';
import type { Goldens } from '../support/call.js';
import type { TestScope } from '../support/test-scope.js';

/** All that ttysnap needs of a test runner. `context` is the `this` that the runner gives a matcher. */
export interface RunnerAdapter<Context = never> {
  addMatchers(matchers: Record<string, BoundMatcher>): void;
  addSerializer(serializer: Serializer): void;
  /** Has the runner's own matchers call `assertCanFail` first. */
  guardBuiltIns(): void;
  /** Ties terminals to the tests of the file that is being loaded. */
  installLifecycle(): void;
  /** The runner's snapshot state. It throws where goldens cannot be used. */
  goldens(context: Context, scope: TestScope | undefined): Goldens;
  /** An error with the stack of the user's call, where the runner calls the matcher only later. */
  deferredSite(context: Context): Error | undefined;
}
