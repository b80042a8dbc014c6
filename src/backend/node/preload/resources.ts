// The resources of which Node's own list tells too little. This is the only file that reads their private fields.
import { createHook } from 'node:async_hooks';
import type { InputSurvey } from '../messages.js';
import { clearTimeout, realNowMs, setTimeout } from './real-time.js';

interface RealTimer {
  readonly _idleStart: number;
  readonly _idleTimeout: number;
  readonly _destroyed: boolean;
}

interface TtyHandle {
  readonly reading?: boolean;
  readonly bytesRead?: number;
  hasRef(): boolean | undefined;
}

interface CryptoJob {
  ondone?: (...results: unknown[]) => unknown;
}

interface ZlibHandle {
  /** The input that it is working on. */
  readonly buffer?: unknown;
}

interface OpenStream {
  readonly _isStdio?: boolean;
  readonly isTTY?: boolean;
  readonly bytesRead?: number;
  readonly bytesWritten?: number;
}

const FEWEST_TO_PRUNE = 1024;

function isRaw(handle: TtyHandle): boolean {
  const owner = Object.getOwnPropertySymbols(handle).find(({ description }) => description === 'owner_symbol');
  return owner !== undefined && (Reflect.get(handle, owner) as { isRaw?: boolean } | null)?.isRaw === true;
}

/** The streams that keep the program alive, apart from its terminal. */
export function openStreams(): OpenStream[] {
  const handles = (process as unknown as { _getActiveHandles(): OpenStream[] })._getActiveHandles();
  return handles.filter(({ isTTY, bytesRead }) => !isTTY && bytesRead !== undefined);
}

export const isStandardOutput = (stream: OpenStream): boolean => stream._isStdio === true;

export class Resources {
  readonly #timers = new Set<RealTimer>();
  readonly #bytesRead = new Map<TtyHandle, number>();
  readonly #compressors = new Set<WeakRef<ZlibHandle>>();
  #cryptoJobCount: number = 0;
  #lastChildAt: number | undefined;
  #pruneAtSize: number = FEWEST_TO_PRUNE;

  constructor() {
    const init = (_id: number, type: string, _trigger: number, resource: object): void => this.#note(type, resource);
    createHook({ init, trackPromises: false } as { init: typeof init }).enable();
  }

  /** How long ago the last child process or worker was started. */
  get lastChildAgeMs(): number | undefined {
    return this.#lastChildAt === undefined ? undefined : realNowMs() - this.#lastChildAt;
  }

  /** Whether the thread pool has work that is no request. */
  get isComputing(): boolean {
    return this.#cryptoJobCount > 0 || [...this.#compressors].some((handle) => Boolean(handle.deref()?.buffer));
  }

  /** Whether it waits for a key, and stays alive for that. */
  get awaitsInput(): boolean {
    return [...this.#bytesRead.keys()].some((handle) => handle.reading && handle.hasRef());
  }

  nextTimerMs(): number | undefined {
    // A new timer tells the time on the clock that the others go by.
    const sample = setTimeout(() => {}, 1);
    const loopNow = (sample as unknown as RealTimer)._idleStart;
    clearTimeout(sample);
    this.#prune();
    let due = Infinity;
    for (const timer of this.#timers) due = Math.min(due, timer._idleStart + timer._idleTimeout);
    return due === Infinity ? undefined : due - loopNow;
  }

  surveyInput(): InputSurvey {
    let bytesRead = 0;
    for (const [handle, known] of this.#bytesRead) {
      // A closed handle forgets its count.
      const count = Math.max(known, handle.bytesRead ?? 0);
      this.#bytesRead.set(handle, count);
      bytesRead += count;
    }
    const listeners = [...this.#bytesRead.keys()].filter((handle) => handle.reading);
    return { bytesRead, isListening: listeners.length > 0, isRaw: listeners.some(isRaw) };
  }

  #note(type: string, resource: object): void {
    if (type === 'PROMISE' || type === 'TickObject') return;
    if (this.#timers.size + this.#compressors.size >= this.#pruneAtSize) this.#prune();
    if (type === 'Timeout') this.#timers.add(resource as RealTimer);
    else if (type === 'TTYWRAP') this.#bytesRead.set(resource as TtyHandle, 0);
    else if (type === 'ZLIB') this.#compressors.add(new WeakRef(resource));
    else if (type === 'PROCESSWRAP' || type === 'WORKER') this.#lastChildAt = realNowMs();
    else if (/^[A-Z0-9]+REQUEST$/.test(type)) process.nextTick(() => this.#countUntilDone(resource));
  }

  /** A job that runs in the pool gets its callback just after it is made. */
  #countUntilDone(job: CryptoJob): void {
    const { ondone } = job;
    if (!ondone) return;
    this.#cryptoJobCount++;
    job.ondone = (...results) => {
      this.#cryptoJobCount--;
      return ondone.apply(job, results);
    };
  }

  #prune(): void {
    for (const timer of this.#timers) if (timer._destroyed) this.#timers.delete(timer);
    for (const handle of this.#compressors) if (!handle.deref()) this.#compressors.delete(handle);
    this.#pruneAtSize = Math.max(FEWEST_TO_PRUNE, 2 * (this.#timers.size + this.#compressors.size));
  }
}
