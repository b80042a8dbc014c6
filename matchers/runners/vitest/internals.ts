// All Vitest internals that ttysnap uses: the snapshot state, the worker and the built-in matchers.
import * as vitest from 'vitest';
import type { SnapshotStatus } from '../../../src/goldens/slot.js';
import { type Shape, withShape } from '../../../src/support/shape.js';
import { isFirstUse } from '../../../src/support/shared.js';
import { loadedParts } from '../../support/loaded-parts.js';
import { type CommonSnapshotState, SNAPSHOT_STATE_SHAPE } from '../snapshot-state.js';
import type { FetchedBuild } from './vite-build.js';

/** A count for each test's id. */
type Counter = Map<string, number>;

export interface SnapshotState extends CommonSnapshotState, Record<SnapshotStatus, Counter> {
  readonly _counters: Counter;
  readonly _testIdToKeys: Map<string, string[]>;
  /** Vitest has this from 4.1.4 on. */
  probeExpectedSnapshot?(test: SnapshotTest): NextEntry;
}

interface SnapshotTest {
  readonly testName: string;
  readonly testId: string;
}

interface NextEntry {
  readonly key: string;
  readonly data?: string | undefined;
  markAsChecked(): void;
}

/** The next snapshot entry of a test. Its number is not used up until `markAsChecked` is called. */
export function nextEntryOf(state: SnapshotState, { testName, testId }: SnapshotTest): NextEntry {
  if (state.probeExpectedSnapshot) return state.probeExpectedSnapshot({ testName, testId });
  withShape<SnapshotState>(state, { _counters: 'object', _testIdToKeys: 'object' }, 'Vitest');
  const count = (state._counters.get(testName) ?? 0) + 1;
  const key = `${testName} ${count}`;
  function markAsChecked(): void {
    state._counters.set(testName, count);
    state._testIdToKeys.get(testId)?.push(key);
    state._uncheckedKeys.delete(key);
  }
  return { key, data: state._snapshotData[key], markAsChecked };
}

/** What Vitest knows of the tests that it runs. */
export interface TaskApi {
  getCurrentTest(): vitest.RunnerTestCase | undefined;
  getSuiteHooks(
    suite: vitest.RunnerTestSuite,
  ): Record<'beforeEach' | 'afterEach', ((context: { task: vitest.RunnerTestCase }) => unknown)[]>;
}

/** Before Vitest 4.1 added `aroundEach`, the only way to wrap a test is to replace its function. */
export interface EarlyTaskApi extends TaskApi {
  getFn(test: vitest.RunnerTestCase): () => unknown;
  setFn(test: vitest.RunnerTestCase, body: () => unknown): void;
}

export async function loadTaskApi(): Promise<TaskApi | EarlyTaskApi> {
  if ('aroundEach' in vitest) return vitest.TestRunner as unknown as TaskApi;
  // Later versions have no such entry point, so Vite must not try to resolve it. The name is joined at run time because
  // our build would inline a plain string into the `import` call.
  const entry = ['vitest', 'suite'].join('/');
  const suite = (await import(/* @vite-ignore */ entry)) as Record<string, unknown>;
  return withShape<EarlyTaskApi>(
    { ...suite, getSuiteHooks: suite.getHooks },
    { getCurrentTest: 'function', getSuiteHooks: 'function', getFn: 'function', setFn: 'function' },
    'Vitest',
  );
}

/** The snapshot state of the test file that is running. */
export function currentSnapshotState(): SnapshotState {
  const shape: Shape<SnapshotState> = { ...SNAPSHOT_STATE_SHAPE, added: 'object' };
  return withShape(vitest.expect.getState().snapshotState, shape, 'Vitest');
}

export interface WorkerState {
  readonly config: {
    readonly watch?: boolean;
    readonly isolate?: boolean;
    readonly experimental?: { readonly viteModuleRunner?: boolean };
    /** Vitest 5 sets `coverageFilesDirectory`, and expects coverage as a file in that folder. */
    readonly coverage?: {
      readonly enabled: boolean;
      readonly provider?: string;
      readonly coverageFilesDirectory?: string;
    };
  };
  readonly ctx: { readonly projectName: string };
  readonly environment: { readonly name: string; readonly viteEnvironment?: string };
  readonly rpc: {
    ensureModuleGraphEntry(path: string, importer: string): Promise<void>;
    fetch(url: string, importer: undefined, environment: string): Promise<FetchedBuild>;
    onAfterSuiteRun(run: {
      coverage: unknown;
      testFiles: string[];
      environment: string;
      projectName: string;
    }): Promise<void>;
  };
}

export function workerState(): WorkerState {
  const shape: Shape<WorkerState> = { config: 'object', ctx: 'object', environment: 'object', rpc: 'object' };
  return withShape(Reflect.get(globalThis, '__vitest_worker__'), shape, 'Vitest');
}

type AssertionMethod = (this: object, ...args: unknown[]) => unknown;

function guard(name: string, builtIn: AssertionMethod): AssertionMethod {
  return function guarded(...args) {
    try {
      loadedParts()?.assertCanFail(name, vitest.chai.util.flag(this, 'object'), args[0]);
      return builtIn.apply(this, args);
    } catch (error) {
      // The failures of a user's other tests must not seem to come from ttysnap.
      if (error instanceof Error) Error.captureStackTrace(error, guarded);
      throw error;
    }
  };
}

export function guardVitestBuiltIns(): void {
  const { prototype } = vitest.chai.Assertion;
  const methods = withShape<Record<string, AssertionMethod | undefined>>(prototype, { assert: 'function' }, 'Vitest');
  // With `isolate: false`, the setup of every test file sees the same prototype.
  if (!isFirstUse(methods, 'built-ins')) return;
  // Every built-in matcher passes its result to `assert`. For the other five, the argument decides if they can fail.
  for (const name of ['assert', 'toContain', 'toContainEqual', 'toBe', 'toEqual', 'toStrictEqual']) {
    const builtIn = methods[name];
    if (builtIn) methods[name] = guard(name, builtIn);
  }
}

/**
 * Whether the test has used `context.expect`. Reading that property to find out would reset the state of the global
 * `expect`, such as `expect.assertions(2)`.
 */
export const usesOwnExpect = (context: vitest.TestContext): boolean => Reflect.get(context, '_local') === true;
