import type { Grid } from '../../screen/grid/grid.js';
import { sameLook } from '../../screen/grid/look.js';
import type { Session } from '../session.js';
import { QuietTimer } from './quiet-timer.js';
import type { Subject } from './subject.js';

export type SettleCheck = { readonly isSettled: true } | { readonly isSettled: false; readonly retryInMs: number };

export interface SettleOptions {
  /** Lets a subject settle before it has shown anything, for a goal that is not about what is shown. */
  readonly mayBeBlank?: boolean | undefined;
  /** Waits for the whole window, and so asks the probe for no proof that the program is idle. */
  readonly isPatient?: boolean | undefined;
  /** For a wait from within the input queue, which would otherwise wait for itself. */
  readonly ignoresQueuedInput?: boolean | undefined;
}

const SETTLED: SettleCheck = { isSettled: true };
const retryIn = (retryInMs: number): SettleCheck => ({ isSettled: false, retryInMs });

const VIEWS_KEPT = 32;
/** No event tells when the last queued call has ended. */
const QUEUE_POLL_MS = 5;

/** Decides, for one wait, whether its subject has settled. */
export class SettleTracker<Value> {
  readonly #session: Session;
  readonly #subject: Subject<Value>;
  readonly #settleMs: number;
  readonly #options: SettleOptions;
  /** The last distinct views, each with the time at which it appeared. */
  readonly #views: { readonly grid: Grid; readonly at: number }[] = [];
  /** It starts with the first check, so that a wait that never needs one never asks the probe. */
  #timer: QuietTimer | undefined;
  #value: Value | undefined;
  #lastInputAt: number;
  /** The last change or input, on the session's clock and on the quiet timer. Any earlier output counts as a change. */
  #changedAt: number;
  #quietMsAtChange: number = 0;

  constructor(session: Session, subject: Subject<Value>, settleMs: number, options: SettleOptions) {
    this.#session = session;
    this.#subject = subject;
    this.#settleMs = settleMs;
    this.#options = options;
    this.#lastInputAt = session.input.lastInputAt;
    this.#changedAt = Math.max(session.lastOutputAt, this.#lastInputAt);
  }

  /** The time so far in which the program was not at work. */
  get quietMs(): number {
    return this.#timer?.elapsedMs ?? 0;
  }

  /** Whether the subject has shown something, and all input has been sent. */
  get hasStarted(): boolean {
    return !this.#hasQueuedInput && (this.#options.mayBeBlank === true || this.#subject.hasShownAnything());
  }

  /** Whether the window has passed on the clock, however busy the program was. */
  get isUnchangedForWindow(): boolean {
    return this.#canSettle && this.#session.clock.now() - this.#changedAt >= this.#settleMs;
  }

  viewsSince(time: number): Grid[] {
    return this.#views.filter(({ at }) => at > time).map(({ grid }) => grid);
  }

  /** Takes in the present value, and tells whether it or an input has started the window afresh. */
  observe(value: Value): boolean {
    const { input, clock } = this.#session;
    const hasNewInput = input.lastInputAt !== this.#lastInputAt;
    const hasNewView = value !== this.#value && this.#addView(this.#subject.viewOf(value));
    this.#lastInputAt = input.lastInputAt;
    this.#value = value;
    if (!hasNewInput && !hasNewView) return false;
    this.#changedAt = clock.now();
    this.#timer?.noteChange();
    this.#quietMsAtChange = this.quietMs;
    return true;
  }

  /** Whether the value that was observed last has settled. */
  async check(): Promise<SettleCheck> {
    const session = this.#session;
    if (this.#paintingMs > 0) return retryIn(this.#paintingMs);
    if (!this.hasStarted) return retryIn(this.#hasQueuedInput ? QUEUE_POLL_MS : Infinity);
    if (this.#settleMs === 0) return SETTLED;

    this.#timer ??= new QuietTimer(session, this.#changedAt);
    const eventsBefore = session.eventCount;
    const activity = await this.#timer.sample(this.#options.isPatient ? undefined : this.#settleMs);
    const missingMs = this.#settleMs - (this.quietMs - this.#quietMsAtChange);
    const hasWindowPassed = missingMs <= 0;
    if (activity === 'busy' || (activity === 'unknown' && !hasWindowPassed)) {
      return retryIn(this.#timer.gapBeforeNextSample(missingMs));
    }

    // What the program wrote before it slept may still be in the kernel, and may hold a query that wakes it.
    session.flushOutput();
    const hasChanged = this.observe(this.#subject.read());
    if (hasChanged || !this.#canSettle) return retryIn(0);
    const isProofCurrent = session.eventCount === eventsBefore;
    return hasWindowPassed || isProofCurrent ? SETTLED : retryIn(0);
  }

  get #hasQueuedInput(): boolean {
    return !this.#options.ignoresQueuedInput && this.#session.input.pendingCalls > 0;
  }

  get #paintingMs(): number {
    return this.#session.engine.paintingMsLeft;
  }

  get #canSettle(): boolean {
    return this.hasStarted && this.#paintingMs === 0;
  }

  /** Tells whether the view replaces one that looked different. */
  #addView(grid: Grid): boolean {
    const last = this.#views.at(-1);
    if (last && sameLook(last.grid, grid)) return false;
    this.#views.push({ grid, at: this.#session.clock.now() });
    if (this.#views.length > VIEWS_KEPT) this.#views.shift();
    return last !== undefined;
  }
}
