// Real timers. A runner's fake timers freeze the globals, and a mount with a clock patches these Node modules later.
import { performance } from 'node:perf_hooks';
import timers from 'node:timers';
import { markAsOwn } from './own-timers.js';

const { clearTimeout, setImmediate, setTimeout } = timers;

/** Milliseconds on a monotonic clock. */
export const now: () => number = performance.now.bind(performance);

export const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Calls `action` after `ms`. Returns a cancel function. A `background` timer does not keep the process alive. */
export function after(ms: number, action: () => void, kind?: 'background'): () => void {
  const timer = markAsOwn(setTimeout(action, Math.min(Math.ceil(Math.max(ms, 0)), LONGEST_TIMER_MS)));
  if (kind === 'background') timer.unref();
  return () => clearTimeout(timer);
}

/** Resolves after `ms`. */
export function delay(ms: number): Promise<void> {
  return new Promise((resolve) => void after(ms, resolve));
}

/** Resolves on the next turn of the event loop, which is far sooner than the shortest timer. */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => void markAsOwn(setImmediate(resolve)));
}

/** Returns whether `promise` resolves within `ms`. */
export async function resolvesWithin(
  promise: Promise<unknown>,
  ms: number,
  clock: Clock = REAL_CLOCK,
): Promise<boolean> {
  const late = deferred<boolean>();
  const cancel = clock.after(ms, () => late.resolve(false));
  try {
    return await Promise.race([promise.then(() => true), late.promise]);
  } finally {
    cancel();
  }
}

/** The clock that a session and its waits use. A test can pass a fake one. */
export interface Clock {
  /** How far it is ahead of the real clock, where time has been skipped. */
  readonly leadMs: number;
  /** Milliseconds on a monotonic clock. */
  now(): number;
  /** Calls `action` after `ms`. Returns a cancel function. */
  after(ms: number, action: () => void): () => void;
  /** Resolves after `ms`. With 0, only lets pending I/O run. */
  sleep(ms: number): Promise<void>;
}

export const REAL_CLOCK: Clock = { leadMs: 0, now, after, sleep: (ms) => (ms > 0 ? delay(ms) : nextTurn()) };

export interface Deferred<T> {
  readonly promise: Promise<T>;
  readonly resolve: (value: T) => void;
}

/** A promise with the function that resolves it. Node 20 has no `Promise.withResolvers`. */
export function deferred<T>(): Deferred<T> {
  let resolve: (value: T) => void = () => {};
  const promise = new Promise<T>((resolvePromise) => {
    resolve = resolvePromise;
  });
  return { promise, resolve };
}
