// Moves the virtual clock of a program, and only ever while the program rests.
import type { ProgramClock, Standing } from '../../program/program-clock.js';
import { currentScope } from '../scope.js';
import type { Session } from '../session.js';
import { isDebugging } from '../../support/debugging.js';
import { required } from '../../support/required.js';
import { DEFAULT_SETTLE_MS, DEFAULT_TIMEOUT_MS } from './defaults.js';
import { errorWithScreen } from './describe-session.js';
import { pauseUntilEvent } from './pause.js';

/** So many timers at one instant are taken for a chain that never ends. */
const MOST_TIMERS_AT_ONCE = 10_000;
/** When real time runs out first, this many are enough to blame them. */
const SUSPECT_TIMERS_AT_ONCE = 50;
const LONGEST_LOOK_GAP_MS = 20;

/** One call's hold on the clock. Its real time runs out only while the clock stands still. */
export class ClockDriver {
  readonly #session: Session;
  readonly #clock: ProgramClock;
  readonly #answerMs: number;
  readonly #realTimeoutMs: number;
  readonly #testDeadline: number;
  #movedAt: number;
  #stepsAtLook: number = 0;
  #timersAtOnce: number = 0;
  #pauseCount: number = 0;

  constructor(session: Session, answerMs: number, realTimeoutMs: number) {
    this.#session = session;
    this.#clock = required(session.backend.programClock);
    this.#answerMs = answerMs;
    this.#realTimeoutMs = realTimeoutMs;
    this.#movedAt = session.clock.now();
    this.#testDeadline = this.#movedAt + (currentScope()?.timeLeftMs ?? Infinity);
  }

  get elapsedMs(): number {
    return this.#clock.elapsedMs;
  }

  get isOutOfTime(): boolean {
    return this.#session.clock.now() >= Math.min(this.#movedAt + this.#realTimeoutMs, this.#testDeadline);
  }

  get isTestOutOfTime(): boolean {
    return this.#session.clock.now() >= this.#testDeadline;
  }

  /** How the program stands. Timers with no delay are part of its work, and run first. */
  async look(): Promise<Standing> {
    this.#stepsAtLook = this.#clock.stepCount;
    const standing = await this.#clock.look(this.#answerMs);
    if (standing.state !== 'resting' || standing.nextTimerMs > this.elapsedMs) return standing;
    this.#timersAtOnce++;
    if (this.#timersAtOnce > MOST_TIMERS_AT_ONCE) this.assertNoEndlessChain();
    this.step(this.elapsedMs);
    return { state: 'working', reason: 'runs a timer' };
  }

  /** Runs the next timer, or moves to `limitMs`, unless another call has moved the clock since the last look. */
  step(limitMs: number): void {
    if (this.#stepsAtLook !== this.#clock.stepCount) return;
    const before = this.elapsedMs;
    this.#clock.step(limitMs);
    this.#pauseCount = 0;
    if (this.elapsedMs === before) return;
    this.#movedAt = this.#session.clock.now();
    this.#timersAtOnce = 0;
  }

  /** Lets real time pass before the next look. */
  async pause(): Promise<void> {
    const gapMs = Math.min(Math.floor(this.#pauseCount / 4), LONGEST_LOOK_GAP_MS);
    this.#pauseCount++;
    await pauseUntilEvent(this.#session, this.#session.eventCount, gapMs);
  }

  /** For a call that is about to give up. */
  assertNoEndlessChain(): void {
    if (this.#timersAtOnce < SUSPECT_TIMERS_AT_ONCE) return;
    throw errorWithScreen(this.#session, 'WAIT_TIMEOUT', [
      `The virtual clock cannot move: the program has run ${this.#timersAtOnce} timers with no delay, and sets more.`,
      'Look for a setTimeout(…, 0) that sets itself again. Give it a delay, or test this program without clock.',
    ]);
  }
}

function driverFor(session: Session, realTimeoutMs?: number): ClockDriver {
  const { settle = DEFAULT_SETTLE_MS, timeout = DEFAULT_TIMEOUT_MS } = session.options;
  return new ClockDriver(session, settle, realTimeoutMs ?? (isDebugging() ? Infinity : timeout));
}

/** Moves the clock by `ms`, and waits until the program rests or has ended. */
export async function advanceClock(session: Session, ms: number): Promise<void> {
  const driver = driverFor(session);
  const endMs = driver.elapsedMs + ms;
  while (!session.isOver) {
    const { state } = await driver.look();
    if (state === 'resting' && driver.elapsedMs >= endMs) return;
    if (driver.isOutOfTime) {
      driver.assertNoEndlessChain();
      const missingMs = endMs - driver.elapsedMs;
      throw errorWithScreen(
        session,
        'WAIT_TIMEOUT',
        `Timed out while moving the clock by ${ms} ms, with ${missingMs} to go.`,
      );
    }
    if (state === 'resting') driver.step(endMs);
    else await driver.pause();
  }
}

/** Lets the program finish its work without moving the clock, and tells whether it did so in time. */
export async function finishWork(session: Session, realTimeoutMs: number): Promise<boolean> {
  const driver = driverFor(session, realTimeoutMs);
  while (!session.isOver && (await driver.look()).state === 'working') {
    if (driver.isOutOfTime) return false;
    await driver.pause();
  }
  return true;
}
