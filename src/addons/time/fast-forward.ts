// The pace for `fastForward`: the rules of real time, counted in the program's time.
import { GOALS } from '../../session/pace/goals.js';
import type { Wait, Watch } from '../../session/pace/pace.js';
import type { PacedSession } from '../../session/pace/paced-session.js';
import { ProbedPace } from '../../session/pace/probed.js';
import { RealTimeWatch } from '../../session/pace/real-time-watch.js';
import { now } from '../../support/clock.js';
import type { SkippingClock, Waiter } from './skipping-clock.js';
import { realWakeSourceIn, type TracedProbe } from './traced-probe.js';
import type { TracedProgram } from './traced-program.js';

/** A wait skips this share of its timeout. The rest is spread over the real time that it must still last. */
const SKIPPED_SHARE = 0.8;
/** The comparison with a golden lasts this share of its timeout in real time. Any other wait lasts all of it. */
const GOLDEN_SHARE = 0.06;
/** Time stands still in slices, so that the program soon gets to paint what comes from outside. */
const SLICE_MS = 20;

export const inRealTime = (cause: string): string => `fastForward waits in real time, since ${cause}.`;

/** The real time that a wait takes before it may fail. What it waits for may come from the test, or another program. */
function realLengthOf({ goal, request }: Wait, allowedMs: number): number {
  if (goal.isOptional) return 0;
  const isComparison = goal === GOALS.settled && request.patienceMs !== undefined;
  return isComparison ? allowedMs * GOLDEN_SHARE : allowedMs;
}

class SkippingWatch extends RealTimeWatch {
  readonly #onEnd: () => void;

  constructor(wait: Wait, probe: TracedProbe, clock: SkippingClock, waiter: Waiter, onEnd: () => void) {
    super(wait, probe, clock.for(waiter));
    this.#onEnd = onEnd;
  }

  release(): void {
    this.#onEnd();
  }
}

class WaitInProgress implements Waiter {
  isEager: boolean = true;
  readonly #clock: SkippingClock;
  readonly #deadline: number;
  readonly #realDeadline: number;
  readonly #unskippedMs: number;
  #heldUntil: number = 0;

  constructor(wait: Wait, clock: SkippingClock) {
    const allowedMs = Math.min(wait.timeoutMs, wait.subject.session.testTimeLeftMs);
    const realLengthMs = realLengthOf(wait, allowedMs);
    this.#clock = clock;
    this.#deadline = clock.now() + allowedMs;
    this.#realDeadline = now() + realLengthMs;
    this.#unskippedMs = Math.min(realLengthMs / 2, allowedMs * (1 - SKIPPED_SHARE));
  }

  get limit(): number {
    return this.#deadline - Math.min(Math.max(this.#realDeadline - now(), 0), this.#unskippedMs);
  }

  /** Holds time so that the two deadlines come together. */
  holdMs(): number {
    const leftMs = this.#deadline - this.#clock.now();
    const spareMs = this.#realDeadline - now() - leftMs;
    if (spareMs <= 0 || now() < this.#heldUntil) return 0;
    const runMs = Math.min(SLICE_MS / 2, leftMs);
    const holdMs = leftMs <= 2 * SLICE_MS ? spareMs : Math.min((spareMs * 2 * SLICE_MS) / leftMs, spareMs);
    this.#heldUntil = now() + holdMs + runMs;
    return holdMs;
  }
}

export class FastForwardPace extends ProbedPace {
  readonly #program: TracedProgram;
  readonly #probe: TracedProbe;
  readonly #clock: SkippingClock;
  readonly #waits = new Set<WaitInProgress>();

  constructor(session: PacedSession, program: TracedProgram, probe: TracedProbe, clock: SkippingClock) {
    super(session, probe);
    this.#program = program;
    this.#probe = probe;
    this.#clock = clock;
    clock.connect(session, probe);
  }

  override begin(wait: Wait): Watch {
    const waiter = new WaitInProgress(wait, this.#clock);
    this.#waits.add(waiter);
    this.#clock.waiters.add(waiter);
    return new SkippingWatch(wait, this.#probe, this.#clock, waiter, () => this.#end(waiter));
  }

  override async explain(): Promise<string | undefined> {
    const reason = await super.explain();
    const { refusal } = this.#program;
    if (reason === undefined || refusal) return reason && refusal && `${reason} ${inRealTime(refusal)}`;
    const report = await this.#probe.look();
    if (!report?.isAsleep) return reason.includes('timer') ? undefined : reason;
    const source = realWakeSourceIn(report);
    return source && `${source} ${inRealTime('that takes real time')}`;
  }

  /** The test goes on from here, so a wait that is left, such as the loser of a race, must not move time under it. */
  #end(waiter: WaitInProgress): void {
    this.#waits.delete(waiter);
    this.#clock.waiters.delete(waiter);
    for (const other of this.#waits) other.isEager = false;
    this.#program.resume();
  }
}
