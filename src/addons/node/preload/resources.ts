// The resources of which Node's own list tells too little. This is the only file that reads their private fields.
import { createHook } from 'node:async_hooks';
import { isPromise } from 'node:util/types';
import { clearTimeout, realNowMs, setTimeout } from '../../clock/real-time.js';
import type { InputSurvey, Survey } from '../messages.js';

interface RealTimer {
  readonly _idleStart: number;
  readonly _idleTimeout: number;
  readonly _destroyed: boolean;
  readonly _repeat?: number | null;
  hasRef?(): boolean;
}

interface TtyHandle {
  readonly reading?: boolean;
  readonly bytesRead?: number;
  hasRef(): boolean | undefined;
}

interface CryptoJob {
  ondone?: (...results: unknown[]) => unknown;
  run?: (...args: unknown[]) => unknown;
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

const privateProcess = process as { _getActiveHandles?(): OpenStream[] };

/** A timer that is never due, and tells the time on the clock that the others go by. */
function sampleTimer(): RealTimer {
  const timer = setTimeout(() => {}, 1);
  const { _idleStart, _idleTimeout } = timer as unknown as RealTimer;
  clearTimeout(timer);
  return { _idleStart, _idleTimeout, _destroyed: (timer as unknown as RealTimer)._destroyed };
}

function isRaw(handle: TtyHandle): boolean {
  const owner = Object.getOwnPropertySymbols(handle).find(({ description }) => description === 'owner_symbol');
  return owner !== undefined && (Reflect.get(handle, owner) as { isRaw?: boolean } | null)?.isRaw === true;
}

/** The streams that keep the program alive, apart from its terminal. */
export function openStreams(): OpenStream[] {
  const handles = privateProcess._getActiveHandles?.() ?? [];
  return handles.filter(({ isTTY, bytesRead }) => !isTTY && bytesRead !== undefined);
}

export const isStandardOutput = (stream: OpenStream): boolean => stream._isStdio === true;

export class Resources {
  readonly #timers = new Set<RealTimer>();
  readonly #bytesRead = new Map<TtyHandle, number>();
  readonly #compressors = new Set<WeakRef<ZlibHandle>>();
  #cryptoJobCount: number = 0;
  #timerCount: number = 0;
  #lastChildAt: number | undefined;
  #pruneAtSize: number = FEWEST_TO_PRUNE;

  constructor() {
    const init = (_id: number, type: string, _trigger: number, resource: object): void => this.#note(type, resource);
    createHook({ init, trackPromises: false } as { init: typeof init }).enable();
  }

  /** Whether the private fields are as this file expects them. */
  get isReadable(): boolean {
    const timersBefore = this.#timerCount;
    const { _idleStart: start, _idleTimeout: delayMs, _destroyed: isDestroyed } = sampleTimer();
    const areTimersKnown =
      this.#timerCount > timersBefore && typeof start === 'number' && delayMs === 1 && isDestroyed === true;
    const areTtysKnown = [...this.#bytesRead.keys()].every((handle) => 'bytesRead' in handle && 'hasRef' in handle);
    return areTimersKnown && areTtysKnown && privateProcess._getActiveHandles !== undefined;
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

  /** How long it is until a timer is due, and until one that does not repeat and keeps the program alive. */
  surveyTimers(): Pick<Survey, 'realTimerMs' | 'timeoutMs'> {
    const loopNow = sampleTimer()._idleStart;
    this.#prune();
    function nextOf(timers: readonly RealTimer[]): number | undefined {
      const due = timers.reduce((first, timer) => Math.min(first, timer._idleStart + timer._idleTimeout), Infinity);
      return due === Infinity ? undefined : due - loopNow;
    }
    const timers = [...this.#timers];
    return {
      realTimerMs: nextOf(timers),
      timeoutMs: nextOf(timers.filter((timer) => !timer._repeat && timer.hasRef?.())),
    };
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
    if (type === 'Timeout') this.#timerCount++;
    if (type === 'Timeout') this.#timers.add(resource as RealTimer);
    else if (type === 'TTYWRAP') this.#bytesRead.set(resource as TtyHandle, 0);
    else if (type === 'ZLIB') this.#compressors.add(new WeakRef(resource));
    else if (type === 'PROCESSWRAP' || type === 'WORKER') this.#lastChildAt = realNowMs();
    else if (/^[A-Z0-9]+REQUEST$/.test(type)) this.#watchJob(resource);
  }

  /** A job tells of its end through a callback, or from Node 24 on in WebCrypto, through a promise. */
  #watchJob(job: CryptoJob): void {
    process.nextTick(() => this.#countUntilDone(job));
    const { run } = job;
    if (!run) return;
    job.run = (...args) => {
      const result = run.apply(job, args);
      if (!isPromise(result)) return result;
      this.#cryptoJobCount++;
      return result.finally(() => this.#cryptoJobCount--);
    };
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
