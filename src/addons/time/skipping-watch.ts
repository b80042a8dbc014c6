// A wait with `fastForward`. Its timeout counts in the program's time, but what it waits for may come from the test. So
// it fails only once the timeout has also passed in real time: it skips most of the timeout, and stretches the rest.
import type { Screen } from '../../screen/screen.js';
import type { Progress } from '../../session/pace/goals.js';
import type { Wait } from '../../session/pace/pace.js';
import { RealTimeWatch } from '../../session/pace/real-time-watch.js';
import { now } from '../../support/clock.js';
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
  readonly allowedMs: number;
  realLengthMs: number;
  readonly #clock: SkippingClock;
  readonly #deadline: number;
  readonly #realStart: number = now();
  #nextHoldAt: number = 0;

  constructor({ goal, subject, timeoutMs }: Wait, clock: SkippingClock) {
    this.allowedMs = Math.min(timeoutMs, subject.session.testTimeLeftMs);
    this.realLengthMs = goal.isOptional ? 0 : this.allowedMs;
    this.#clock = clock;
    this.#deadline = clock.now() + this.allowedMs;
  }

  get realLeftMs(): number {
    return Math.max(this.#realStart + this.realLengthMs - now(), 0);
  }

  get limit(): number {
    return this.#deadline - Math.min(this.realLeftMs, this.realLengthMs * STRETCHED_SHARE);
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

  constructor(wait: Wait, probe: TracedProbe, clock: SkippingClock) {
    const deadlines = new Deadlines(wait, clock);
    super(wait, probe, clock.begin(deadlines));
    this.#wait = wait;
    this.#clock = clock;
    this.#deadlines = deadlines;
  }

  override observe(screen: Screen, progress: Progress): void {
    super.observe(screen, progress);
    this.#mayEndEarly = this.#wait.request.mayEndEarly?.(screen) ?? false;
  }

  override async pause(): Promise<void> {
    const deadlines = this.#deadlines;
    if (this.#mayEndEarly) {
      // Another terminal of the test that has a timer may yet do what the golden waits for.
      this.#isAlone ??= this.#wait.subject.session.othersSleepFor(deadlines.allowedMs);
      if (await this.#isAlone) deadlines.realLengthMs = deadlines.allowedMs * GOLDEN_SHARE;
    }
    await super.pause();
  }

  release(): void {
    this.#clock.end(this.#deadlines);
  }
}
