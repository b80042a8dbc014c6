import { screenSerializer } from '../serializers/screen.js';
import { bindAll } from './all.js';
import type { RunnerAdapter } from './runners/runner-adapter.js';

/** Sets a runner up for the test file that it is loading. */
export function install(runner: RunnerAdapter): void {
  runner.guardBuiltIns();
  runner.addMatchers(bindAll(runner));
  runner.addSerializer(screenSerializer);
  runner.installLifecycle();
}
