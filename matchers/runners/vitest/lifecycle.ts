import { AsyncLocalStorage } from 'node:async_hooks';
import { isMainThread } from 'node:worker_threads';
import * as vitest from 'vitest';
import { scriptObservers } from '../../../src/program/node/script-observer.js';
import { isTranscript } from '../../../src/screen/grid/transcript.js';
import { type FileRecord, setRunner } from '../../../src/records/output.js';
import { onSpawn } from '../../../src/session/registry.js';
import { provideScope } from '../../../src/session/scope.js';
import { LONGEST_TIMER_MS } from '../../../src/support/clock.js';
import { isDebugging } from '../../../src/support/debugging.js';
import { getOrCreate } from '../../../src/support/collections.js';
import { shared } from '../../../src/support/shared.js';
import { FileScope } from '../../support/file-scope.js';
import type { TestScope, TestTraits } from '../../support/test-scope.js';
import { keepGoldensOf } from '../snapshot-state.js';
import { nameOf, tasks, watchVitestSnapshots } from './goldens.js';
import { currentSnapshotState, workerState } from './internals.js';
import { VitestPrograms } from './programs.js';

type Test = vitest.RunnerTestCase;
type Suite = vitest.RunnerTestSuite;

/** Closing a stubborn program must not run into a short `hookTimeout`. */
const HOOK_TIMEOUT_MS = isDebugging() ? LONGEST_TIMER_MS : 60_000;

// With `isolate: false`, this module is evaluated again for each file, in the same worker.
const state = shared('vitest', () => ({
  storage: new AsyncLocalStorage<TestScope>(),
  scopes: new WeakMap<Test, TestScope>(),
  timedSuites: new WeakSet<Suite>(),
  files: new WeakMap<Suite, FileScope>(),
  file: undefined as FileScope | undefined,
}));

function enterFile(file: vitest.RunnerTestFile): FileScope {
  state.file = getOrCreate(state.files, file, () => new FileScope(file.filepath, file.projectName));
  return state.file;
}

/** The test's own timeout starts after the last `beforeEach`, so ours goes last in the innermost suite. */
function timeTestsOf(suite: Suite): void {
  if (state.timedSuites.has(suite)) return;
  state.timedSuites.add(suite);
  const hooks = vitest.TestRunner.getSuiteHooks(suite);
  const clock =
    (isBody: boolean) =>
    ({ task }: { task: Test }): void =>
      state.scopes.get(task)?.startClock(isBody ? task.timeout : undefined);
  hooks.beforeEach.push(clock(true));
  hooks.afterEach.push(clock(false));
}

function traitsOf({ fails, retry, result }: Test): TestTraits {
  const retries = (typeof retry === 'object' ? retry.count : retry) ?? 0;
  const isLastAttempt = (result?.retryCount ?? 0) >= retries && (retries === 0 || !result?.repeatCount);
  return { isMeantToFail: fails === true, isLastAttempt };
}

/** Starts a scope for one attempt at a test, and gives the function that ends it. */
function startTest(task: Test): [TestScope, () => Promise<void>] {
  const file = enterFile(task.file);
  const scope = file.startTest(nameOf(task), traitsOf(task));
  const earlierErrors = task.result?.errors?.length ?? 0;
  tasks.set(scope, task);
  state.scopes.set(task, scope);
  scope.onFailedScreen = (title, screen) => {
    // A transcript may be of any length, and the message has its lines.
    if (task.result?.state !== 'run' || isTranscript(screen.grid)) return;
    task.context
      .annotate(`The screen at ${title}`, { body: Buffer.from(screen.toSvg()), contentType: 'image/svg+xml' })
      .catch(() => {});
  };
  const end = (): Promise<void> => {
    state.scopes.delete(task);
    const [error, ...laterErrors] = task.result?.errors?.slice(earlierErrors) ?? [];
    if (error) keepGoldensOf(currentSnapshotState(), nameOf(task), ' > ');
    return state.storage.run(scope, () => file.endTest(scope, task, task.fails ? undefined : error, laterErrors));
  };
  return [scope, end];
}

/** The scope of a test that our hooks do not reach: with `isolate: false`, an import runs for the first file only. */
function lateScope(): TestScope | undefined {
  const task = vitest.TestRunner.getCurrentTest<Test | undefined>();
  if (!task || task.concurrent || task.result?.state !== 'run') return undefined;
  watchVitestSnapshots();
  if (!state.scopes.has(task)) task.context.onTestFinished(startTest(task)[1], HOOK_TIMEOUT_MS);
  return state.scopes.get(task);
}

function allTasks(task: vitest.RunnerTask): vitest.RunnerTask[] {
  return [task, ...('tasks' in task ? task.tasks.flatMap(allTasks) : [])];
}

function outcomeOf(all: readonly vitest.RunnerTask[]): FileRecord['outcome'] {
  if (all.some((task) => task.result?.state === 'fail')) return 'failed';
  return all.every((task) => task.type !== 'test' || task.mode === 'todo' || task.result?.state === 'pass')
    ? 'passed'
    : 'partial';
}

/** Ties terminals to the tests of the file that is being loaded. */
export function installVitestLifecycle(): void {
  setRunner(isMainThread ? process.ppid : process.pid);
  state.file = new FileScope(vitest.expect.getState().testPath ?? '', workerState().ctx.projectName);
  const loading = state.file;
  loading.begin();
  const programs = new VitestPrograms(vitest.expect.getState().testPath ?? '');
  scriptObservers.current = programs.isWanted ? programs : undefined;
  if (isDebugging()) vitest.vi.setConfig({ testTimeout: 0, hookTimeout: 0 });
  provideScope(() => state.storage.getStore() ?? lateScope() ?? state.file?.outside);
  onSpawn('runner', (session) => session.scope && state.file?.own(session, session.scope as TestScope));

  // The empty patterns tell Vitest that these hooks use no fixture.
  // oxlint-disable-next-line no-empty-pattern
  vitest.aroundAll(async (runSuite, {}, suite) => {
    const file = enterFile(suite.file);
    for (const session of loading.outside.sessions) file.own(session, file.outside);
    try {
      await runSuite();
    } finally {
      const all = allTasks(suite);
      for (const task of all.filter(({ result }) => result?.state === 'fail')) file.rollBack(task);
      const hookError = all.find((task) => task.type === 'suite' && task.result?.errors)?.result?.errors?.[0];
      await file.end(outcomeOf(all), hookError).finally(() => {
        // The terminals that were spawned as the file loaded share its result.
        loading.outside.conclude(file.outside.result?.message || undefined);
        return programs.report();
      });
    }
  }, HOOK_TIMEOUT_MS);

  // Vitest names the snapshot state only after `aroundEach` has begun.
  vitest.beforeEach(watchVitestSnapshots);

  vitest.aroundEach(async (runTest, { task }) => {
    // Both the config and the test file may load the entry.
    if (state.scopes.has(task)) return runTest();
    const [scope, end] = startTest(task);
    timeTestsOf(task.suite ?? task.file);
    try {
      await state.storage.run(scope, runTest);
    } finally {
      await end();
    }
  }, HOOK_TIMEOUT_MS);
}
