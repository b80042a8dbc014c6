// Runs our steps before and after all of the user's `afterEach` and `afterAll` hooks. A setup file's own hooks come first.
import { load } from '../../../src/support/package.js';
import type { Thrown } from '../../support/thrown.js';
import { type Block, blocksIn, type Body, type Circus, type Runnable, type Test } from './internals.js';

export interface LastSteps {
  /** For a test whose own function has passed. */
  readonly beforeHooks: () => Promise<void>;
  readonly afterEach: () => Promise<void>;
  readonly afterAll: () => Promise<void>;
}

type AddHook = (hook: () => unknown, timeout?: number) => void;

interface CircusEvent {
  readonly name: string;
  readonly hook?: Runnable;
  readonly test?: Test;
}

/** Jest 30 has this. It is no dependency of ours, so a strict package manager may not let us find it. */
function addEventHandler(handler: (event: CircusEvent) => unknown): void {
  try {
    (load('jest-circus') as { addEventHandler?(handler: unknown): void }).addEventHandler?.(handler);
  } catch {
    // The hooks are moved instead.
  }
}

async function followEvent({ name, hook, test }: CircusEvent, circus: Circus, steps: LastSteps): Promise<void> {
  if (name === 'test_fn_success') return steps.beforeHooks();
  const hasEnded = name === 'hook_success' || name === 'hook_failure';
  if (!hasEnded || !hook || hook !== circus.rootDescribeBlock.hooks.findLast(({ type }) => type === hook.type)) return;
  if (hook.type === 'afterEach') await steps.afterEach().catch((error: Thrown) => test?.errors.push(error));
  if (hook.type === 'afterAll') await steps.afterAll().catch((error: Thrown) => circus.unhandledErrors.push(error));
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
  // A copy of jest-circus that is not the one that runs would tell us nothing, so the events count once one has come.
  let hasEvents = false;
  addEventHandler((event) => {
    hasEvents = true;
    return /^(?:hook|test_fn)_/.test(event.name) ? followEvent(event, circus, steps) : undefined;
  });
  const afterEach = (): unknown => (hasEvents ? undefined : steps.afterEach());
  const afterAll = (): unknown => (hasEvents ? undefined : steps.afterAll());
  api.afterEach(afterEach, timeout);
  api.afterAll(afterAll, timeout);
  return () => {
    if (hasEvents) return;
    for (const ours of [afterEach, afterAll]) runLast(circus.rootDescribeBlock.hooks, ours);
    runFirstAfterEach(circus.rootDescribeBlock, steps.beforeHooks, timeout);
  };
}
