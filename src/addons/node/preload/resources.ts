// Tracks what a Node program waits for, beyond what Node lists: its timers, terminal, children and thread pool.
import { isPromise } from 'node:util/types';
import { isTimeout, type Work, WorkLog, workOf } from '../../../support/work-log.js';
import { realNowMs } from '../../clock/real-time.js';
import type { InputSurvey, Survey } from '../messages.js';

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
  /** The input that the handle is working on. */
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
  readonly #timers = new WorkLog((type, resource) => this.#admit(type, resource), 'timers', realNowMs);
  readonly #bytesRead = new Map<TtyHandle, number>();
  readonly #compressors = new Set<WeakRef<ZlibHandle>>();
  #cryptoJobCount: number = 0;
  #timerCount: number = 0;
  #lastChildAt: number | undefined;
  #pruneAtSize: number = FEWEST_TO_PRUNE;

  constructor() {
    this.#timers.start();
  }

  /** Whether the private fields are as this file expects them. */
  get isReadable(): boolean {
    const areTimersKnown = this.#readClock();
    const areTtysKnown = [...this.#bytesRead.keys()].every((handle) => 'bytesRead' in handle && 'hasRef' in handle);
    return areTimersKnown && areTtysKnown && privateProcess._getActiveHandles !== undefined;
  }

  /** How long ago the last child process or worker was started. */
  get lastChildAgeMs(): number | undefined {
    return this.#lastChildAt === undefined ? undefined : realNowMs() - this.#lastChildAt;
  }

  /** Whether the thread pool has crypto or zlib work, which Node does not list as a request. */
  get isComputing(): boolean {
    return this.#cryptoJobCount > 0 || [...this.#compressors].some((handle) => Boolean(handle.deref()?.buffer));
  }

  /** Whether the program is waiting for a key, and stays alive for it. */
  get awaitsInput(): boolean {
    return [...this.#bytesRead.keys()].some((handle) => handle.reading && handle.hasRef());
  }

  /** The time until the next timer, and until the next non-repeating timer that keeps the program alive. */
  surveyTimers(): Pick<Survey, 'realTimerMs' | 'timeoutMs'> {
    const timers = this.#readClock() ? this.#timers.list() : [];
    const [realTimerMs, timeoutMs] = [timers, timers.filter(isTimeout)].map((some) => {
      const ms = this.#timers.firstDueInMs(some);
      return ms && Math.round(ms);
    });
    return { realTimerMs, timeoutMs };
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

  /** Returns whether timers can be seen and read. */
  #readClock(): boolean {
    const timersBefore = this.#timerCount;
    try {
      this.#timers.readClock();
    } catch {
      return false;
    }
    return this.#timerCount > timersBefore;
  }

  #admit(type: string, resource: object): Work | undefined {
    if (type === 'PROMISE' || type === 'TickObject') return undefined;
    if (type === 'Timeout') this.#timerCount++;
    else if (type === 'TTYWRAP') this.#bytesRead.set(resource as TtyHandle, 0);
    else if (type === 'ZLIB') this.#addCompressor(resource);
    else if (type === 'PROCESSWRAP' || type === 'WORKER') this.#lastChildAt = realNowMs();
    else if (/^[A-Z0-9]+REQUEST$/.test(type)) this.#watchJob(resource);
    return type === 'Timeout' ? workOf(type, resource, realNowMs) : undefined;
  }

  /** A job reports its end through a callback or, in WebCrypto from Node 24 on, through a promise. */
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

  /** A job that runs in the thread pool gets its `ondone` callback just after it is created. */
  #countUntilDone(job: CryptoJob): void {
    const { ondone } = job;
    if (!ondone) return;
    this.#cryptoJobCount++;
    job.ondone = (...results) => {
      this.#cryptoJobCount--;
      return ondone.apply(job, results);
    };
  }

  #addCompressor(handle: ZlibHandle): void {
    this.#compressors.add(new WeakRef(handle));
    if (this.#compressors.size < this.#pruneAtSize) return;
    for (const each of this.#compressors) if (!each.deref()) this.#compressors.delete(each);
    this.#pruneAtSize = Math.max(FEWEST_TO_PRUNE, 2 * this.#compressors.size);
  }
}
