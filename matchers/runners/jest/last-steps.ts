// Runs our steps before and after all of the user's `afterEach` and `afterAll` hooks. By default, the hooks of a setup
// file would run first.
import { load } from '../../../src/support/package.js';
import { type Block, blocksIn, type Body, type Circus, type Runnable } from './internals.js';

export interface LastSteps {
  /** May be called several times for one test. */
  readonly beforeHooks: () => Promise<void>;
  readonly afterEach: () => Promise<void>;
  readonly afterAll: () => Promise<void>;
}

type AddHook = (hook: () => unknown, timeout?: number) => void;

interface CircusEvent {
  readonly name: string;
  readonly hook?: Runnable;
}

/** Jest 30 exports this. jest-circus is not our dependency, so a strict package manager may not let us load it. */
function addEventHandler(handler: (event: CircusEvent) => unknown): void {
  try {
    (load('jest-circus') as { addEventHandler?(handler: unknown): void }).addEventHandler?.(handler);
  } catch {
    // Without events, `addLastSteps` reorders the hooks in the first `beforeAll`.
  }
}

function moveToEnd(hooks: Runnable[], ours: Body): void {
  const index = hooks.findIndex((hook) => hook.fn === ours);
  hooks.push(...hooks.splice(index, 1));
}

/** Makes our hook the last of its type. Jest has already listed the hook objects, so this moves their contents. */
function runLast(hooks: readonly Runnable[], ours: Body): void {
  const from = hooks.findIndex((hook) => hook.fn === ours);
  const later = hooks.slice(from).filter((hook) => hook.type === hooks[from]?.type);
  const contents = later.map(({ fn, timeout, asyncError }) => ({ fn, timeout, asyncError }));
  for (const [index, hook] of later.entries()) Object.assign(hook, contents[(index + 1) % later.length]);
}

/** Adds a hook that runs before all other `afterEach` hooks. Jest starts with the hooks of the innermost block. */
function runFirstAfterEach(root: Block, fn: Body, timeout: number): void {
  for (const { hooks } of blocksIn(root)) {
    const first = hooks.find((hook) => hook.type === 'afterEach');
    if (first) hooks.unshift({ ...first, fn, timeout });
  }
}

/** Call this while the file loads, and call the returned function in the first `beforeAll` hook. */
export function addLastSteps(
  circus: Circus,
  api: Record<'afterEach' | 'afterAll', AddHook>,
  steps: LastSteps,
  timeout: number,
): () => void {
  const root = circus.rootDescribeBlock;
  const ownHooks = [steps.afterEach, steps.afterAll];
  // We may have loaded a copy of jest-circus that is not the running one, so rely on events only once one has arrived.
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
