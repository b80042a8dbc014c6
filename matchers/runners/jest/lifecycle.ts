// jest-circus has no event that wraps a test, and its `beforeEach` and `afterEach` hooks do not run for concurrent
// tests. So we wrap the functions in its test tree, to know which test each terminal belongs to.
import { AsyncLocalStorage } from 'node:async_hooks';
import { isMainThread } from 'node:worker_threads';
import { restoreEnvironment } from '../../../src/addons/mount/terminal-environment.js';
import { setRunner } from '../../../src/goldens/run-folder.js';
import { onSpawn } from '../../../src/session/registry.js';
import { provideScope } from '../../../src/session/scope.js';
import { LONGEST_TIMER_MS } from '../../../src/support/clock.js';
import { required } from '../../../src/support/collections.js';
import { isDebugging } from '../../../src/support/debugging.js';
import { isFirstUse } from '../../../src/support/shared.js';
import { FileScope } from '../../support/file-scope.js';
import { loadedParts } from '../../support/loaded-parts.js';
import type { TestScope } from '../../support/test-scope.js';
import type { Thrown } from '../../support/thrown.js';
import { keepGoldensOf } from '../snapshot-state.js';
import { watchJestSnapshots } from './goldens.js';
import {
  type Block,
  blocksFrom,
  endingOf,
  blocksIn,
  circusState,
  firstError,
  fullNameOf,
  liftTimeouts,
  type Runnable,
  type SnapshotState,
  snapshotStateOf,
  type Test,
  testsIn,
  traitsOf,
  wrap,
} from './internals.js';
import { addLastSteps } from './last-steps.js';
import { isWatching } from './watch-mode.js';

/** The part of Jest's globals that ttysnap needs. */
export interface JestApi extends Record<
  'beforeAll' | 'afterAll' | 'beforeEach' | 'afterEach',
  (hook: () => unknown, timeout?: number) => void
> {
  readonly expect: {
    extend(matchers: object): void;
    addSnapshotSerializer(serializer: object): void;
    getState(): {
      testPath?: string;
      suppressedErrors?: Thrown[];
      assertionCalls?: number;
      snapshotState?: SnapshotState;
    };
  };
}

/** Closing a program that is slow to exit must not hit a short `testTimeout`. */
const HOOK_TIMEOUT_MS = isDebugging() ? LONGEST_TIMER_MS : 60_000;

/** Ties terminals to the tests of the file that is being loaded. */
export function installJestLifecycle(api: JestApi): void {
  const circus = circusState();
  // Both the config and the test file may load the entry.
  if (!isFirstUse(circus, 'lifecycle')) return;

  const testPath = required(api.expect.getState().testPath);
  // Jest gives every test a `process.send`, so only `connected` tells a worker process from the main one.
  const runnerPid = isMainThread && process.connected ? process.ppid : process.pid;
  setRunner(runnerPid);
  let blockOfHook = circus.rootDescribeBlock;
  const project = { name: '', isNameless: !isWatching(runnerPid) };
  const file = new FileScope(testPath, project, {
    running: () => blocksFrom(blockOfHook),
    nameOf: (block) => fullNameOf(block as Block),
    endingOf: (block) => endingOf(block as Block, circus),
  });
  const storage = new AsyncLocalStorage<TestScope>();
  let serial: { test: Test; scope: TestScope } | undefined;
  const current = (): TestScope => storage.getStore() ?? serial?.scope ?? file.outside;
  file.begin();
  const started = new Set<Test>();
  const start = (test: Test): TestScope => {
    started.add(test);
    return file.startTest(test, fullNameOf(test), traitsOf(test, circus));
  };
  provideScope(current);
  onSpawn('runner', (session) => file.own(session, current()));

  const timed = (scope: TestScope, runnable: Runnable, run: () => unknown): unknown => {
    scope.startClock(runnable.timeout || circus.testTimeout);
    return storage.run(scope, run);
  };
  /** The concurrent tests whose functions have not finished. Jest sends no notice when one times out. */
  const concurrent = new Map<TestScope, Test>();
  const endConcurrent = async (scope: TestScope, test: Test, error: Thrown | undefined): Promise<void> => {
    if (concurrent.delete(scope)) await storage.run(scope, () => file.endTest(scope, test, error));
  };
  const endTimedOut = async (isGivenUp: (test: Test) => boolean): Promise<void> => {
    const timedOut = [...concurrent].filter(([, test]) => isGivenUp(test));
    const errorOf = (test: Test): Thrown => firstError(test.errors) ?? { message: 'The test timed out.' };
    await Promise.all(timedOut.map(([scope, test]) => endConcurrent(scope, test, errorOf(test))));
  };
  const runConcurrent = async (test: Test, run: () => unknown): Promise<void> => {
    await endTimedOut((other) => other === test || other.errors.length > 0);
    const scope = start(test);
    concurrent.set(scope, test);
    try {
      await timed(scope, test, run);
    } catch (error) {
      await endConcurrent(scope, test, error as Thrown);
      throw error;
    }
    await endConcurrent(scope, test, undefined);
  };
  /** Only an error from the test function itself counts as the failure that `test.failing` expects. */
  const runFailing = async (test: Test, run: () => unknown): Promise<void> => {
    const scope = serial?.scope ?? file.outside;
    await timed(scope, test, run);
    const hiddenFailure = await loadedParts()?.findHiddenFailure(scope);
    if (hiddenFailure) throw hiddenFailure;
  };
  const beforeHooks = async (): Promise<void> => {
    if (!serial?.scope.hasTerminals || serial.test.errors.length > 0) return;
    const { scope } = serial;
    await storage.run(scope, () => file.beforeHooks(scope));
  };
  const afterEach = async (): Promise<void> => {
    const ended = serial;
    serial = undefined;
    if (!ended) return;
    const { scope, test } = ended;
    // Jest's own snapshot matchers do not throw, and their errors reach the test only after its hooks.
    const { suppressedErrors = [] } = api.expect.getState();
    const [first, ...later] = [...test.errors, ...suppressedErrors].flatMap((caught) => firstError([caught]) ?? []);
    await storage
      .run(scope, () => file.endTest(scope, test, first, later))
      .catch((error: unknown) => {
        if (!test.failing) throw error;
      });
  };
  const afterAll = async (): Promise<void> => {
    await endTimedOut(() => true);
    const tests = testsIn(circus.rootDescribeBlock);
    const hookErrors = [
      ...tests.filter((test) => !started.has(test)).flatMap((test) => test.errors),
      ...circus.unhandledErrors,
    ];
    const { snapshotState } = api.expect.getState();
    for (const test of tests.filter((each) => each.failing || each.errors.length > 0)) {
      file.rollBack(test);
      if (snapshotState) keepGoldensOf(snapshotState, fullNameOf(test, ' '), ': ');
    }
    const hasFailed = hookErrors.length > 0 || tests.some((test) => test.errors.length > 0);
    const isWhole = tests.every((test) => test.status === 'done' || test.status === 'todo');
    const outcomeWithoutFailure = isWhole ? 'passed' : 'partial';
    const outcome = hasFailed ? 'failed' : outcomeWithoutFailure;
    await file
      .end(outcome, firstError(hookErrors), endingOf(circus.rootDescribeBlock, circus))
      .finally(restoreEnvironment);
  };

  const orderLastSteps = addLastSteps(circus, api, { beforeHooks, afterEach, afterAll }, HOOK_TIMEOUT_MS);
  api.beforeAll(() => {
    const root = circus.rootDescribeBlock;
    const { snapshotState } = api.expect.getState();
    if (snapshotState) watchJestSnapshots(snapshotStateOf(snapshotState));
    if (isDebugging()) liftTimeouts(root);
    orderLastSteps();
    for (const hook of blocksIn(root).flatMap((block) => block.hooks)) {
      wrap(hook, (run) => {
        blockOfHook = hook.parent;
        return timed(serial?.scope ?? file.outside, hook, run);
      });
    }
    for (const test of testsIn(root)) {
      const takesDone = test.fn?.length > 0;
      if (test.concurrent && !takesDone) wrap(test, (run) => runConcurrent(test, run));
      else if (test.failing && !takesDone) wrap(test, (run) => runFailing(test, run));
      else wrap(test, (run) => timed(serial?.scope ?? file.outside, test, run));
    }
  });
  api.beforeEach(async () => {
    const test = circus.currentlyRunningTest;
    serial = test && !test.concurrent ? { test, scope: start(test) } : undefined;
    await endTimedOut((other) => other.errors.length > 0);
  }, HOOK_TIMEOUT_MS);
}
