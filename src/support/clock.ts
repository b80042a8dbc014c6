// The globals are frozen under a runner's fake timers; these modules stay real.
import { performance } from 'node:perf_hooks';
import { clearTimeout, setImmediate, setTimeout } from 'node:timers';

/** Milliseconds on a monotonic clock. */
export function now(): number {
  return performance.now();
}

const LONGEST_TIMER = 2 ** 31 - 1;

/** Calls `action` after `ms`, and gives a function that cancels it. A `background` timer lets the process exit. */
export function after(ms: number, action: () => void, kind?: 'background'): () => void {
  const timer = setTimeout(action, Math.min(Math.ceil(Math.max(ms, 0)), LONGEST_TIMER));
  if (kind === 'background') timer.unref();
  return () => clearTimeout(timer);
}

/** Resolves after `ms`. */
export function delay(ms: number): Promise<void> {
  return new Promise((resolve) => void after(ms, resolve));
}

/** Resolves on the next turn of the event loop, which is far sooner than the shortest timer. */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => void setImmediate(resolve));
}

/** Tells whether `promise` resolves within `ms`. */
export async function resolvesWithin(promise: Promise<unknown>, ms: number): Promise<boolean> {
  let cancel: (() => void) | undefined;
  const late = new Promise<boolean>((resolve) => (cancel = after(ms, () => resolve(false))));
  try {
    return await Promise.race([promise.then(() => true), late]);
  } finally {
    cancel?.();
  }
}
