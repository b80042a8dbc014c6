// The clock of a session with `fastForward`. It shows the program's time. While the session waits on it and the program
// sleeps, it jumps to the next timer of either.
import type { PacedSession } from '../../session/pace/paced-session.js';
import { isStubAtWork } from '../../session/pace/work.js';
import { after, type Clock, nextTurn, now } from '../../support/clock.js';
import { isDebugging } from '../../support/debugging.js';
import { uptimeMs } from './messages.js';
import { realWakeSourceIn, type TracedProbe } from './traced-probe.js';
import type { TracedProgram } from './traced-program.js';

/** A wait that is under way. */
export interface Waiter {
  /** Time does not jump past this. Both are times on this clock. */
  limitFor(timerDue: number): number;
  /** With no timer in reach, a wait can be ended only by something that takes real time. */
  isInReach(timerDue: number): boolean;
  /** Whether it asks for jumps. One that does not still keeps time from jumping while it reads the screen. */
  isEager: boolean;
  /** How long time should stand still now, once it has reached the limit. */
  claimHoldMs(): number;
}

interface Alarm {
  readonly due: number;
  /** Any other alarm is a short pause, such as that after Escape, and is always skipped. */
  readonly waiter: Waiter | undefined;
  readonly action: () => void;
  cancelTimer(): void;
}

/** Where time could not jump, the next try comes after this long, and then after twice as long each time. */
const FIRST_RETRY_MS = 1;
const LONGEST_RETRY_MS = 10;

/** A timer runs a little late, as in real time. A program that rounds its timeouts down is then spared a second sleep. */
const LATENESS = { share: 1 / 12, mostMs: 1 };

export class SkippingClock implements Clock {
  readonly #waiters = new Set<Waiter>();
  readonly #program: TracedProgram;
  /** What this clock shows at the program's time 0. */
  readonly #zero: number = now() - uptimeMs();
  readonly #alarms = new Set<Alarm>();
  #watched: { readonly session: PacedSession; readonly probe: TracedProbe } | undefined;
  #isSkipping: boolean = false;
  #cancelRetry: (() => void) | undefined;

  constructor(program: TracedProgram) {
    this.#program = program;
  }

  get leadMs(): number {
    return this.#program.nowMs - uptimeMs();
  }

  connect(session: PacedSession, probe: TracedProbe): void {
    this.#watched = { session, probe };
    probe.isWatched = !isDebugging();
  }

  now(): number {
    return this.#zero + this.#program.nowMs;
  }

  after(ms: number, action: () => void, waiter?: Waiter): () => void {
    const alarm: Alarm = { due: this.now() + Math.max(ms, 0), waiter, action, cancelTimer() {} };
    this.#alarms.add(alarm);
    this.#setTimer(alarm);
    this.#skipSoon(FIRST_RETRY_MS);
    return () => this.#remove(alarm);
  }

  sleep(ms: number, waiter?: Waiter): Promise<void> {
    return ms > 0 ? new Promise((resolve) => void this.after(ms, resolve, waiter)) : nextTurn();
  }

  /** Returns the same clock, for the pauses of that wait. */
  begin(waiter: Waiter): Clock {
    this.#waiters.add(waiter);
    return {
      leadMs: this.leadMs,
      now: () => this.now(),
      after: (ms, action) => this.after(ms, action, waiter),
      sleep: (ms) => this.sleep(ms, waiter),
    };
  }

  /** The test goes on from here, so a wait that is left, such as the loser of a race, must not move time under it. */
  end(waiter: Waiter): void {
    this.#waiters.delete(waiter);
    for (const other of this.#waiters) other.isEager = false;
    this.#program.resume();
  }

  #remove(alarm: Alarm): void {
    alarm.cancelTimer();
    this.#alarms.delete(alarm);
    if (this.#alarms.size === 0) this.#cancelRetry?.();
  }

  #setTimer(alarm: Alarm): void {
    alarm.cancelTimer();
    alarm.cancelTimer = after(alarm.due - this.now(), () => this.#ringOrSet(alarm));
  }

  #ringOrSet(alarm: Alarm): void {
    if (alarm.due > this.now() + 1e-6) return this.#setTimer(alarm);
    this.#remove(alarm);
    alarm.action();
  }

  /** How far time may jump now. Returns undefined while the session has something else to do than to wait. */
  get #reach(): { readonly due: number; readonly isPause: boolean } | undefined {
    const alarms = [...this.#alarms];
    const waiters = [...this.#waiters];
    const isPause = alarms.some(({ waiter }) => !waiter);
    const hasInputToSend = (this.#watched?.session.input.pendingCalls ?? 0) > 0;
    const areAllWaiting = waiters.every((waiter) => alarms.some((alarm) => alarm.waiter === waiter));
    const isAsked = isPause || (!hasInputToSend && waiters.some(({ isEager }) => isEager));
    if (!areAllWaiting || !isAsked) return undefined;
    const due = Math.min(...alarms.map((alarm) => alarm.due));
    return { due, isPause };
  }

  #skipSoon(retryMs: number): void {
    if (this.#isSkipping || isDebugging()) return;
    this.#cancelRetry?.();
    this.#isSkipping = true;
    void this.#skipWhilePossible().then(() => {
      if (this.#alarms.size === 0 || this.#isSkipping) return;
      this.#cancelRetry?.();
      this.#cancelRetry = after(retryMs, () => this.#skipSoon(Math.min(retryMs * 2, LONGEST_RETRY_MS)), 'background');
    });
  }

  async #skipWhilePossible(): Promise<void> {
    try {
      while (await this.#skipOnce());
    } finally {
      this.#isSkipping = false;
    }
  }

  /** Returns whether to try again at once. */
  async #skipOnce(): Promise<boolean> {
    if (!this.#watched || !this.#reach) return false;
    const { session, probe } = this.#watched;
    const stubEventAt = session.backend.stubs?.lastEventAt;
    const report = await probe.look();
    if (!report || report.hasEnded || session.isOver) return false;
    if (!report.isAsleep) {
      session.wakeWaits();
      return true;
    }
    const { eventCount } = session;
    if (realWakeSourceIn(report) || (await isStubAtWork(session, stubEventAt)) || session.backend.awaited) return false;
    if (!(await session.othersSleepFor(0))) return false;
    return session.eventCount !== eventCount || this.#jumpToward(this.#zero + report.nextTimerMs);
  }

  #jumpToward(programDue: number): boolean {
    const reach = this.#reach;
    if (!reach) return false;
    const { due, isPause } = reach;
    const waiters = [...this.#waiters];
    const limit = Math.min(...waiters.map((waiter) => waiter.limitFor(programDue)));
    if (this.now() >= limit) {
      const holdMs = Math.max(...waiters.map((waiter) => waiter.claimHoldMs()));
      if (holdMs > 0) this.#program.holdFor(holdMs);
      return false;
    }
    if (!isPause && !waiters.every((waiter) => waiter.isInReach(programDue))) return false;
    const latenessMs = Math.min((programDue - this.now()) * LATENESS.share, LATENESS.mostMs);
    this.#program.skipTo(Math.min(programDue + latenessMs, due, limit) - this.#zero);
    for (const alarm of Array.from(this.#alarms)) this.#ringOrSet(alarm);
    return true;
  }
}
