// A wait on a program with a virtual clock. Goldens depend on these rules, which docs/node.md specifies.
import type { Standing } from '../../program/program-clock.js';
import { currentScope } from '../scope.js';
import type { Session } from '../session.js';
import { DEFAULT_SETTLE_MS, DEFAULT_TIMEOUT_MS } from './defaults.js';
import type { Goal, Outcome } from './goal.js';
import { isLifted } from './lifted-timeout.js';
import type { Subject } from './subject.js';
import { ClockDriver } from './virtual-time.js';
import { needsSettling } from './wait-rules.js';

interface Match<Value> {
  /** The last value of which the test held. */
  readonly value: Value;
  /** The virtual time at which the wait ends. */
  readonly settledAtMs: number;
}

export class VirtualWait<Value> {
  readonly #session: Session;
  readonly #subject: Subject<Value>;
  readonly #goal: Goal<Value>;
  readonly #timeoutMs: number;
  readonly #settleMs: number;
  readonly #endsAtFirstMatch: boolean;
  readonly #driver: ClockDriver;
  /** The virtual time beyond which it does not search. It counts from when all earlier calls have had their turn. */
  #searchEndMs: number | undefined;
  #match: Match<Value> | undefined;

  constructor(session: Session, subject: Subject<Value>, goal: Goal<Value>) {
    this.#session = session;
    this.#subject = subject;
    this.#goal = goal;
    this.#timeoutMs = goal.timeout ?? session.options.timeout ?? DEFAULT_TIMEOUT_MS;
    this.#settleMs = goal.settle ?? session.options.settle ?? DEFAULT_SETTLE_MS;
    this.#endsAtFirstMatch =
      !goal.looksOnce && !needsSettling({ until: goal.until, settleMs: this.#settleMs, allowedMs: this.#timeoutMs });
    this.#driver = new ClockDriver(session, this.#settleMs, isLifted(goal) ? Infinity : this.#timeoutMs);
  }

  async run(): Promise<Outcome<Value>> {
    const session = this.#session;
    for (;;) {
      const standing = await this.#standing();
      const value = this.#subject.read();
      const holds = this.#goal.test(value);
      if (this.#goal.shortcut?.(value) || (holds && this.#endsAtFirstMatch)) return this.#finish('met', value, holds);
      if (session.isOver) return this.#finishAfterEnd(value, holds);

      // While a child or an answer holds the clock, the program may show something that is gone by the time it rests.
      if (standing.state !== 'working') this.#noteLook(value, holds && this.#hasStarted);
      const match = this.#match;
      if (standing.state === 'resting' && match && this.#driver.elapsedMs >= match.settledAtMs) {
        return this.#finish('met', this.#goal.looksOnce ? value : match.value, holds);
      }
      if (this.#driver.isOutOfTime) {
        this.#driver.assertNoEndlessChain();
        return this.#finish('timeout', value, holds);
      }
      await this.#letTimePass(standing);
    }
  }

  get #reachMs(): number {
    const keepsTime = this.#goal.isAssertion && this.#session.input.hasSetClock;
    return keepsTime ? Math.min(this.#settleMs, this.#timeoutMs) : this.#timeoutMs;
  }

  get #hasStarted(): boolean {
    return this.#goal.mayBeBlank === true || this.#subject.hasShownAnything();
  }

  async #standing(): Promise<Standing> {
    const hasQueuedInput = (): boolean => !this.#goal.ignoresQueuedInput && this.#session.input.pendingCalls > 0;
    const queued = { state: 'working', reason: 'is being sent input' } as const;
    if (this.#session.isOver || hasQueuedInput()) return queued;
    const standing = await this.#driver.look();
    return hasQueuedInput() ? queued : standing;
  }

  #noteLook(value: Value, holds: boolean): void {
    const settledAtMs = this.#match?.settledAtMs ?? this.#driver.elapsedMs + this.#settleMs;
    if (holds) this.#match = { value, settledAtMs };
    else if (this.#goal.until !== 'match-then-settle') this.#match = undefined;
  }

  async #letTimePass(standing: Standing): Promise<void> {
    if (standing.state !== 'resting') return this.#driver.pause();
    this.#searchEndMs ??= this.#driver.elapsedMs + this.#reachMs;
    if (this.#match) return this.#driver.step(this.#match.settledAtMs);
    if (standing.nextTimerMs <= this.#searchEndMs) return this.#driver.step(this.#searchEndMs);
    // No timer can help, but an answer or a signal from outside still may.
    return this.#driver.pause();
  }

  #finishAfterEnd(value: Value, holds: boolean): Outcome<Value> {
    const lapsedMatch = this.#goal.until === 'match-then-settle' ? this.#match : undefined;
    if (holds) return this.#finish('met', value, holds);
    if (lapsedMatch) return this.#finish('met', this.#goal.looksOnce ? value : lapsedMatch.value, holds);
    return this.#finish(this.#session.exitBeforeClose ? 'exit' : 'close', value, holds);
  }

  #finish(ended: Outcome['ended'], value: Value, holds: boolean): Outcome<Value> {
    currentScope()?.noteWaitEnded();
    if (ended === 'met') this.#session.noteWaitMet(this.#endsAtFirstMatch ? 'first-sight' : 'settled');
    const wasCutShort = this.#driver.isTestOutOfTime;
    return { ended, value, holds, allowedMs: this.#timeoutMs, wasCutShort, settleMs: this.#settleMs, moving: [] };
  }
}
