import { ESCAPE, ESCAPE_HOLD_MS, type Pace, type Stall, type Wait, type Watch } from '../../session/pace/pace.js';
import { longestInputWaitMs } from '../../session/pace/probed.js';
import type { ProgramTime } from '../../session/pace/program-time.js';
import type { Session } from '../../session/session.js';
import { DEFAULT_TIMEOUT_MS } from '../../session/state/options.js';
import { errorWithScreen } from '../../session/waiting/describe-session.js';
import { isDebugging } from '../../support/debugging.js';
import { ClockDriver } from './clock-driver.js';
import { ClockLead } from './clock-lead.js';
import type { ProgramClock } from './program-clock.js';
import { VirtualWatch } from './virtual-watch.js';

const LONGEST_ANSWER_MS = 250;
const FREE_STEP_MS = 20;
/** Fewer timers than this are not what makes a move of the clock slow. */
const MANY_WAKES = 100;

const explainWakes = (count: number): string =>
  `The program has woken for ${count} timers so far, and each takes real time. Raise the test's timeout, or advance less.`;

/** The pace of a program with a virtual clock, which moves only while the program rests. `realPace` tracks input. */
export class VirtualTimePace implements Pace, ProgramTime {
  readonly time: ProgramTime = this;
  readonly standsStill: boolean = true;
  readonly unseenTimerMs: number = 0;
  readonly #session: Session;
  readonly #clock: ProgramClock;
  readonly #realPace: Pace;
  readonly #lead: ClockLead;
  #isAlwaysBusy: boolean = false;
  /** The clock's step count when the last call stopped waiting for a program that was still at work. */
  #unansweredAtStep: number | undefined;

  constructor(session: Session, clock: ProgramClock, realPace: Pace) {
    this.#session = session;
    this.#clock = clock;
    this.#realPace = realPace;
    this.#lead = new ClockLead(session, clock);
  }

  /** Lets the program finish its work first, so that a key finds it in the same state on every run. */
  async beforeInput(): Promise<void> {
    const hasFinished = await this.#finishWork(this.#isAlwaysBusy ? 0 : longestInputWaitMs(this.#session));
    this.#isAlwaysBusy = !hasFinished;
    if (this.#unansweredAtStep === this.#clock.stepCount) await this.#borrowForNoDelay();
    this.#unansweredAtStep = undefined;
    await this.#clock.beforeInput?.();
  }

  async afterInput(data: string | Uint8Array | undefined): Promise<void> {
    await this.#realPace.afterInput(data);
    if (data !== ESCAPE || this.#isAlwaysBusy) return;
    const session = this.#session;
    const { lastKey, clock } = session;
    // Only screens shown while the program rests count, and their duration is measured in virtual time.
    lastKey.stopWatching(clock.now());
    await this.advance(ESCAPE_HOLD_MS, () => lastKey.noteRead({ ...session.moment(), at: this.#clock.elapsedMs }));
    lastKey.stopWatching(this.#clock.elapsedMs);
  }

  /** Timers with no delay are part of the program's response, and may themselves call a stub. */
  async untilAnswered(): Promise<void> {
    await this.#realPace.untilAnswered();
    const { stepCount } = this.#clock;
    const hasAnswered = await this.#finishWork(this.#isAlwaysBusy ? 0 : LONGEST_ANSWER_MS);
    if (!hasAnswered) this.#unansweredAtStep = this.#clock.stepCount;
    await this.#borrowForNoDelay();
    if (this.#clock.stepCount !== stepCount) await this.#realPace.untilAnswered();
  }

  begin(wait: Wait): Watch {
    const driver = new ClockDriver(
      this.#session,
      this.#clock,
      wait.settleMs,
      wait.isLifted ? Infinity : wait.timeoutMs,
    );
    return new VirtualWatch(wait, driver, this.#lead, this.#realPace.begin(wait));
  }

  sleepsFor(ms: number): Promise<boolean> {
    return this.#realPace.sleepsFor(ms);
  }

  nextTimeoutMs(): Promise<number> {
    return this.#realPace.nextTimeoutMs();
  }

  explain(): Promise<string | undefined> {
    return this.#realPace.explain();
  }

  findStall(patienceMs: number): Promise<Stall | undefined> {
    return this.#realPace.findStall(patienceMs);
  }

  describe(): string[] {
    return [...this.#describeTime(), ...(this.#clock.notes ?? [])];
  }

  #describeTime(): string[] {
    const { elapsedMs, standing } = this.#clock;
    const time = `Virtual time: ${new Date(this.now()).toISOString()}, ${elapsedMs} ms after the start`;
    if (this.#session.isOver) return [time];
    const hindrance = standing.state === 'resting' ? [] : [`The clock waits, since the program ${standing.reason}.`];
    return [time, ...hindrance, ...this.#describeWaitsBesideAdvance(), ...this.#adviseAdvancing()];
  }

  /** A test of a duration may have gone too far, since waits move the clock too. */
  #describeWaitsBesideAdvance(): string[] {
    const { advancedMs } = this.#session.input;
    const movedMs = this.#clock.elapsedMs - this.#lead.keySentAtMs;
    if (advancedMs === undefined || movedMs <= advancedMs) return [];
    const shares = `${advancedMs} by clock.advance, and ${movedMs - advancedMs} by waits`;
    return [`Since the last input, the clock has moved by ${movedMs} ms: ${shares}.`];
  }

  #adviseAdvancing(): string[] {
    const { elapsedMs, nextTimerAtRestMs } = this.#clock;
    if (!this.#session.input.hasSetClock || nextTimerAtRestMs === Infinity) return [];
    const remedy = `If the program is meant to take longer, advance further. Its next timer is due in ${nextTimerAtRestMs - elapsedMs} ms.`;
    return [`After clock.advance, a matcher looks no further ahead than settle. ${remedy}`];
  }

  /** What `Date.now()` returns in the program. */
  now(): number {
    return this.#clock.startTime + this.#clock.elapsedMs;
  }

  async advance(ms: number, onRest?: () => void): Promise<void> {
    const session = this.#session;
    const driver = this.#driverFor(isDebugging() ? Infinity : session.timeoutMs);
    this.#lead.followKey();
    const endMs = driver.elapsedMs + this.#lead.payBack(ms);
    const stepsBefore = this.#clock.stepCount;
    while (!session.isOver) {
      const { state } = await driver.sample();
      if (state === 'resting') onRest?.();
      if (state === 'resting' && driver.elapsedMs >= endMs) return;
      if (driver.isOutOfTime) {
        driver.assertNoEndlessChain();
        const failure = `Timed out while moving the clock by ${ms} ms, with ${endMs - driver.elapsedMs} to go.`;
        const wakeCount = this.#clock.stepCount - stepsBefore;
        const cause = driver.isTestOutOfTime && wakeCount >= MANY_WAKES ? [explainWakes(wakeCount)] : [];
        throw errorWithScreen(session, 'WAIT_TIMEOUT', [failure, ...cause]);
      }
      if (state === 'resting') driver.step(endMs);
      else await driver.pause();
    }
  }

  /**
   * Rests without running timers. Returns false, so that timers do run, only if the terminal is about to close and the
   * test has not set its clock.
   */
  async restInPlace(isClosing: boolean): Promise<boolean> {
    if (isClosing && !this.#session.input.hasSetClock) return false;
    await this.#finishWork(DEFAULT_TIMEOUT_MS);
    return true;
  }

  runFreely(): void {
    const run = async (): Promise<void> => {
      while (!this.#session.isOver) {
        await this.advance(FREE_STEP_MS);
        await this.#session.clock.sleep(FREE_STEP_MS);
      }
    };
    run().catch(() => {});
  }

  async #borrowForNoDelay(): Promise<void> {
    const { standing, elapsedMs, noDelayMs } = this.#clock;
    if (!noDelayMs || this.#session.isOver) return;
    if (standing.state !== 'resting' || standing.nextTimerMs > elapsedMs + noDelayMs) return;
    this.#lead.followKey();
    this.#lead.borrow(standing.nextTimerMs - elapsedMs);
    this.#clock.step(standing.nextTimerMs);
    await this.#finishWork(LONGEST_ANSWER_MS);
  }

  /** Lets the program finish its work without moving the clock. Returns whether it finished in time. */
  async #finishWork(realTimeoutMs: number): Promise<boolean> {
    const driver = this.#driverFor(realTimeoutMs);
    while (!this.#session.isOver && (await driver.sample()).state === 'working') {
      if (driver.isOutOfTime) return false;
      await driver.pause();
    }
    return true;
  }

  #driverFor(realTimeoutMs: number): ClockDriver {
    return new ClockDriver(this.#session, this.#clock, this.#session.settleMs, realTimeoutMs);
  }
}
