// Moves the virtual clock of a program, but only while the program is idle ("resting").
import type { Session } from '../../session/session.js';
import { pauseUntilEvent } from '../../session/pace/pause.js';
import { errorWithScreen } from '../../session/waiting/describe-session.js';
import type { ProgramClock, Standing } from './program-clock.js';

/** More timers than this at one virtual instant count as an endless chain. */
const MOST_TIMERS_AT_ONCE = 10_000;
/** If the real timeout expires first, this many timers at one instant are enough to report an endless chain. */
const SUSPECT_TIMERS_AT_ONCE = 50;
const LONGEST_SAMPLE_GAP_MS = 20;

/** Drives the clock for one call. The real timeout restarts whenever the clock moves. */
export class ClockDriver {
  readonly #session: Session;
  readonly #clock: ProgramClock;
  readonly #answerMs: number;
  readonly #realTimeoutMs: number;
  readonly #testDeadline: number;
  #movedAt: number;
  #stepsAtSample: number = 0;
  #timersAtOnce: number = 0;
  #pauseCount: number = 0;

  constructor(session: Session, clock: ProgramClock, answerMs: number, realTimeoutMs: number) {
    this.#session = session;
    this.#clock = clock;
    this.#answerMs = answerMs;
    this.#realTimeoutMs = realTimeoutMs;
    this.#movedAt = session.clock.now();
    this.#testDeadline = this.#movedAt + session.testTimeLeftMs;
  }

  get elapsedMs(): number {
    return this.#clock.elapsedMs;
  }

  /** When the next reply arrives over a slow link, or Infinity. */
  get nextReplyMs(): number {
    return this.elapsedMs + this.#session.link.dueInMs;
  }

  get isOutOfTime(): boolean {
    return this.#session.clock.now() >= Math.min(this.#movedAt + this.#realTimeoutMs, this.#testDeadline);
  }

  get isTestOutOfTime(): boolean {
    return this.#session.clock.now() >= this.#testDeadline;
  }

  /** Returns the program's state. Timers with no delay count as work, and run first. */
  async sample(): Promise<Standing> {
    this.#stepsAtSample = this.#clock.stepCount;
    const standing = await this.#clock.sample(this.#answerMs);
    const { awaited } = this.#session.backend;
    if (awaited && standing.state === 'resting') return { state: 'awaiting', reason: awaited };
    if (standing.state !== 'resting') return standing;
    if (this.#session.link.deliverDue()) return { state: 'working', reason: 'has just been sent a reply' };
    if (standing.nextTimerMs > this.elapsedMs) {
      return { state: 'resting', nextTimerMs: Math.min(standing.nextTimerMs, this.nextReplyMs) };
    }
    this.#timersAtOnce++;
    if (this.#timersAtOnce > MOST_TIMERS_AT_ONCE) this.assertNoEndlessChain();
    this.step(this.elapsedMs);
    return { state: 'working', reason: 'runs a timer' };
  }

  /** Runs the next timer, or moves to `limitMs`, unless another call has moved the clock since the last sample. */
  step(limitMs: number): void {
    if (this.#stepsAtSample !== this.#clock.stepCount) return;
    const before = this.elapsedMs;
    this.#clock.step(Math.min(limitMs, this.nextReplyMs));
    this.#pauseCount = 0;
    if (this.elapsedMs === before) return;
    this.#movedAt = this.#session.clock.now();
    this.#timersAtOnce = 0;
  }

  /** Lets real time pass before the next sample. */
  async pause(): Promise<void> {
    const gapMs = Math.min(Math.floor(this.#pauseCount / 4), LONGEST_SAMPLE_GAP_MS);
    this.#pauseCount++;
    await pauseUntilEvent(this.#session, this.#session.eventCount, gapMs);
  }

  /** Throws if timers with no delay seem to keep the clock from moving. Call it before reporting a timeout. */
  assertNoEndlessChain(): void {
    if (this.#timersAtOnce < SUSPECT_TIMERS_AT_ONCE) return;
    throw errorWithScreen(this.#session, 'WAIT_TIMEOUT', [
      `The virtual clock cannot move: the program has run ${this.#timersAtOnce} timers with no delay, and sets more.`,
      'Look for a setTimeout(…, 0) that sets itself again. Give it a delay, or test this program without clock.',
    ]);
  }
}
