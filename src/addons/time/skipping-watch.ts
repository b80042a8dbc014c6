// A wait with `fastForward`. Its timeout counts in the program's time, but what it waits for may come from the test. So
// it fails only once the timeout has also passed in real time: it skips most of the timeout, and stretches the rest.
import type { Screen } from '../../screen/screen.js';
import type { Progress } from '../../session/pace/goals.js';
import type { Wait } from '../../session/pace/pace.js';
import { RealTimeWatch } from '../../session/pace/real-time-watch.js';
import { LONGEST_TIMER_MS, now } from '../../support/clock.js';
import type { SkippingClock, Waiter } from './skipping-clock.js';
import type { TracedProbe } from './traced-probe.js';

/** The share of a timeout that is stretched. */
const STRETCHED_SHARE = 0.2;
/** The comparison with a golden needs to last only this share of its timeout in real time. */
const GOLDEN_SHARE = 0.06;
/** Stretched time runs and stands still by turns, so that the program soon gets to paint what comes from outside. */
const RUN_MS = 10;

class Deadlines implements Waiter {
  isEager: boolean = true;
  readonly timeoutMs: number;
  readonly #clock: SkippingClock;
  readonly #deadline: number;
  readonly #realStart: number = now();
  readonly #testTimeLeftMs: number;
  /** The share of the timeout that the wait must last in real time. */
  share: number = 1;
  #nextHoldAt: number = 0;

  constructor({ subject, timeoutMs }: Wait, clock: SkippingClock) {
    this.timeoutMs = Math.min(timeoutMs, LONGEST_TIMER_MS);
    this.#clock = clock;
    this.#deadline = clock.now() + this.timeoutMs;
    this.#testTimeLeftMs = subject.session.testTimeLeftMs;
  }

  get #realLengthMs(): number {
    return Math.min(this.timeoutMs * this.share, this.#testTimeLeftMs);
  }

  get realLeftMs(): number {
    return Math.max(this.#realStart + this.#realLengthMs - now(), 0);
  }

  /** One sleep that takes most of the timeout is what the wait is for, so that is skipped whole. */
  limitFor(timerDue: number): number {
    const isOneSleep = timerDue < this.#deadline && timerDue - this.#clock.now() > this.timeoutMs / 2;
    return this.#deadline - (isOneSleep ? 0 : Math.min(this.realLeftMs, this.#realLengthMs * STRETCHED_SHARE));
  }

  isInReach(timerDue: number): boolean {
    return timerDue <= this.#deadline || this.realLeftMs === 0;
  }

  /** Each hold makes up for several runs, so that the program's deadline never comes first. */
  claimHoldMs(): number {
    const leftMs = this.#deadline - this.#clock.now();
    const spareMs = this.realLeftMs - leftMs;
    if (spareMs <= 0 || leftMs <= 0 || now() < this.#nextHoldAt) return 0;
    const holdMs = spareMs * Math.min((4 * RUN_MS) / leftMs, 1);
    this.#nextHoldAt = now() + holdMs + RUN_MS;
    return holdMs;
  }
}

export class SkippingWatch extends RealTimeWatch {
  readonly #wait: Wait;
  readonly #clock: SkippingClock;
  readonly #deadlines: Deadlines;
  #isAlone: Promise<boolean> | undefined;
  #mayEndEarly: boolean = false;
  #isBoundToEnd: boolean = false;

  constructor(wait: Wait, probe: TracedProbe, clock: SkippingClock) {
    const deadlines = new Deadlines(wait, clock);
    super(wait, probe, clock.begin(deadlines));
    this.#wait = wait;
    this.#clock = clock;
    this.#deadlines = deadlines;
  }

  override observe(screen: Screen, progress: Progress): void {
    super.observe(screen, progress);
    const { isOptional, settling } = this.#wait.goal;
    this.#isBoundToEnd = isOptional === true || (progress.holds && settling === 'with grace');
    this.#mayEndEarly = this.#wait.request.mayEndEarly?.(screen) ?? false;
  }

  override async pause(): Promise<void> {
    const deadlines = this.#deadlines;
    // Another terminal of the test that has a timer may yet do what the golden waits for.
    if (this.#mayEndEarly) this.#isAlone ??= this.#wait.subject.session.othersSleepFor(deadlines.timeoutMs);
    const share = this.#mayEndEarly && (await this.#isAlone) ? GOLDEN_SHARE : 1;
    deadlines.share = this.#isBoundToEnd ? 0 : share;
    await super.pause();
  }

  release(): void {
    this.#clock.end(this.#deadlines);
  }
}
