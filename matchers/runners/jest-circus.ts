// The private state of jest-circus, Jest's default runner.
import { LONGEST_TIMER_MS } from '../../src/support/clock.js';
import { invalid } from '../../src/support/validate.js';
import type { Thrown } from '../support/thrown.js';
import type { TestTraits } from '../support/test-scope.js';

export type Body = (this: unknown, ...args: unknown[]) => unknown;

/** An error alone, or with the error that holds the stack of the test's definition. */
export type Caught = Thrown | [unknown, Thrown];

export interface Runnable {
  readonly type: string;
  fn: Body;
  timeout?: number | undefined;
  asyncError?: Error | undefined;
}

export interface Test extends Runnable {
  readonly name: string;
  readonly parent: Block;
  readonly concurrent: boolean;
  readonly failing?: boolean;
  readonly status?: 'skip' | 'todo' | 'done' | null;
  readonly errors: Caught[];
  /** How often it has been started. */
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
  /** Those of `afterAll` hooks. An error of `beforeAll` goes to each test that it keeps from starting. */
  readonly unhandledErrors: Caught[];
}

export function circusState(): Circus {
  const key = Object.getOwnPropertySymbols(globalThis).find((symbol) => symbol.description === 'JEST_STATE_SYMBOL');
  if (key) return Reflect.get(globalThis, key) as Circus;
  throw invalid("ttysnap/jest needs Jest's default runner, jest-circus, and belongs in setupFilesAfterEnv.");
}

export const blocksIn = (block: Block): Block[] => [
  block,
  ...block.children.flatMap((child) => ('children' in child ? blocksIn(child) : [])),
];
export const testsIn = (root: Block): Test[] =>
  blocksIn(root).flatMap((block) => block.children.filter((child) => 'fn' in child));
export const fullNameOf = ({ name, parent }: Block | Test, separator: string = ' > '): string =>
  parent?.parent ? fullNameOf(parent, separator) + separator + name : name;

export function traitsOf(test: Test, circus: Circus): TestTraits {
  const isRetriedBlock = (block: Block | undefined): boolean =>
    block !== undefined && (circus.describeRetryOptions?.has(block) === true || isRetriedBlock(block.parent));
  const retries = Number(Reflect.get(globalThis, Symbol.for('RETRY_TIMES'))) || 0;
  const isInRetriedBlock = isRetriedBlock(test.parent);
  return {
    isMeantToFail: test.failing === true,
    isLastAttempt: test.invocations > retries && !isInRetriedBlock,
  };
}

/** The error that Jest will print. A timeout is thrown as a string, which then gets a stack. */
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

/** Makes our hook the last of its kind. Jest has already listed the hooks, so their contents move and not they. */
export function runLast(hooks: readonly Runnable[], ours: Body): void {
  const from = hooks.findIndex((hook) => hook.fn === ours);
  const later = hooks.slice(from).filter((hook) => hook.type === hooks[from]?.type);
  const contents = later.map(({ fn, timeout, asyncError }) => ({ fn, timeout, asyncError }));
  for (const [index, hook] of later.entries()) Object.assign(hook, contents[(index + 1) % later.length]);
}

/** Jest reads a function's length to tell whether it takes `done`, and runs a generator in its own way. */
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
