// Runs our steps before and after all of the user's `afterEach` and `afterAll` hooks. A setup file's own hooks come first.
import { load } from '../../../src/support/package.js';
import { type Block, blocksIn, type Body, type Circus, type Runnable } from './internals.js';

export interface LastSteps {
  /** It may be called several times for one test. */
  readonly beforeHooks: () => Promise<void>;
  readonly afterEach: () => Promise<void>;
  readonly afterAll: () => Promise<void>;
}

type AddHook = (hook: () => unknown, timeout?: number) => void;

interface CircusEvent {
  readonly name: string;
  readonly hook?: Runnable;
}

/** Jest 30 has this. It is no dependency of ours, so a strict package manager may not let us find it. */
function addEventHandler(handler: (event: CircusEvent) => unknown): void {
  try {
    (load('jest-circus') as { addEventHandler?(handler: unknown): void }).addEventHandler?.(handler);
  } catch {
    // The hooks are moved instead.
  }
}

function moveToEnd(hooks: Runnable[], ours: Body): void {
  const index = hooks.findIndex((hook) => hook.fn === ours);
  hooks.push(...hooks.splice(index, 1));
}

/** Makes our hook the last of its kind. Jest has already listed the hooks, so their contents move and not they. */
function runLast(hooks: readonly Runnable[], ours: Body): void {
  const from = hooks.findIndex((hook) => hook.fn === ours);
  const later = hooks.slice(from).filter((hook) => hook.type === hooks[from]?.type);
  const contents = later.map(({ fn, timeout, asyncError }) => ({ fn, timeout, asyncError }));
  for (const [index, hook] of later.entries()) Object.assign(hook, contents[(index + 1) % later.length]);
}

/** Adds a hook that runs before each `afterEach` hook that there is. Jest starts with those of the innermost block. */
function runFirstAfterEach(root: Block, fn: Body, timeout: number): void {
  for (const { hooks } of blocksIn(root)) {
    const first = hooks.find((hook) => hook.type === 'afterEach');
    if (first) hooks.unshift({ ...first, fn, timeout });
  }
}

/** Call it as the file loads, and call what it gives in the first `beforeAll` hook. */
export function addLastSteps(
  circus: Circus,
  api: Record<'afterEach' | 'afterAll', AddHook>,
  steps: LastSteps,
  timeout: number,
): () => void {
  const root = circus.rootDescribeBlock;
  const ownHooks = [steps.afterEach, steps.afterAll];
  // A copy of jest-circus that is not the one that runs would tell us nothing, so the events count once one has come.
  let hasEvents = false;
  // Jest refuses `require` from the end of one hook to the start of the next, so no step may run on another event.
  addEventHandler(({ name, hook }) => {
    hasEvents = true;
    if (name === 'run_start') for (const ours of ownHooks) moveToEnd(root.hooks, ours);
    return name === 'hook_start' && hook?.type === 'afterEach' ? steps.beforeHooks() : undefined;
  });
  api.afterEach(steps.afterEach, timeout);
  api.afterAll(steps.afterAll, timeout);
  return () => {
    if (hasEvents) return;
    for (const ours of ownHooks) runLast(root.hooks, ours);
    runFirstAfterEach(root, steps.beforeHooks, timeout);
  };
}
