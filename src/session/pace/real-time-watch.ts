// A wait in real time. docs/waiting.md gives its rules.
import type { ActivityProbe } from '../../process/activity-probe.js';
import type { Content } from '../../screen/cells/content.js';
import type { Screen } from '../../screen/screen.js';
import { type Clock, LONGEST_TIMER_MS, resolvesWithin } from '../../support/clock.js';
import type { Outcome, Progress } from './goals.js';
import { explainMoving } from './moving-cells.js';
import { type Sample, SHORTEST_GRACE_MS, type Timing, type Wait, type Watch } from './pace.js';
import type { PacedSession } from './paced-session.js';
import { pauseUntilEvent } from './pause.js';
import { QuietTimer } from './quiet-timer.js';
import { ViewLog } from './view-log.js';

/** These states are polled: no event fires when the last queued call ends, or when a program goes to sleep. */
const QUEUE_POLL_MS = 5;
const LONGEST_SLEEP_POLL_MS = 50;
/** In this last part of a wait, even a spinner has no timer due before the end, and failing fast gains little. */
const LAST_PART = 0.2;
/** If reading a transcript takes longer than this, the wait pauses for a multiple of that time, in slices. */
const CHEAP_READING_MS = 1;
const PAUSE_FACTOR = 3;
const PAUSE_SLICES = 6;

export class RealTimeWatch implements Watch {
  readonly #wait: Wait;
  readonly #session: PacedSession;
  readonly #probe: ActivityProbe | undefined;
  readonly #pauseClock: Clock;
  readonly #start: { readonly at: number; readonly leadMs: number; readonly testTimeLeftMs: number };
  readonly #views: ViewLog;
  /** Created only when needed, usually at the first match, so that a wait with no match need not sample the probe. */
  #timer: QuietTimer | undefined;
  #lastInputAt: number;
  /** The last change or input, on the session's clock and on the quiet timer. Any earlier output counts as a change. */
  #changedAt: number;
  #quietMsAtChange: number = 0;
  #quietMsAtGraceStart: number | undefined;
  /** When the subject could first have settled, on the quiet timer. */
  #quietMsAtStart: number | undefined;
  /** Since when the predicate has been true without a break, on the session's clock. */
  #holdsSince: number | undefined;
  #sleepChecks: number = 0;
  /** Set while every check so far has proven that the program sleeps. */
  #sleep: { readonly since: number; readonly eventCount: number } | undefined;
  /** The state of the current read of the subject. */
  #reading = { at: 0, tookMs: 0, eventCount: 0, nextInMs: Infinity };

  /** `pauseClock` shows the time of the session's clock. The wait pauses on it. */
  constructor(wait: Wait, probe: ActivityProbe | undefined, pauseClock: Clock = wait.subject.session.clock) {
    const { session } = wait.subject;
    this.#wait = wait;
    this.#session = session;
    this.#probe = probe;
    this.#pauseClock = pauseClock;
    this.#start = { at: session.clock.now(), leadMs: session.clock.leadMs, testTimeLeftMs: session.testTimeLeftMs };
    this.#views = new ViewLog(wait.request.view);
    this.#lastInputAt = session.input.lastInputAt;
    this.#changedAt = Math.max(session.lastOutputAt, this.#lastInputAt);
  }

  async sample(): Promise<Sample> {
    const { clock, eventCount } = this.#session;
    this.#reading = { at: clock.now(), tookMs: 0, eventCount, nextInMs: Infinity };
    if (this.#isOutOfTime) this.#session.flushOutput();
    return { isSteady: true, isOutOfTime: this.#isOutOfTime };
  }

  observe(screen: Screen, { match, holds, appearances }: Progress): void {
    const { goal } = this.#wait;
    if (goal.settling !== 'none') this.#noteChanges(screen);
    this.#holdsSince = holds ? (this.#holdsSince ?? this.#reading.at) : undefined;
    const keepsGrace = match !== undefined || (goal.keeps === 'grace' && appearances > 1);
    if (!keepsGrace) this.#quietMsAtGraceStart = undefined;
    this.#reading.tookMs = this.#session.clock.now() - this.#reading.at;
  }

  async hasSettled(progress: Progress): Promise<boolean> {
    if (this.#isOutOfTime) return this.#isGoodEnoughAtTimeout(progress);
    return (await this.#isAtRest()) || this.#hasGracePassed(progress);
  }

  async hasLasted(): Promise<boolean> {
    if (await this.#isAtRest()) return true;
    if (!this.#hasStarted || this.#session.backend.awaited) {
      this.#quietMsAtStart = undefined;
      return false;
    }
    this.#quietMsAtStart ??= this.#quietMs;
    return this.#hasReached(this.#quietMsAtStart + this.#graceMs);
  }

  async hasSleptFor(ms: number): Promise<boolean> {
    const session = this.#session;
    const timeLeftMs = this.#deadline - session.clock.now();
    if (!this.#probe || ms === Infinity || timeLeftMs < this.#allowedMs * LAST_PART) return false;
    this.#sleepChecks++;
    this.#readAgainIn(Math.min(Math.floor(this.#sleepChecks ** 2 / 8), LONGEST_SLEEP_POLL_MS));
    const isAsleep = await this.#sleepsFor(timeLeftMs);
    const { eventCount, clock } = session;
    if (!isAsleep || this.#sleep?.eventCount !== eventCount) this.#sleep = undefined;
    if (!isAsleep) return false;
    this.#sleep ??= { since: clock.now(), eventCount };
    return clock.now() - this.#sleep.since >= ms;
  }

  async pause(): Promise<void> {
    const { engine } = this.#session;
    const clock = this.#pauseClock;
    const { tookMs, eventCount } = this.#reading;
    if (this.#wait.subject.readAhead && tookMs > CHEAP_READING_MS) await this.#letOutputCome(tookMs);
    // An update that is never closed becomes visible when it times out, and no event fires for that.
    this.#readAgainIn(engine.paintingMsLeft || Infinity);
    this.#readAgainIn(this.#deadline - clock.now());
    await pauseUntilEvent(this.#session, eventCount, this.#reading.nextInMs, clock);
  }

  finish(ended: Outcome['ended']): Timing {
    const lateViews = ended === 'timeout' ? this.#views.since(this.#deadline - this.#allowedMs / 2) : [];
    const moving = lateViews.length > 1 ? lateViews : [];
    return {
      didNotWaitItOut: ended === 'refuted',
      stillSince: this.#changedAt,
      allowedMs: this.#allowedMs,
      wasCutShort: this.#allowedMs < this.#timeoutMs,
      blinkPhases: ended === 'timeout' ? this.#views.blinkPhases(this.#wait.settleMs) : [],
      moving,
      whyUnsettled: () => this.#whyUnsettled(moving),
    };
  }

  get #timeoutMs(): number {
    return this.#wait.isLifted ? LONGEST_TIMER_MS : this.#wait.timeoutMs;
  }

  /** Time that is skipped costs the test none of its own. */
  get #allowedMs(): number {
    const { leadMs, testTimeLeftMs } = this.#start;
    return Math.min(this.#timeoutMs, testTimeLeftMs + this.#session.clock.leadMs - leadMs);
  }

  get #deadline(): number {
    return this.#start.at + this.#allowedMs;
  }

  get #isOutOfTime(): boolean {
    return this.#reading.at >= this.#deadline;
  }

  /** The time so far in which the program was not busy. */
  get #quietMs(): number {
    return this.#timer?.elapsedMs ?? 0;
  }

  get #isInputToCome(): boolean {
    const { link, isOver } = this.#session;
    return this.#wait.subject.hasQueuedInput() || (link.isCarrying && !isOver);
  }

  get #hasStarted(): boolean {
    const { subject, goal } = this.#wait;
    return !this.#isInputToCome && (goal.acceptsBlank === true || subject.hasShownAnything());
  }

  get #canSettle(): boolean {
    return this.#hasStarted && this.#session.engine.paintingMsLeft === 0;
  }

  get #graceMs(): number {
    return Math.max(SHORTEST_GRACE_MS, this.#wait.settleMs * 3);
  }

  /** Without this pause, a pending wait would make long output take quadratic time. It ends early when that stops. */
  async #letOutputCome(readingMs: number): Promise<void> {
    const session = this.#session;
    const clock = this.#pauseClock;
    for (let slice = 0; slice < PAUSE_SLICES; slice++) {
      const { eventCount } = session;
      const sliceMs = Math.min((readingMs * PAUSE_FACTOR) / PAUSE_SLICES, this.#deadline - clock.now());
      const hasExited = await resolvesWithin(session.exited, sliceMs, clock);
      if (hasExited || session.eventCount === eventCount) return;
    }
  }

  /** Another terminal of the test may be about to write a file, or to send a signal. */
  async #sleepsFor(ms: number): Promise<boolean> {
    const session = this.#session;
    if ((await this.#probe?.sample(ms))?.state !== 'idle') return false;
    if (!(await session.othersSleepFor(ms))) return false;
    session.flushOutput();
    const isMoreToCome = session.input.pendingCalls > 0 || session.link.isCarrying || session.engine.paintingMsLeft > 0;
    return !isMoreToCome && session.eventCount === this.#reading.eventCount;
  }

  #isGoodEnoughAtTimeout({ appearances }: Progress): boolean {
    const { goal, settleMs } = this.#wait;
    const { clock, backend } = this.#session;
    const hasStoodStill = this.#canSettle && !backend.awaited && clock.now() - this.#changedAt >= settleMs;
    const isInGrace = this.#quietMsAtGraceStart !== undefined && this.#allowedMs >= SHORTEST_GRACE_MS;
    // Otherwise the result for text that blinks would depend on its phase at the timeout.
    const hasHeldSteadily = appearances === 1 && clock.now() - (this.#holdsSince ?? Infinity) >= settleMs;
    return goal.keeps === 'match' || hasStoodStill || (isInGrace && (goal.keeps === 'grace' || hasHeldSteadily));
  }

  /** Whether the quiet timer has reached `quietMs`. If not, schedules the next read for no later than that. */
  #hasReached(quietMs: number): boolean {
    return this.#quietMs >= quietMs || this.#readAgainIn(quietMs - this.#quietMs);
  }

  /** Schedules the next read. Returns `false`, so that a check that must be retried can return this call. */
  #readAgainIn(ms: number): false {
    this.#reading.nextInMs = Math.min(this.#reading.nextInMs, ms);
    return false;
  }

  /** Returns whether a screen change or an input has restarted the quiet window. */
  #noteChanges(screen: Screen): boolean {
    const { input, clock } = this.#session;
    const hasNewView = this.#views.add(screen, clock.now());
    if (!hasNewView && input.lastInputAt === this.#lastInputAt) return false;
    this.#lastInputAt = input.lastInputAt;
    this.#changedAt = clock.now();
    this.#timer?.noteChange();
    this.#quietMsAtChange = this.#quietMs;
    return true;
  }

  /** Whether the program is waiting for the test, as for a stub's handler. The quiet window restarts once that ends. */
  #isHeldByTest(): boolean {
    if (!this.#session.backend.awaited) return false;
    this.#changedAt = this.#session.clock.now();
    this.#timer ??= new QuietTimer(this.#session.clock, this.#probe);
    this.#timer.noteChange();
    this.#quietMsAtChange = this.#quietMs;
    return true;
  }

  async #isAtRest(): Promise<boolean> {
    const session = this.#session;
    const { subject, goal, settleMs } = this.#wait;
    if (session.engine.paintingMsLeft > 0) return this.#readAgainIn(session.engine.paintingMsLeft);
    if (!this.#hasStarted) return this.#readAgainIn(subject.hasQueuedInput() ? QUEUE_POLL_MS : Infinity);
    if (settleMs === 0) return true;
    if (this.#isHeldByTest()) return this.#readAgainIn(QUEUE_POLL_MS);

    this.#timer ??= new QuietTimer(session.clock, this.#probe, this.#changedAt);
    const eventsBefore = session.eventCount;
    const activity = await this.#timer.sample(goal.takesWholeWindow ? undefined : settleMs);
    const missingMs = settleMs - (this.#quietMs - this.#quietMsAtChange);
    const hasWindowPassed = missingMs <= 0;
    if (activity === 'busy' || (activity === 'unknown' && !hasWindowPassed)) {
      return this.#readAgainIn(this.#timer.gapBeforeNextSample(missingMs));
    }

    // What the program wrote before it slept may still be in the kernel, and may hold a query that wakes it.
    session.flushOutput();
    if (this.#noteChanges(subject.read()) || !this.#canSettle) return this.#readAgainIn(0);
    const isProofCurrent = session.eventCount === eventsBefore;
    return hasWindowPassed || isProofCurrent || this.#readAgainIn(0);
  }

  #hasGracePassed({ holds, appearances }: Progress): boolean {
    const { settling, keeps } = this.#wait.goal;
    if (settling !== 'with grace' || !this.#hasStarted) return false;
    // A test may block a handler to see what shows meanwhile, but absence is not known until the handler has ended.
    if (this.#session.backend.awaited && !keeps) {
      this.#quietMsAtGraceStart = undefined;
      return false;
    }
    this.#quietMsAtGraceStart ??= this.#quietMs;
    // A blinking marker gets a second grace period to reappear, so that the result does not depend on its phase.
    const graceCount = !holds && appearances > 1 ? 2 : 1;
    return this.#hasReached(this.#quietMsAtGraceStart + graceCount * this.#graceMs);
  }

  #whyUnsettled(moving: readonly Content[]): string[] {
    const { subject, settleMs } = this.#wait;
    if (settleMs >= this.#allowedMs) {
      const times = `settle is ${settleMs} ms, but the wait had only ${Math.round(this.#allowedMs)} ms`;
      const timeout = this.#allowedMs < this.#timeoutMs ? "the test's timeout" : 'the timeout';
      return [`The screen had no time to settle: ${times}. Raise ${timeout}, or lower settle.`];
    }
    const { awaited } = this.#session.backend;
    if (awaited) return [`The program is not at rest: it ${awaited}.`];
    const changes = explainMoving(moving);
    if (changes.length > 0) return changes;
    if (this.#session.link.isCarrying) return ['The screen had no time to settle: a reply was still on its way.'];
    if (subject.hasQueuedInput()) return ['The screen had no time to settle: input was still being sent.'];
    if (this.#session.engine.paintingMsLeft > 0) {
      return ['The program is in the middle of an escape sequence or an update.'];
    }
    return [`The screen had no time to settle: it last changed less than ${settleMs} ms before the end.`];
  }
}
