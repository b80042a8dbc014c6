// A wait on a program with a virtual clock. Goldens depend on these rules, which docs/node.md specifies.
import type { Standing } from '../../program/program-clock.js';
import type { Screen } from '../../screen/screen.js';
import type { Outcome } from '../waiting/goal.js';
import type { Progress } from '../waiting/progress.js';
import type { ClockDriver } from './clock-driver.js';
import type { Sample, Wait, Watch } from './pace.js';

const BEING_SENT_INPUT: Standing = { state: 'working', reason: 'is being sent input' };

export class VirtualWatch implements Watch {
  readonly #wait: Wait;
  readonly #driver: ClockDriver;
  readonly #realWatch: Watch;
  #standing: Standing = BEING_SENT_INPUT;
  /** The virtual time beyond which it does not search. It counts from when all earlier calls have had their turn. */
  #searchEndMs: number | undefined;
  /** With a match, the virtual time at which the wait ends. */
  #settledAtMs: number | undefined;

  /** `realWatch` knows whether something other than the clock can wake the program. */
  constructor(wait: Wait, driver: ClockDriver, realWatch: Watch) {
    this.#wait = wait;
    this.#driver = driver;
    this.#realWatch = realWatch;
  }

  async sample(): Promise<Sample> {
    const { subject, request } = this.#wait;
    if (request.failFast) await this.#realWatch.sample();
    const canAsk = !subject.session.isOver && !subject.hasQueuedInput();
    const standing = canAsk ? await this.#driver.sample() : BEING_SENT_INPUT;
    this.#standing = subject.hasQueuedInput() ? BEING_SENT_INPUT : standing;
    if (this.#standing.state === 'resting') this.#searchEndMs ??= this.#driver.elapsedMs + this.#reachMs;
    // While a child or an answer holds the clock, the program may show something that is gone by the time it rests.
    const isSteady = this.#standing.state !== 'working' && subject.hasShownAnything();
    return { isSteady, isOutOfTime: this.#driver.isOutOfTime };
  }

  observe(_screen: Screen, { match }: Progress): void {
    if (match) this.#settledAtMs ??= this.#driver.elapsedMs + this.#wait.settleMs;
    else this.#settledAtMs = undefined;
  }

  async hasSettled(): Promise<boolean> {
    return this.#standing.state === 'resting' && this.#driver.elapsedMs >= (this.#settledAtMs ?? Infinity);
  }

  async isAsleep(): Promise<boolean> {
    return this.#standing.state === 'resting' && this.#nextStopMs === undefined && this.#realWatch.isAsleep();
  }

  async pause(): Promise<void> {
    const stopMs = this.#nextStopMs;
    // Where no timer can help, an answer or a signal from outside still may.
    if (stopMs === undefined) await this.#driver.pause();
    else this.#driver.step(stopMs);
  }

  finish(ended: Outcome['ended']): ReturnType<Watch['finish']> {
    if (ended === 'timeout') this.#driver.assertNoEndlessChain();
    return {
      allowedMs: this.#wait.timeoutMs,
      wasCutShort: this.#driver.isTestOutOfTime,
      moving: [],
      whyUnsettled: () => ['The program did not come to rest.'],
    };
  }

  get #reachMs(): number {
    const { subject, request, settleMs, timeoutMs } = this.#wait;
    const keepsTime = request.isAssertion && subject.session.input.hasSetClock;
    return keepsTime ? Math.min(settleMs, timeoutMs) : timeoutMs;
  }

  /** The time towards which the clock may move now, if it may. */
  get #nextStopMs(): number | undefined {
    if (this.#standing.state !== 'resting') return undefined;
    const isTimerInReach = this.#standing.nextTimerMs <= (this.#searchEndMs ?? 0);
    return this.#settledAtMs ?? (isTimerInReach ? this.#searchEndMs : undefined);
  }
}
