// Installs the virtual clock in every API through which a program can use time. Immediates and microtasks stay real,
// since React's scheduler needs them.
import { syncBuiltinESMExports } from 'node:module';
import type { TimerOptions } from 'node:timers';
import { load } from '../../support/package.js';
import type { Patches } from '../../support/patches.js';
import { replaceNow } from './virtual-now.js';
import type { VirtualTimers } from './virtual-timers.js';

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

  /** Like Node's `setInterval`, this keeps its period even when the loop's body takes time. */
  async function* repeat<T>(delay?: number, value?: T, options?: TimerOptions): AsyncGenerator<T | undefined> {
    const periodMs = Math.max(Math.trunc(Number(delay)) || 1, 1);
    for (let dueMs = timers.reading.elapsedMs + periodMs; ; dueMs += periodMs) {
      yield await sleep(dueMs - timers.reading.elapsedMs, value, options);
    }
  }
  return { setTimeout: sleep, setInterval: repeat };
}

/** `owner` is the global object, or the module `node:timers`. */
export function replaceTimerFunctions(patches: Patches, owner: object, current: () => VirtualTimers): void {
  for (const name of ['setTimeout', 'setInterval']) {
    const repeats = name === 'setInterval';
    patches.override(owner, name, (_, [callback, delay, ...args]) => current().start(callback, delay, args, repeats));
  }
  for (const name of ['clearTimeout', 'clearInterval']) {
    patches.override(owner, name, (_, [timer]) => current().clear(timer));
  }
}

function replaceTimers(patches: Patches, current: () => VirtualTimers): void {
  replaceTimerFunctions(patches, globalThis, current);
  replaceTimerFunctions(patches, load('node:timers') as object, current);
  const promises = load('node:timers/promises') as typeof import('node:timers/promises');
  for (const name of ['setTimeout', 'setInterval'] as const) {
    patches.override(promises, name, (_, args) => promisedTimers(current())[name](...args));
  }
  patches.override(promises.scheduler, 'wait', (_, [delay, options]) => promises.setTimeout(delay, undefined, options));
  patches.override(AbortSignal, 'timeout', (_, [delay]) => {
    const controller = new AbortController();
    const reason = new DOMException('The operation was aborted due to timeout', 'TimeoutError');
    current()
      .start(() => controller.abort(reason), delay, [], false)
      .unref();
    return controller.signal;
  });
}

/** While the patches are active, `current` returns the timers of the running code. */
export function installVirtualClock(patches: Patches, current: () => VirtualTimers): void {
  replaceTimers(patches, current);
  replaceNow(
    patches,
    () => current().startTime,
    () => current().queue.elapsedMs,
  );
  syncBuiltinESMExports();
}
