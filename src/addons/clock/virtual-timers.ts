// Timers on the virtual clock that behave as Node's do: they keep the program alive, and carry its async context.
import { AsyncResource } from 'node:async_hooks';
import { clearTimeout, setInterval, setTimeout } from './real-time.js';
import { type QueuedTimer, TimerQueue } from './timer-queue.js';

type Callback = (...args: unknown[]) => unknown;

const LONGEST_DELAY_MS = 2 ** 31 - 1;

/** Returns 0 for a delay that Node treats as no delay, such as NaN. */
function wholeDelayMs(delay: unknown): number {
  const ms = Math.trunc(Number(delay));
  return ms >= 1 && ms <= LONGEST_DELAY_MS ? ms : 0;
}

/** What `setTimeout` and `setInterval` return. */
class Timeout {
  readonly #timers: VirtualTimers;
  readonly #run: () => void;
  readonly #delayMs: number;
  readonly #repeats: boolean;
  #queued: QueuedTimer | undefined;
  #hasRef: boolean = true;
  #isCleared: boolean = false;
  readonly #id: number;

  constructor(timers: VirtualTimers, callback: Callback, args: unknown[], delayMs: number, repeats: boolean) {
    this.#timers = timers;
    this.#delayMs = delayMs;
    this.#repeats = repeats;
    this.#id = timers.nextId();
    const call = AsyncResource.bind(() => callback.apply(this, args));
    this.#run = () => {
      this.#stop();
      if (repeats) this.refresh();
      call();
    };
    this.refresh();
  }

  /** When a non-repeating timer is due. Static, so that the program sees no member that Node's `Timeout` lacks. */
  static onlyRunOf(timer: Timeout): number {
    return timer.#repeats ? Infinity : (timer.#queued?.dueMs ?? Infinity);
  }

  hasRef(): boolean {
    return this.#hasRef;
  }

  ref(): this {
    this.#hasRef = true;
    return this.#register();
  }

  unref(): this {
    this.#hasRef = false;
    return this.#register();
  }

  refresh(): this {
    if (this.#isCleared) return this;
    if (this.#queued) this.#timers.queue.remove(this.#queued);
    this.#queued = this.#timers.queue.add(this.#run, this.#delayMs);
    return this.#register();
  }

  close(): this {
    this.#isCleared = true;
    this.#stop();
    return this;
  }

  [Symbol.toPrimitive](): number {
    return this.#id;
  }

  [Symbol.dispose](): void {
    this.close();
  }

  #stop(): void {
    if (this.#queued) this.#timers.queue.remove(this.#queued);
    this.#queued = undefined;
    this.#register();
  }

  #register(): this {
    this.#timers.register(this, this.#queued !== undefined);
    return this;
  }
}

/** Far from the ids of real timers, which `clear` also receives. */
const FIRST_ID = 2 ** 40;

export class VirtualTimers {
  /** What `Date.now()` returns at the start. */
  readonly startTime: number;
  readonly queue = new TimerQueue();
  readonly #pending = new Map<number, Timeout>();
  readonly #referenced = new Set<Timeout>();
  /** A real timer that never fires, and keeps the program alive for as long as a virtual one would. */
  readonly #keepAlive = setInterval(() => {}, LONGEST_DELAY_MS).unref();
  #lastId: number = FIRST_ID;

  constructor(startTime: number) {
    this.startTime = startTime;
  }

  get reading(): { elapsedMs: number; nextTimerMs: number | undefined } {
    return { elapsedMs: this.queue.elapsedMs, nextTimerMs: this.queue.nextTimerMs };
  }

  /** The time until the next non-repeating timer that keeps the program alive. */
  get nextTimeoutMs(): number | undefined {
    const dueMs = [...this.#referenced].reduce((first, timer) => Math.min(first, Timeout.onlyRunOf(timer)), Infinity);
    return dueMs === Infinity ? undefined : dueMs - this.queue.elapsedMs;
  }

  start(callback: Callback, delay: unknown, args: unknown[], repeats: boolean): Timeout {
    // Node's own function throws the error that a program expects.
    if (typeof callback !== 'function') setTimeout(callback);
    const delayMs = Math.max(wholeDelayMs(delay), repeats ? 1 : 0);
    return new Timeout(this, callback, args, delayMs, repeats);
  }

  clear(timer: unknown): void {
    const virtual = timer instanceof Timeout ? timer : this.#pending.get(Number(timer));
    if (virtual) virtual.close();
    else clearTimeout(timer as NodeJS.Timeout);
  }

  /** Stops keeping the program alive. Call it once no more timers will run. */
  stop(): void {
    clearTimeout(this.#keepAlive);
  }

  nextId(): number {
    this.#lastId++;
    return this.#lastId;
  }

  register(timer: Timeout, isPending: boolean): void {
    if (isPending) this.#pending.set(Number(timer), timer);
    else this.#pending.delete(Number(timer));
    if (isPending && timer.hasRef()) this.#referenced.add(timer);
    else this.#referenced.delete(timer);
    if (this.#referenced.size > 0) this.#keepAlive.ref();
    else this.#keepAlive.unref();
  }
}
