import type { Session } from '../session.js';

const LONGEST_GAP_MS = 50;
/** In this last part of a wait, even a spinner has no timer due before the end, and little is left to gain. */
const LAST_PART = 0.2;

/** Tells one wait that it is in vain: the program is proven to sleep until the wait's time is up. */
export class DeadEndWatch {
  readonly #session: Session;
  readonly #deadline: number;
  readonly #lastChanceAt: number;
  #checkCount: number = 0;

  constructor(session: Session, deadline: number) {
    this.#session = session;
    this.#deadline = deadline;
    this.#lastChanceAt = session.clock.now() + (deadline - session.clock.now()) * (1 - LAST_PART);
  }

  /** No event tells that a program has gone to sleep, so it has to be asked again after this long. */
  get gapMs(): number {
    return Math.min(Math.floor(this.#checkCount ** 2 / 8), LONGEST_GAP_MS);
  }

  /** `eventCount` is the session's at the look that failed. */
  async isReached(eventCount: number): Promise<boolean> {
    const session = this.#session;
    this.#checkCount++;
    if (session.clock.now() > this.#lastChanceAt) return false;
    const activity = await session.backend.probe?.sample(this.#deadline - session.clock.now());
    if (activity?.state !== 'idle') return false;
    session.flushOutput();
    const isMoreToCome = session.input.pendingCalls > 0 || session.engine.paintingMsLeft > 0;
    return !isMoreToCome && session.eventCount === eventCount;
  }
}
