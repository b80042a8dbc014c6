// Tracks Node's pending timers, requests and handles, for a mounted component and for the preload of a Node program. It
// reads private fields, because no public API says when a timer is due.
import { AsyncResource, createHook } from 'node:async_hooks';
import timers from 'node:timers';
import { isOwnTimer } from './own-timers.js';
import { type Shape, withShape } from './shape.js';

// Saved here because a virtual clock replaces them later.
const { clearTimeout, setTimeout } = timers;

export type Callback = (this: unknown, ...args: unknown[]) => unknown;

export interface Resource {
  readonly _destroyed?: boolean;
  readonly _idleStart?: number;
  readonly _idleTimeout?: number;
  readonly _repeat?: number | null;
  _onTimeout?: Callback;
  _onImmediate?: Callback;
  hasRef?(): boolean | undefined;
}

export interface Work {
  /** Node's name for it, such as `Timeout`. */
  readonly type: string;
  readonly kind: 'timer' | 'immediate' | 'disk' | 'request' | 'handle';
  readonly resource: Resource;
  readonly createdAt: number;
}

/** Some requests never call back, such as the synchronous ones of node:crypto. */
const LONGEST_SILENT_REQUEST_MS = 1000;
const FEWEST_TO_SWEEP = 256;

const TIMER_SHAPE: Shape<Resource> = {
  _destroyed: 'boolean',
  _idleStart: 'number',
  _idleTimeout: 'number',
  _onTimeout: 'function',
};

function kindOf(type: string, resource: Resource): Work['kind'] | undefined {
  if (type === 'PROMISE' || type === 'TickObject') return undefined;
  if (type === 'Timeout') return 'timer';
  if (type === 'Immediate') return 'immediate';
  if (resource instanceof AsyncResource || type === 'SIGNALWRAP') return undefined;
  if (/^FSREQ|CLOSEREQ$/.test(type)) return 'disk';
  if (typeof resource.hasRef === 'function') return 'handle';
  return /REQ|WRAP$|^ZLIB$/.test(type) ? 'request' : undefined;
}

/** Returns undefined for a resource that does not count as work, such as a promise. */
export function workOf(type: string, resource: Resource, now: () => number): Work | undefined {
  const kind = kindOf(type, resource);
  return kind && { type, kind, resource, createdAt: now() };
}

function isOver({ kind, resource, createdAt }: Work, now: () => number): boolean {
  if (kind === 'timer' || kind === 'immediate') return resource._destroyed === true || isOwnTimer(resource);
  return kind === 'handle' ? resource.hasRef?.() === undefined : now() - createdAt > LONGEST_SILENT_REQUEST_MS;
}

/** Whether the work is a non-repeating timer that keeps the process alive. */
export const isTimeout = ({ kind, resource }: Work): boolean =>
  kind === 'timer' && !resource._repeat && resource.hasRef?.() === true;

export class WorkLog<Entry extends Work> {
  readonly #entries = new Map<number, Entry>();
  readonly #hook: ReturnType<typeof createHook>;
  readonly #now: () => number;
  #clockOffset: number = 0;
  #sizeAfterSweep: number = 0;

  /** `admit` is called for each new resource and returns the entry to store. Following `'all'` slows every promise. */
  constructor(
    admit: (type: string, resource: Resource) => Entry | undefined,
    follows: 'all' | 'timers',
    now: () => number,
  ) {
    this.#now = now;
    const init = (id: number, type: string, _trigger: number, resource: object): void =>
      this.#add(id, admit(type, resource));
    const after = (id: number): void => this.#noteCallback(id);
    const callbacks = follows === 'all' ? { init, after } : { init, trackPromises: false };
    this.#hook = createHook(callbacks);
  }

  start(): void {
    this.#hook.enable();
  }

  stop(): void {
    this.#hook.disable();
    this.#entries.clear();
  }

  /** Measures the offset between Node's timer clock and ours. Throws if a timer's private fields have changed. */
  readClock(): void {
    const timer = setTimeout(() => {}, 1);
    try {
      this.#clockOffset = this.#now() - (withShape(timer, TIMER_SHAPE, 'Node')._idleStart ?? 0);
    } finally {
      clearTimeout(timer);
    }
  }

  list(): Entry[] {
    this.#forgetFinished();
    return [...this.#entries.values()];
  }

  forget(isUnwanted: (entry: Entry) => boolean): void {
    for (const [id, entry] of this.#entries) {
      if (isUnwanted(entry)) this.#entries.delete(id);
    }
    this.#sizeAfterSweep = this.#entries.size;
  }

  dueInMs({ resource: { _idleStart: start = 0, _idleTimeout: delayMs = 0 } }: Work): number {
    return this.#clockOffset + start + delayMs - this.#now();
  }

  /** Milliseconds until the earliest of these timers is due. */
  firstDueInMs(entries: readonly Entry[]): number | undefined {
    const leastMs = entries.reduce((least, entry) => Math.min(least, this.dueInMs(entry)), Infinity);
    return leastMs === Infinity ? undefined : leastMs;
  }

  #forgetFinished(): void {
    this.forget((entry) => isOver(entry, this.#now));
  }

  #add(id: number, entry: Entry | undefined): void {
    if (!entry) return;
    if (this.#entries.size > this.#sizeAfterSweep * 2 + FEWEST_TO_SWEEP) this.#forgetFinished();
    this.#entries.set(id, entry);
  }

  #noteCallback(id: number): void {
    const kind = this.#entries.get(id)?.kind;
    if (kind === 'disk' || kind === 'request') this.#entries.delete(id);
  }
}
