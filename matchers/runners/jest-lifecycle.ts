// All use of jest-circus's private state. Its events reach only a custom environment, which would take a second line
// of config, and its each-hooks do not run for concurrent tests. So the functions in its tree are wrapped.
import { AsyncLocalStorage } from 'node:async_hooks';
import { isMainThread } from 'node:worker_threads';
import { setRunner } from '../../src/review/runs/output.js';
import { shared } from '../../src/support/shared.js';
import { invalid } from '../../src/support/validate.js';
import { onSpawn } from '../../src/terminal/registry.js';
import { provideScope } from '../../src/session/scope.js';
import { FileScope, type Thrown } from '../support/file-scope.js';
import type { TestScope, TestTraits } from '../support/test-scope.js';
import { keepGoldensOf, type CommonSnapshotState } from './snapshot-state.js';

type Body = (this: unknown, ...args: unknown[]) => unknown;

/** An error alone, or with the error that holds the stack of the test's definition. */
type Caught = Thrown | [unknown, Thrown];

interface Runnable {
  readonly type: string;
  fn: Body;
  timeout?: number | undefined;
  asyncError?: Error | undefined;
}

interface Test extends Runnable {
  readonly name: string;
  readonly parent: Block;
  readonly concurrent: boolean;
  readonly failing?: boolean;
  readonly status?: 'skip' | 'todo' | 'done' | null;
  readonly errors: Caught[];
}

interface Block {
  readonly name: string;
  readonly parent?: Block;
  readonly hooks: Runnable[];
  readonly children: (Block | Test)[];
}

interface Circus {
  readonly rootDescribeBlock: Block;
  readonly currentlyRunningTest: Test | null;
  readonly testTimeout: number;
  /** From 30.5, the blocks that are retried as a whole. */
  readonly describeRetryOptions?: Pick<Set<Block>, 'has'>;
  /** Those of `afterAll` hooks. An error of `beforeAll` goes to each test that it keeps from starting. */
  readonly unhandledErrors: Caught[];
}

/** The part of Jest's globals that the lifecycle needs. */
export interface JestApi extends Record<
  'beforeAll' | 'afterAll' | 'beforeEach' | 'afterEach',
  (hook: () => unknown, timeout?: number) => void
> {
  readonly expect: {
    getState(): { testPath?: string; suppressedErrors?: Thrown[]; snapshotState?: CommonSnapshotState };
  };
}

/** Closing a stubborn program must not run into a short `testTimeout`. */
const HOOK_TIMEOUT = 60_000;

function circusState(): Circus {
  const key = Object.getOwnPropertySymbols(globalThis).find((symbol) => symbol.description === 'JEST_STATE_SYMBOL');
  if (key) return Reflect.get(globalThis, key) as Circus;
  throw invalid("ttysnap/jest needs Jest's default runner, jest-circus, and belongs in setupFilesAfterEnv.");
}

const blocksIn = (block: Block): Block[] => [
  block,
  ...block.children.flatMap((child) => ('children' in child ? blocksIn(child) : [])),
];
const testsIn = (root: Block): Test[] =>
  blocksIn(root).flatMap((block) => block.children.filter((child) => 'fn' in child));
const nameOf = ({ name, parent }: Block | Test, separator: string = ' > '): string =>
  parent?.parent ? nameOf(parent, separator) + separator + name : name;

function traitsOf(test: Test, circus: Circus): TestTraits {
  const isRetriedBlock = (block: Block | undefined): boolean =>
    block !== undefined && (circus.describeRetryOptions?.has(block) || isRetriedBlock(block.parent));
  const retries = Number(Reflect.get(globalThis, Symbol.for('RETRY_TIMES')));
  return { isMeantToFail: test.failing === true, hasRetries: retries > 0 || isRetriedBlock(test.parent) };
}

/** The error that Jest will print. A timeout is thrown as a string, which then gets a stack. */
function firstError([entry]: readonly Caught[]): Thrown | undefined {
  if (!Array.isArray(entry)) return entry;
  if (typeof entry[0] === 'string')
    entry[0] = Object.assign(entry[1], {
      message: entry[0],
      stack: entry[1].stack?.replace(/^.*/, () => `Error: ${String(entry[0])}`),
    });
  return entry[0] as Thrown;
}

/** Makes our hook the last of its kind. Jest has already listed the hooks, so their contents move and not they. */
function runLast(hooks: readonly Runnable[], ours: Body): void {
  const from = hooks.findIndex((hook) => hook.fn === ours);
  const later = hooks.slice(from).filter((hook) => hook.type === hooks[from]!.type);
  const contents = later.map(({ fn, timeout, asyncError }) => ({ fn, timeout, asyncError }));
  for (const [index, hook] of later.entries()) Object.assign(hook, contents[(index + 1) % later.length]);
}

/** Jest reads a function's length to tell whether it takes `done`, and runs a generator in its own way. */
function wrap(runnable: Runnable, around: (run: () => unknown) => unknown): void {
  const { fn } = runnable;
  if (typeof fn !== 'function' || fn.constructor.name === 'GeneratorFunction') return;
  runnable.fn = function (...args) {
    return around(() => fn.apply(this, args));
  };
  Object.defineProperty(runnable.fn, 'length', { value: fn.length });
}

/** Ties terminals to the tests of the file that is being loaded. */
export function installJestLifecycle(api: JestApi): void {
  const circus = circusState();
  // Both the config and the test file may load the entry.
  const installed = shared('jest', () => ({ isDone: false }));
  if (installed.isDone) return;
  installed.isDone = true;

  const file = new FileScope(api.expect.getState().testPath ?? '');
  const storage = new AsyncLocalStorage<TestScope>();
  let serial: { test: Test; scope: TestScope } | undefined;
  const current = (): TestScope => storage.getStore() ?? serial?.scope ?? file.outside;
  // Jest gives every test a `process.send`, so only `connected` tells a worker process from the main one.
  setRunner(isMainThread && process.connected ? process.ppid : process.pid);
  file.begin();
  const started = new Set<Test>();
  const start = (test: Test): TestScope => (started.add(test), file.startTest(nameOf(test), traitsOf(test, circus)));
  provideScope(current);
  onSpawn('runner', (session) => file.own(session, current()));

  const timed = (scope: TestScope, runnable: Runnable, run: () => unknown): unknown => {
    scope.startClock(runnable.timeout || circus.testTimeout);
    return storage.run(scope, run);
  };
  /** The concurrent tests whose functions have not ended. Jest tells nobody when it gives up on one. */
  const concurrent = new Map<TestScope, Test>();
  const endConcurrent = async (scope: TestScope, test: Test, error: Thrown | undefined): Promise<void> => {
    if (concurrent.delete(scope)) await file.endTest(scope, test, error);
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
  /** Only an error from its own function counts as the failure that `test.failing` expects. */
  const runFailing = async (test: Test, run: () => unknown): Promise<void> => {
    const scope = serial?.scope ?? file.outside;
    await timed(scope, test, run);
    const hiddenFailure = await file.findHiddenFailure(scope);
    if (hiddenFailure) throw hiddenFailure;
  };
  const afterEach = async (): Promise<void> => {
    const ended = serial;
    serial = undefined;
    if (!ended) return;
    const { scope, test } = ended;
    // Jest's own snapshot matchers do not throw, and their errors reach the test only after its hooks.
    const { suppressedErrors = [] } = api.expect.getState();
    await file.endTest(scope, test, firstError([...test.errors, ...suppressedErrors])).catch((error: unknown) => {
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
    for (const test of tests.filter((each) => each.failing || each.errors.length > 0))
      if (snapshotState) keepGoldensOf(snapshotState, nameOf(test, ' '), ': ');
    const hasFailed = hookErrors.length > 0 || tests.some((test) => test.errors.length > 0);
    const isWhole = tests.every((test) => test.status === 'done' || test.status === 'todo');
    await file.end(hasFailed ? 'failed' : isWhole ? 'passed' : 'partial', firstError(hookErrors));
  };

  api.beforeAll(() => {
    const root = circus.rootDescribeBlock;
    for (const ours of [afterEach, afterAll]) runLast(root.hooks, ours);
    for (const hook of blocksIn(root).flatMap((block) => block.hooks))
      wrap(hook, (run) => timed(serial?.scope ?? file.outside, hook, run));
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
  }, HOOK_TIMEOUT);
  api.afterEach(afterEach, HOOK_TIMEOUT);
  api.afterAll(afterAll, HOOK_TIMEOUT);
}
