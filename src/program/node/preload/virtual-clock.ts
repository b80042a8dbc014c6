// Puts the virtual clock in each place where a program can ask for the time. Immediates and microtasks stay real,
// since React's scheduler needs them.
import type { TimerOptions } from 'node:timers';
import { promisify } from 'node:util';
import { load } from '../../../support/package.js';
import { replaceNow } from './virtual-now.js';
import { VirtualTimers } from './virtual-timers.js';

type Callback = (...args: unknown[]) => unknown;

function abortError(signal: AbortSignal | undefined): Error {
  const error = new Error('The operation was aborted', { cause: signal?.reason });
  return Object.assign(error, { name: 'AbortError', code: 'ABORT_ERR' });
}

interface PromisedTimers {
  readonly setTimeout: <T>(delay?: number, value?: T, options?: TimerOptions) => Promise<T | undefined>;
  readonly setInterval: <T>(delay?: number, value?: T, options?: TimerOptions) => AsyncGenerator<T | undefined>;
}

function promisedTimers(timers: VirtualTimers): PromisedTimers {
  function sleep<T>(delay?: number, value?: T, { signal, ref }: TimerOptions = {}): Promise<T | undefined> {
    return new Promise((resolve, reject) => {
      if (signal?.aborted) throw abortError(signal);
      function abort(): void {
        timer.close();
        reject(abortError(signal));
      }
      function finish(): void {
        signal?.removeEventListener('abort', abort);
        resolve(value);
      }
      const timer = timers.start(finish, delay, [], false);
      if (ref === false) timer.unref();
      signal?.addEventListener('abort', abort, { once: true });
    });
  }

  /** Like Node's, it keeps its beat while the loop's body takes time. */
  async function* repeat<T>(delay?: number, value?: T, options?: TimerOptions): AsyncGenerator<T | undefined> {
    const periodMs = Math.max(Math.trunc(Number(delay)) || 1, 1);
    for (let dueMs = timers.reading.elapsedMs + periodMs; ; dueMs += periodMs) {
      yield await sleep(dueMs - timers.reading.elapsedMs, value, options);
    }
  }
  return { setTimeout: sleep, setInterval: repeat };
}

function replaceTimers(timers: VirtualTimers): void {
  const callbacks = {
    setTimeout: (callback: Callback, delay: unknown, ...args: unknown[]) => timers.start(callback, delay, args, false),
    setInterval: (callback: Callback, delay: unknown, ...args: unknown[]) => timers.start(callback, delay, args, true),
    clearTimeout: (timer: unknown) => timers.clear(timer),
    clearInterval: (timer: unknown) => timers.clear(timer),
  };
  const promised = promisedTimers(timers);
  Object.assign(callbacks.setTimeout, { [promisify.custom]: promised.setTimeout });
  Object.assign(globalThis, callbacks);
  Object.assign(load('node:timers'), callbacks);
  const promises = Object.assign(load('node:timers/promises') as typeof import('node:timers/promises'), promised);
  promises.scheduler.wait = (delay, options) => promised.setTimeout(delay, undefined, options);
  AbortSignal.timeout = (delay) => {
    const controller = new AbortController();
    const abort = (): void =>
      controller.abort(new DOMException('The operation was aborted due to timeout', 'TimeoutError'));
    timers.start(abort, delay, [], false).unref();
    return controller.signal;
  };
}

export function installVirtualClock(startTime: number): VirtualTimers {
  const timers = new VirtualTimers();
  replaceTimers(timers);
  replaceNow(startTime, () => timers.queue.elapsedMs);
  (load('node:module') as typeof import('node:module')).syncBuiltinESMExports();
  return timers;
}
