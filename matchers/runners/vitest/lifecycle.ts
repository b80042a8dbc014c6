import { AsyncLocalStorage } from 'node:async_hooks';
import { isMainThread } from 'node:worker_threads';
import * as vitest from 'vitest';
import { observeScripts } from '../../../src/addons/node/script-observer.js';
import { setRunner } from '../../../src/goldens/run-folder.js';
import { onSpawn } from '../../../src/session/registry.js';
import { provideScope, type TestResult } from '../../../src/session/scope.js';
import { LONGEST_TIMER_MS } from '../../../src/support/clock.js';
import { getOrCreate, required } from '../../../src/support/collections.js';
import { isDebugging } from '../../../src/support/debugging.js';
import { isFirstUse, shared } from '../../../src/support/shared.js';
import type { FileRecord } from '../../../src/tools/runs/records.js';
import { FileScope } from '../../support/file-scope.js';
import type { SuiteHomes, Suites } from '../../support/homes.js';
import { loadedParts } from '../../support/loaded-parts.js';
import type { TestScope, TestTraits } from '../../support/test-scope.js';
import { describeThrown } from '../../support/thrown.js';
import { keepGoldensOf } from '../snapshot-state.js';
import { moveColorsToDiff } from './colors.js';
import { assertTestIsKnown, noteConcurrentTest } from './concurrency.js';
import { nameOf, tasks, watchVitestSnapshots } from './goldens.js';
import { currentSnapshotState, type EarlyTaskApi, loadTaskApi, type TaskApi, workerState } from './internals.js';
import { VitestPrograms } from './programs.js';
import { allTasks, endingOf, suiteReaderOf, suitesAround } from './suites.js';

type Test = vitest.RunnerTestCase;
type Suite = vitest.RunnerTestSuite;

/** Closing a program that is slow to exit must not hit a short `hookTimeout`. */
const HOOK_TIMEOUT_MS = isDebugging() ? LONGEST_TIMER_MS : 60_000;

// With `isolate: false`, this module is evaluated again for each file, in the same worker.
const state = shared('vitest', () => ({
  storage: new AsyncLocalStorage<TestScope>(),
  scopes: new WeakMap<Test, TestScope>(),
  timedSuites: new WeakSet<Suite>(),
  files: new WeakMap<Suite, FileScope>(),
  file: undefined as FileScope | undefined,
  /** The last file that was loaded, and the temporary homes that its code created while loading. */
  loading: undefined as { readonly path: string; readonly homes: SuiteHomes } | undefined,
}));

function enterFile(file: vitest.RunnerTestFile): FileScope {
  const homes = state.loading?.path === file.filepath ? state.loading.homes : undefined;
  const create = (): FileScope =>
    new FileScope(file.filepath, { name: file.projectName ?? '' }, suiteReaderOf(file), homes);
  state.file = getOrCreate(state.files, file, create);
  return state.file;
}

function startBody({ task }: { task: Test }): void {
  state.scopes.get(task)?.startClock(task.timeout);
}

async function endBody({ task }: { task: Test }): Promise<void> {
  const scope = state.scopes.get(task);
  scope?.startClock(undefined);
  const hasPassed = task.result?.state !== 'fail';
  if (scope?.hasTerminals && hasPassed) await state.storage.run(scope, () => enterFile(task.file).beforeHooks(scope));
}

/** Adds our hooks next to the test's body, in the innermost suite. Vitest may run `afterEach` hooks in either order. */
function timeTestsOf(suite: Suite, api: TaskApi): void {
  if (state.timedSuites.has(suite)) return;
  state.timedSuites.add(suite);
  const hooks = api.getSuiteHooks(suite);
  hooks.beforeEach.push(startBody);
  hooks.afterEach.unshift(endBody);
  hooks.afterEach.push(endBody);
}

/** Vitest sets a test's duration last: after retries and repeats, and after inverting the result of `test.fails`. */
function resultOf({ result }: Test, isFileOver: boolean): TestResult | undefined {
  if (result?.duration === undefined && !isFileOver) return undefined;
  if (result?.state === 'pass') return { outcome: 'passed', message: '' };
  if (result?.state !== 'fail') return { outcome: 'skipped', message: '' };
  return { outcome: 'failed', message: result.errors?.map(describeThrown).join('\n\n') ?? '' };
}

function traitsOf(task: Test): TestTraits {
  const { fails, retry, result } = task;
  const retries = (typeof retry === 'object' ? retry.count : retry) ?? 0;
  const isLastAttempt = (result?.retryCount ?? 0) >= retries && (retries === 0 || !result?.repeatCount);
  const suites = (): Suites => suitesAround(task);
  return {
    isMeantToFail: fails === true,
    isLastAttempt,
    suites,
    readResult: (isFileOver) => resultOf(task, isFileOver),
  };
}

/**
 * On Node 20, using AsyncLocalStorage once slows down every promise, so this avoids it where it can. `lateScope` finds
 * a non-concurrent test without it.
 */
function runIn<T>(scope: TestScope, task: Test, run: () => T): T {
  return loadedParts() || task.concurrent ? state.storage.run(scope, run) : run();
}

/** Starts a scope for one attempt at a test. Returns the scope and the function that ends it. */
function startTest(task: Test): [TestScope, () => Promise<void>] {
  const file = enterFile(task.file);
  const scope = file.startTest(task, nameOf(task), traitsOf(task));
  const earlierErrors = task.result?.errors?.length ?? 0;
  tasks.set(scope, task);
  state.scopes.set(task, scope);
  const end = async (): Promise<void> => {
    state.scopes.delete(task);
    const errors = task.result?.errors?.slice(earlierErrors) ?? [];
    const [error, ...laterErrors] = errors;
    if (error) keepGoldensOf(currentSnapshotState(), nameOf(task), ' > ');
    await runIn(scope, task, () => file.endTest(scope, task, task.fails ? undefined : error, laterErrors));
    if (scope.mismatches.length > 0) errors.forEach(moveColorsToDiff);
  };
  return [scope, end];
}

/**
 * The scope of a test that our `aroundEach` did not wrap. With `isolate: false`, an import runs only for the first
 * file.
 */
function lateScope(api: TaskApi): TestScope | undefined {
  const task = api.getCurrentTest();
  if (!task || task.concurrent || task.result?.state !== 'run') return undefined;
  watchVitestSnapshots();
  if (!state.scopes.has(task)) task.context.onTestFinished(startTest(task)[1], HOOK_TIMEOUT_MS);
  return state.scopes.get(task);
}

function outcomeOf(all: readonly vitest.RunnerTask[]): FileRecord['outcome'] {
  if (all.some((task) => task.result?.state === 'fail')) return 'failed';
  return all.every((task) => task.type !== 'test' || task.mode === 'todo' || task.result?.state === 'pass')
    ? 'passed'
    : 'partial';
}

/** Ties terminals to the tests of the file that is being loaded. */
export async function installVitestLifecycle(): Promise<void> {
  const api = await loadTaskApi();
  setRunner(isMainThread ? process.ppid : process.pid);
  const testPath = required(vitest.expect.getState().testPath);
  const { ctx } = workerState();
  state.file = new FileScope(testPath, { name: ctx.projectName ?? '' }, suiteReaderOf(undefined));
  const loading = state.file;
  state.loading = { path: testPath, homes: loading.homes };
  loading.begin();
  const programs = new VitestPrograms(testPath);
  observeScripts(programs.isWanted ? programs : undefined);
  if (isDebugging()) vitest.vi.setConfig({ testTimeout: 0, hookTimeout: 0 });
  provideScope(() => state.storage.getStore() ?? lateScope(api) ?? state.file?.outside);
  onSpawn('runner', (session) => {
    if (!state.storage.getStore()) assertTestIsKnown();
    if (session.scope) state.file?.own(session, session.scope as TestScope);
  });

  function startFile(suite: Suite): void {
    const file = enterFile(suite.file);
    for (const session of loading.outside.sessions) file.own(session, file.outside);
  }

  async function endFile(suite: Suite): Promise<void> {
    const file = enterFile(suite.file);
    const all = allTasks(suite);
    for (const task of all.filter(({ result }) => result?.state === 'fail')) file.rollBack(task);
    const hookErrors = all.flatMap((task) => (task.type === 'suite' && task.result?.errors) || []);
    await file.end(outcomeOf(all), hookErrors[0], endingOf(suite)).finally(() => {
      if (file.outside.mismatches.length > 0) hookErrors.forEach(moveColorsToDiff);
      // Terminals that were spawned while the file loaded get the file's result.
      if (file.outside.result) loading.outside.conclude(file.outside.result);
      return programs.report();
    });
  }

  // Vitest sets the snapshot state only after `aroundEach` has begun.
  vitest.beforeEach(watchVitestSnapshots);
  if ('setFn' in api) installPlainHooks(api, { startFile, endFile });
  else installAroundHooks(api, { startFile, endFile });
}

interface FileSteps {
  readonly startFile: (suite: Suite) => void;
  readonly endFile: (suite: Suite) => Promise<void>;
}

function installAroundHooks(api: TaskApi, { startFile, endFile }: FileSteps): void {
  // The empty pattern tells Vitest that this hook uses no fixture.
  // oxlint-disable-next-line no-empty-pattern
  vitest.aroundAll(async (runSuite, {}, suite) => {
    startFile(suite);
    await runSuite().finally(() => endFile(suite));
  }, HOOK_TIMEOUT_MS);

  vitest.aroundEach(async (runTest, { task }) => {
    // Both the config and the test file may load the entry.
    if (state.scopes.has(task)) return runTest();
    const [scope, end] = startTest(task);
    timeTestsOf(task.suite ?? task.file, api);
    await runIn(scope, task, runTest).finally(end);
  }, HOOK_TIMEOUT_MS);
}

function runInOwnScope(task: Test, api: EarlyTaskApi): void {
  if (!isFirstUse(task, 'scope')) return;
  const body = api.getFn(task);
  api.setFn(task, () => state.storage.run(required(state.scopes.get(task)), body));
}

/** Before Vitest 4.1, `beforeAll` and `afterAll` hooks get the suite as their first argument. */
function installPlainHooks(api: EarlyTaskApi, { startFile, endFile }: FileSteps): void {
  vitest.beforeAll((suite) => startFile(suite as unknown as Suite));
  vitest.afterAll((suite) => endFile(suite as unknown as Suite), HOOK_TIMEOUT_MS);
  vitest.beforeEach(({ task, onTestFinished }) => {
    if (!state.scopes.has(task)) onTestFinished(startTest(task)[1], HOOK_TIMEOUT_MS);
    if (task.concurrent) noteConcurrentTest({ task, onTestFinished });
    runInOwnScope(task, api);
    timeTestsOf(task.suite ?? task.file, api);
  });
}
