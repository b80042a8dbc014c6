// The one wait loop, behind every wait, retrying matcher, locator and command. `wait-rules.ts` makes its decisions.
import { currentScope, type Scope } from '../scope.js';
import type { Session } from '../session.js';
import { LONGEST_TIMER_MS, resolvesWithin } from '../../support/clock.js';
import { required } from '../../support/required.js';
import { DeadEndWatch } from './dead-end.js';
import { DEFAULT_SETTLE_MS, DEFAULT_TIMEOUT_MS } from './defaults.js';
import type { Goal, Outcome } from './goal.js';
import { isLifted, warnWhenOverdue } from './lifted-timeout.js';
import { pauseUntilEvent } from './pause.js';
import { SettleTracker } from './settle-tracker.js';
import { sessionBehind, type Subject, subjectOf, type View, type Watched } from './subject.js';
import { VirtualWait } from './virtual-wait.js';
import {
  afterLook,
  afterSettleCheck,
  type Look,
  type LookDecision,
  needsSettling,
  type Settling,
  START,
  type WaitLimits,
  type WaitState,
} from './wait-rules.js';

const CHEAP_LOOK_MS = 1;
const REST_PER_LOOK = 3;

class Wait<Value> {
  readonly #session: Session;
  readonly #subject: Subject<Value>;
  readonly #goal: Goal<Value>;
  readonly #limits: WaitLimits;
  readonly #timeoutMs: number;
  readonly #deadline: number;
  readonly #tracker: SettleTracker<Value> | undefined;
  readonly #deadEnd: DeadEndWatch | undefined;
  readonly #scope: Scope | undefined = currentScope();

  constructor(session: Session, subject: Subject<Value>, goal: Goal<Value>) {
    this.#session = session;
    this.#subject = subject;
    this.#goal = goal;
    this.#timeoutMs = isLifted(goal)
      ? LONGEST_TIMER_MS
      : (goal.timeout ?? session.options.timeout ?? DEFAULT_TIMEOUT_MS);
    const allowedMs = Math.min(this.#timeoutMs, this.#scope?.timeLeftMs ?? Infinity);
    const settleMs = goal.settle ?? session.options.settle ?? DEFAULT_SETTLE_MS;
    this.#limits = { until: goal.until, settleMs, allowedMs };
    this.#deadline = session.clock.now() + allowedMs;
    if (needsSettling(this.#limits)) this.#tracker = new SettleTracker(session, subject, settleMs, goal);
    if (goal.failFast && session.backend.probe?.seesWork) this.#deadEnd = new DeadEndWatch(session, this.#deadline);
  }

  async run(): Promise<Outcome<Value>> {
    const session = this.#session;
    let state: WaitState<Value> = START;
    for (;;) {
      const { eventCount } = session;
      const lookedAt = session.clock.now();
      const look = this.#look();
      const lookMs = session.clock.now() - lookedAt;
      if (this.#goal.shortcut?.(look.value)) return this.#finish('met', look);

      let decision: LookDecision<Value> = afterLook(this.#limits, state, look);
      if (decision.action === 'check-settling') {
        decision = afterSettleCheck(this.#limits, decision.state, await this.#checkSettling());
      }
      if (decision.action === 'succeed') return this.#finish('met', { ...look, value: decision.value });
      if (decision.action === 'fail' && decision.reason === 'timeout') return this.#finish('timeout', look);
      if (decision.action === 'fail') return this.#finish(session.exitBeforeClose ? 'exit' : 'close', look);

      state = decision.state;
      const deadEnd = look.holds ? undefined : this.#deadEnd;
      if (deadEnd && (await deadEnd.isReached(eventCount))) return this.#finish('asleep', look);
      if (this.#subject.grows && lookMs > CHEAP_LOOK_MS) await this.#restAfterLook(lookMs);
      // An update that is never closed shows itself when its time is up, with no event to say so.
      const paintingMs = session.engine.paintingMsLeft || Infinity;
      const timeLeftMs = this.#deadline - session.clock.now();
      await pauseUntilEvent(
        session,
        eventCount,
        Math.min(decision.ms, deadEnd?.gapMs ?? Infinity, paintingMs, timeLeftMs),
      );
    }
  }

  #look(): Look<Value> {
    const isOutOfTime = this.#session.clock.now() >= this.#deadline;
    if (isOutOfTime) this.#session.flushOutput();
    const isFinal = this.#session.isOver;
    const value = this.#subject.read();
    this.#tracker?.observe(value);
    const isUnchangedForWindow = this.#tracker?.isUnchangedForWindow ?? false;
    return { value, holds: this.#goal.test(value), isFinal, isOutOfTime, isUnchangedForWindow };
  }

  /** Gives the program most of the time, so that a pending wait does not make long output take quadratic time. */
  async #restAfterLook(lookMs: number): Promise<void> {
    const { clock, exited } = this.#session;
    await resolvesWithin(exited, Math.min(lookMs * REST_PER_LOOK, this.#deadline - clock.now()), clock);
  }

  async #checkSettling(): Promise<Settling> {
    const tracker = required(this.#tracker);
    const check = await tracker.check();
    return { check, quietMs: tracker.quietMs, hasStarted: tracker.hasStarted };
  }

  #finish(ended: Outcome['ended'], { value, holds }: Look<Value>): Outcome<Value> {
    this.#scope?.noteWaitEnded();
    const { allowedMs, settleMs } = this.#limits;
    if (ended === 'met') this.#session.noteWaitMet(this.#tracker && settleMs > 0 ? 'settled' : 'first-sight');
    const lateViews = ended === 'timeout' ? this.#tracker?.viewsSince(this.#deadline - allowedMs / 2) : undefined;
    const moving = lateViews && lateViews.length > 1 ? lateViews : [];
    return { ended, value, holds, allowedMs, wasCutShort: allowedMs < this.#timeoutMs, settleMs, moving };
  }
}

function runWait<Value>(session: Session, subject: Subject<Value>, goal: Goal<Value>): Promise<Outcome<Value>> {
  const Kind = session.backend.programClock ? VirtualWait : Wait;
  const waiting = new Kind(session, subject, goal).run();
  return isLifted(goal) ? warnWhenOverdue(session, goal, waiting) : waiting;
}

/** Looks at a subject until the goal is met or cannot be. It does not throw for a goal that is missed. */
export async function waitOn<Value>(
  session: Session,
  subject: Subject<Value>,
  goal: Goal<Value>,
): Promise<Outcome<Value>> {
  const outcome = await runWait(session, subject, goal);
  session.assertNoFault();
  return outcome;
}

/** As `waitOn`, for the screen or a transcript. */
export function wait(watched: Watched, goal: Goal, view?: View): Promise<Outcome> {
  return waitOn(sessionBehind(watched), subjectOf(watched, view), goal);
}

const PAUSE: Goal = { until: 'lasting-match', test: () => true, isOptional: true };

/** Waits until the screen has settled, or has gone on moving for a grace. */
export function waitForPause(session: Session, options: Omit<Goal, 'until' | 'test'> = {}): Promise<Outcome> {
  return wait(session, { ...options, ...PAUSE });
}

/** As `waitForPause`, for cleanup, which leaves what the program throws to the verdict. */
export async function waitForRest(session: Session): Promise<void> {
  await runWait(session, subjectOf(session), { ...PAUSE, mayBeBlank: true, timeout: DEFAULT_TIMEOUT_MS });
}
