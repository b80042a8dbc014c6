// A wait on a program with a virtual clock. Goldens depend on these rules, which docs/time.md specifies.
import type { Screen } from '../../screen/screen.js';
import type { Outcome, Progress } from '../../session/pace/goals.js';
import {
  LATE_PAINT_MS,
  type Sample,
  SHORTEST_GRACE_MS,
  type Timing,
  type Wait,
  type Watch,
} from '../../session/pace/pace.js';
import { holdsOfPast } from '../../session/waiting/plan.js';
import { required } from '../../support/collections.js';
import type { ClockDriver } from './clock-driver.js';
import type { ClockLead } from './clock-lead.js';
import type { Standing } from './program-clock.js';

const BEING_SENT_INPUT: Standing = { state: 'working', reason: 'is being sent input' };

export class VirtualWatch implements Watch {
  readonly #wait: Wait;
  readonly #driver: ClockDriver;
  readonly #lead: ClockLead;
  readonly #realWatch: Watch;
  #standing: Standing = BEING_SENT_INPUT;
  /** The wait does not search past this virtual time. It is set once all earlier calls have finished. */
  #searchEndMs: number | undefined;
  #hasShown: boolean = false;
  /** The virtual time at which the wait ends, once there is a match. */
  #settledAtMs: number | undefined;
  /** The real time at which the program began to wait for something outside itself. */
  #awaitingSince: number | undefined;

  /** `realWatch` knows whether something other than the clock can wake the program. */
  constructor(wait: Wait, driver: ClockDriver, lead: ClockLead, realWatch: Watch) {
    this.#wait = wait;
    this.#driver = driver;
    this.#lead = lead;
    this.#realWatch = realWatch;
    lead.followKey();
    lead.searchBorrowedTime((moment) => holdsOfPast(wait.request, wait.subject.readAt(moment)));
  }

  async sample(): Promise<Sample> {
    const { subject, request, goal } = this.#wait;
    const { session } = subject;
    if (request.patienceMs) await this.#realWatch.sample();
    const canAsk = !session.isOver && !subject.hasQueuedInput();
    const standing = canAsk ? await this.#driver.sample() : BEING_SENT_INPUT;
    this.#standing = subject.hasQueuedInput() ? BEING_SENT_INPUT : standing;
    this.#lead.followKey();
    // A program that is blocked on a stub's handler cannot report that itself.
    const isHeld = goal.isBrief && canAsk && session.backend.awaited !== undefined;
    const isAwaiting = isHeld || this.#standing.state === 'awaiting';
    this.#awaitingSince = isAwaiting ? (this.#awaitingSince ?? session.clock.now()) : undefined;
    // While a child or a request pauses the clock, the program may show something that is gone once it rests.
    const hasShown = goal.acceptsBlank === true || subject.hasShownAnything();
    const isSteady = (isAwaiting || this.#standing.state === 'resting') && hasShown;
    if (this.#standing.state === 'resting') this.#limitSearch(hasShown);
    return { isSteady, isOutOfTime: this.#driver.isOutOfTime };
  }

  observe(_screen: Screen, { match, holds }: Progress): void {
    const { goal, settleMs } = this.#wait;
    const { elapsedMs, nextReplyMs } = this.#driver;
    const isLost = goal.mustHoldAtEnd && !holds && elapsedMs >= (this.#settledAtMs ?? elapsedMs);
    if (!match || isLost) this.#settledAtMs = undefined;
    else this.#settledAtMs ??= elapsedMs + this.#lead.payBack(goal.isBrief ? 0 : settleMs);
    if (this.#settledAtMs === undefined || nextReplyMs === Infinity) return;
    this.#settledAtMs = Math.max(this.#settledAtMs, nextReplyMs + (goal.isBrief ? 0 : settleMs));
  }

  async hasSettled(): Promise<boolean> {
    if (this.#wait.goal.isBrief && this.#hasAwaitedForGrace) return true;
    const hasReachedEnd = this.#driver.elapsedMs >= (this.#settledAtMs ?? Infinity);
    return this.#standing.state === 'resting' && hasReachedEnd && this.#nextAnswerTimerMs === undefined;
  }

  async hasLasted(): Promise<boolean> {
    return this.#hasShown && this.#isClockSpent;
  }

  async hasSleptFor(ms: number): Promise<boolean> {
    return this.#isClockSpent && this.#realWatch.hasSleptFor(ms);
  }

  async pause(): Promise<void> {
    const driver = this.#driver;
    const answerTimerMs = this.#nextAnswerTimerMs;
    if (this.#standing.state !== 'resting') return driver.pause();
    if (this.#settledAtMs !== undefined && driver.elapsedMs < this.#settledAtMs) {
      driver.step(this.#settledAtMs);
    } else if (this.#settledAtMs !== undefined && answerTimerMs !== undefined) {
      this.#lead.borrow(answerTimerMs - driver.elapsedMs);
      driver.step(answerTimerMs);
    } else if (this.#isTimerInReach) {
      this.#lead.clear();
      driver.step(required(this.#searchEndMs));
    } else {
      // No timer can help, but a response or a signal from outside still may.
      await driver.pause();
    }
  }

  finish(ended: Outcome['ended']): Timing {
    if (ended === 'timeout') this.#driver.assertNoEndlessChain();
    const isBounded = this.#wait.goal.looksOneWindow === true && this.#isClockSpent;
    return {
      didNotWaitItOut: ended === 'refuted' || (ended !== 'met' && isBounded),
      stillSince: this.#wait.subject.session.lastOutputAt,
      allowedMs: this.#wait.timeoutMs,
      wasCutShort: this.#driver.isTestOutOfTime,
      blinkPhases: [],
      moving: [],
      whyUnsettled: () => ['The program did not come to rest.'],
    };
  }

  /** Sets the end of the search. A settle window starts at the first paint, which may take the whole timeout. */
  #limitSearch(hasShown: boolean): void {
    const { elapsedMs } = this.#driver;
    this.#searchEndMs ??= elapsedMs + this.#reachMs;
    if (this.#hasShown || !hasShown) return;
    this.#hasShown = true;
    const { goal, settleMs, subject } = this.#wait;
    if (!goal.looksOneWindow || subject.session.input.hasSetClock) return;
    this.#searchEndMs = Math.min(this.#searchEndMs, elapsedMs + settleMs);
  }

  /** Whether no timer is left that the wait may run. */
  get #isClockSpent(): boolean {
    return this.#standing.state === 'resting' && this.#settledAtMs === undefined && !this.#isTimerInReach;
  }

  get #reachMs(): number {
    const { subject, request, settleMs, timeoutMs } = this.#wait;
    const keepsTime = request.isAssertion && subject.session.input.hasSetClock;
    return keepsTime ? Math.min(settleMs + this.#lead.leadAtKeyMs, timeoutMs) : timeoutMs;
  }

  get #nextTimerMs(): number {
    return this.#standing.state === 'resting' ? this.#standing.nextTimerMs : Infinity;
  }

  get #isTimerInReach(): boolean {
    return this.#nextTimerMs <= (this.#searchEndMs ?? 0);
  }

  /**
   * When the next timer is due, if it is part of the response to the last key. A test that has moved the clock must run
   * such timers itself.
   */
  get #nextAnswerTimerMs(): number | undefined {
    const { subject, goal, settleMs } = this.#wait;
    if (subject.session.input.hasSetClock) return undefined;
    const lastMs = this.#lead.keySentAtMs + (goal.looksOneWindow ? settleMs : Math.min(LATE_PAINT_MS, settleMs));
    return this.#nextTimerMs <= lastMs ? this.#nextTimerMs : undefined;
  }

  /** Whether the program has waited for the whole grace period. A test may delay a response to check the screen. */
  get #hasAwaitedForGrace(): boolean {
    const { clock } = this.#wait.subject.session;
    return clock.now() - (this.#awaitingSince ?? Infinity) >= SHORTEST_GRACE_MS;
  }
}
