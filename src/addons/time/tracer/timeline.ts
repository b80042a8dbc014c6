// The time of one traced program, and its timers.
import { type Position, timeAt, uptimeMs } from '../messages.js';

export interface Timer {
  readonly dueMs: number;
  /** It was due when it was set, so it runs even while time stands still. */
  readonly isOverdue: boolean;
  run(): void;
}

const NS_PER_MS = 1e6;
/** What the monotonic clock shows at the start of a clock that stands still. */
const BOOT_MS = 1_000_000;
/** Far enough behind that the real clock never counts. */
const NEVER_AHEAD_MS = -1e12;
/** Longer times count as this one, so that they still fit into 64 bits of nanoseconds. */
const LONGEST_MS = 4e12;
/** One bit for each of CLOCK_REALTIME, _REALTIME_COARSE, _REALTIME_ALARM and _TAI. The vDSO's stub has the same. */
const WALL_CLOCKS = 0x921;
const LAST_CLOCK = 11;

export const isWallClock = (clock: number): boolean => ((WALL_CLOCKS >> clock) & 1) === 1;

/** The clocks that count processor time stay real. They do not move while the program sleeps. */
export const isVirtualClock = (clock: number): boolean =>
  clock >= 0 && clock <= LAST_CLOCK && clock !== 2 && clock !== 3;

export function toNs(ms: number): bigint {
  const bounded = Math.min(ms, LONGEST_MS);
  const whole = Math.floor(bounded);
  return BigInt(whole) * BigInt(NS_PER_MS) + BigInt(Math.round((bounded - whole) * NS_PER_MS));
}

export const toMs = (ns: bigint): number => Number(ns) / NS_PER_MS;

export class Timeline {
  #position: Position;
  readonly #timers = new Set<Timer>();
  /** What the kernel's monotonic clock showed when this process started. */
  readonly #realZeroNs: bigint = process.hrtime.bigint() - toNs(uptimeMs());
  /** What the program's two clocks show at the time 0. */
  #monotonicZeroNs: bigint;
  #wallZeroNs: bigint;

  constructor(startTime: number | undefined) {
    const flows = startTime === undefined;
    this.#position = { aheadMs: flows ? 0 : -Infinity, floorMs: 0 };
    this.#monotonicZeroNs = flows ? this.#realZeroNs : toNs(BOOT_MS);
    this.#wallZeroNs = flows ? toNs(Date.now() + 0.5 - uptimeMs()) : BigInt(startTime) * BigInt(NS_PER_MS);
  }

  get flows(): boolean {
    return this.#position.aheadMs !== -Infinity;
  }

  get nowMs(): number {
    return timeAt(this.#position);
  }

  get nextTimerMs(): number {
    return this.#first(() => true)?.dueMs ?? Infinity;
  }

  /** The numbers from which a process's vDSO computes the time. */
  get words(): BigInt64Array {
    const { aheadMs, floorMs } = this.#position;
    const zeroNs = this.#monotonicZeroNs;
    const aheadNs = zeroNs - this.#realZeroNs + toNs(Math.max(aheadMs, NEVER_AHEAD_MS));
    return BigInt64Array.of(aheadNs, zeroNs + toNs(floorMs), this.#wallZeroNs - zeroNs);
  }

  /** What a clock of the program shows now. */
  read(clock: number): bigint {
    return this.#zeroOf(clock) + toNs(this.nowMs);
  }

  /** When a clock of the program shows `ns`. */
  timeOf(clock: number, ns: bigint): number {
    return toMs(ns - this.#zeroOf(clock));
  }

  /** Time never goes back, although the order may have taken a while to arrive. */
  moveTo({ aheadMs, floorMs }: Position): void {
    this.#position = { aheadMs, floorMs: Math.max(floorMs, this.nowMs) };
  }

  /**
   * Makes the program's clocks show a little more, without moving its time or its timers. A microsecond is the least that
   * still shows in a date that is kept as a floating-point number of seconds.
   */
  nudge(microseconds: number): void {
    const ns = toNs(microseconds / 1000);
    this.#monotonicZeroNs += ns;
    this.#wallZeroNs += ns;
  }

  /** A clock that stands still moves in whole milliseconds. One that flows leaves room for rounding. */
  add(exactDueMs: number, run: () => void): Timer {
    const dueMs = this.flows ? exactDueMs + 0.002 : Math.ceil(exactDueMs - 1e-7);
    const timer = { dueMs, run, isOverdue: dueMs <= this.nowMs };
    this.#timers.add(timer);
    return timer;
  }

  cancel(timer: Timer | undefined): void {
    if (timer) this.#timers.delete(timer);
  }

  /**
   * Runs the first timer that is due, and returns whether there was one. While time stands still, timers run one at a
   * time, each while the program sleeps. Of two that are due at once, that which was set first runs first.
   */
  runDue(isAsleep: boolean = false): boolean {
    const { nowMs } = this;
    const timer = this.#first(({ dueMs, isOverdue }) => dueMs <= nowMs && (this.flows || isAsleep || isOverdue));
    this.cancel(timer);
    timer?.run();
    return timer !== undefined;
  }

  #zeroOf(clock: number): bigint {
    return isWallClock(clock) ? this.#wallZeroNs : this.#monotonicZeroNs;
  }

  #first(counts: (timer: Timer) => boolean): Timer | undefined {
    let first: Timer | undefined;
    for (const timer of this.#timers) {
      if (timer.dueMs < (first?.dueMs ?? Infinity) && counts(timer)) first = timer;
    }
    return first;
  }
}
