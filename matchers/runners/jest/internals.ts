// All Jest internals that ttysnap uses: the state of jest-circus (the default runner), of snapshots and of matchers.
import type { SnapshotStatus } from '../../../src/goldens/slot.js';
import type { TestResult } from '../../../src/session/scope.js';
import { LONGEST_TIMER_MS } from '../../../src/support/clock.js';
import { unsupported } from '../../../src/support/errors.js';
import { type Shape, withShape } from '../../../src/support/shape.js';
import { isFirstUse } from '../../../src/support/shared.js';
import { loadedParts } from '../../support/loaded-parts.js';
import type { TestTraits } from '../../support/test-scope.js';
import { describeThrown, type Thrown } from '../../support/thrown.js';
import { type CommonSnapshotState, SNAPSHOT_STATE_SHAPE } from '../snapshot-state.js';
import type { SuiteEnding } from '../../support/suite-results.js';

export type Body = (this: unknown, ...args: unknown[]) => unknown;

/** An error alone, or with the error that holds the stack of the test's definition. */
export type Caught = Thrown | [unknown, Thrown];

export interface Runnable {
  readonly type: string;
  readonly parent: Block;
  fn: Body;
  timeout?: number | undefined;
  asyncError?: Error | undefined;
}

export interface Test extends Runnable {
  readonly name: string;
  readonly concurrent: boolean;
  readonly failing?: boolean;
  readonly status?: 'skip' | 'todo' | 'done' | null;
  readonly errors: Caught[];
  /** How many times the test has been started. */
  readonly invocations: number;
}

export interface Block {
  readonly name: string;
  readonly parent?: Block;
  readonly hooks: Runnable[];
  readonly children: (Block | Test)[];
}

export interface Circus {
  readonly rootDescribeBlock: Block;
  readonly currentlyRunningTest: Test | null;
  readonly testTimeout: number;
  /** From 30.5, the blocks that are retried as a whole. */
  readonly describeRetryOptions?: Pick<Set<Block>, 'has'>;
  /** The errors of `afterAll` hooks. A `beforeAll` error goes to each test that it prevents from starting. */
  readonly unhandledErrors: Caught[];
}

export function circusState(): Circus {
  const key = Object.getOwnPropertySymbols(globalThis).find((symbol) => symbol.description === 'JEST_STATE_SYMBOL');
  if (!key) {
    throw unsupported("ttysnap/jest needs Jest's default runner, jest-circus, and belongs in setupFilesAfterEnv.");
  }
  const shape: Shape<Circus> = {
    rootDescribeBlock: 'object',
    currentlyRunningTest: 'object',
    unhandledErrors: 'object',
  };
  return withShape(Reflect.get(globalThis, key), shape, 'Jest');
}

export const blocksIn = (block: Block): Block[] => [
  block,
  ...block.children.flatMap((child) => ('children' in child ? blocksIn(child) : [])),
];
/** A block and its ancestors. */
export const blocksFrom = (block: Block): Block[] => [block, ...(block.parent ? blocksFrom(block.parent) : [])];
export const testsIn = (root: Block): Test[] =>
  blocksIn(root).flatMap((block) => block.children.filter((child) => 'fn' in child));
export const fullNameOf = ({ name, parent }: Block | Test, separator: string = ' > '): string =>
  parent?.parent ? fullNameOf(parent, separator) + separator + name : name;

export function traitsOf(test: Test, circus: Circus): TestTraits {
  const isRetriedBlock = (block: Block | undefined): boolean =>
    block !== undefined && (circus.describeRetryOptions?.has(block) === true || isRetriedBlock(block.parent));
  const retries = Number(Reflect.get(globalThis, Symbol.for('RETRY_TIMES'))) || 0;
  const isInRetriedBlock = isRetriedBlock(test.parent);
  const isLastAttempt = test.invocations > retries && !isInRetriedBlock;
  const readResult = (isFileOver: boolean): TestResult | undefined => {
    const error = firstError(test.errors);
    const isDone = test.status === 'done' && circus.currentlyRunningTest !== test;
    if (!isFileOver && (!isDone || (error && !isLastAttempt))) return undefined;
    return error ? { outcome: 'failed', message: describeThrown(error) } : { outcome: 'passed', message: '' };
  };
  return { isMeantToFail: test.failing === true, isLastAttempt, suites: () => blocksFrom(test.parent), readResult };
}

/** Jest pairs the error of an `afterAll` hook with the error that holds the stack of that hook's definition. */
export function endingOf(block: Block, { unhandledErrors }: Circus): SuiteEnding {
  const tests = testsIn(block);
  const failedTests = tests.filter(({ errors }) => errors.length > 0);
  // Jest gives the error of a `beforeAll` to each test under it.
  const errors = [...unhandledErrors, ...failedTests.flatMap((test) => test.errors)];
  const failedHooks = blocksIn(block)
    .flatMap(({ hooks }) => hooks)
    .filter(({ type }) => type.endsWith('All'))
    .flatMap(({ parent, asyncError }) => {
      const error = firstError(errors.filter((caught) => Array.isArray(caught) && caught[1] === asyncError));
      return error ? [{ name: fullNameOf(parent), error, isSuite: parent.parent !== undefined }] : [];
    });
  return {
    failures: [
      ...failedTests.map((test) => ({ name: fullNameOf(test), error: firstError(test.errors) })),
      ...failedHooks,
    ],
    hasRunTests: tests.some(({ status }) => status === 'done'),
  };
}

/** The error that Jest will print. Jest throws a timeout as a string, which this turns into an error with a stack. */
export function firstError([entry]: readonly Caught[]): Thrown | undefined {
  if (!Array.isArray(entry)) return entry;
  if (typeof entry[0] === 'string') {
    entry[0] = Object.assign(entry[1], {
      message: entry[0],
      stack: entry[1].stack?.replace(/^.*/, () => `Error: ${String(entry[0])}`),
    });
  }
  return entry[0] as Thrown;
}

/**
 * Wraps a test or hook. Keeps its `length`, which tells Jest whether it takes `done`. Skips generators, which Jest runs
 * in a special way.
 */
export function wrap(runnable: Runnable, around: (run: () => unknown) => unknown): void {
  const { fn } = runnable;
  if (typeof fn !== 'function' || fn.constructor.name === 'GeneratorFunction') return;
  runnable.fn = function (...args) {
    return around(() => fn.apply(this, args));
  };
  Object.defineProperty(runnable.fn, 'length', { value: fn.length });
}

export function liftTimeouts(root: Block): void {
  const hooks = blocksIn(root).flatMap((block) => block.hooks);
  for (const runnable of [...hooks, ...testsIn(root)]) runnable.timeout = LONGEST_TIMER_MS;
}

type Counts = Record<SnapshotStatus, number>;

export interface SnapshotState extends CommonSnapshotState, Counts {
  readonly _counters: Map<string, number>;
  /** From Jest 30.5, a retry subtracts the counts that the failed attempt recorded here. */
  _recordFor?(testIdentity: unknown): { counts: Counts } | undefined;
  match(request: object): { key: string; pass: boolean };
  fail(testName: string, received: unknown, key: undefined, testIdentity: unknown): void;
}

export function snapshotStateOf(value: unknown): SnapshotState {
  const shape: Shape<SnapshotState> = {
    ...SNAPSHOT_STATE_SHAPE,
    _counters: 'object',
    fail: 'function',
    added: 'number',
  };
  return withShape(value, shape, 'Jest');
}

type JestMatcher = (this: object, received: unknown, ...args: unknown[]) => unknown;

function guarded(name: string, matcher: JestMatcher): JestMatcher {
  // A proxy keeps the flag by which Jest recognizes its built-in matchers.
  return new Proxy(matcher, {
    apply(target, context: object, [received, ...args]: unknown[]) {
      loadedParts()?.assertCanFail(name, received, args[0]);
      return target.call(context, received, ...args);
    },
  });
}

/**
 * Guards every matcher registered so far, so ours must be added afterwards. Each copy of the `expect` package that
 * loads registers Jest's built-in matchers again, so the guard is applied in a setter.
 */
export function guardJestBuiltIns(): void {
  const registry: unknown = Reflect.get(globalThis, Symbol.for('$$jest-matchers-object'));
  const { matchers } = withShape<{ matchers: Record<string, JestMatcher> }>(registry, { matchers: 'object' }, 'Jest');
  if (!isFirstUse(matchers, 'guard')) return;
  for (const [name, builtIn] of Object.entries(matchers)) {
    let current = guarded(name, builtIn);
    Object.defineProperty(matchers, name, {
      get: () => current,
      set(next: JestMatcher) {
        current = guarded(name, next);
      },
    });
  }
}
