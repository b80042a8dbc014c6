// A check that was already true before a key runs the timers that are due just after that key. Goldens depend on the
// virtual time, so this time is only borrowed: the next wait or `advance` moves the clock that much less.
import type { PacedSession } from '../../session/pace/paced-session.js';
import type { LastKey, Moment } from '../../session/state/last-key.js';
import type { ProgramClock } from './program-clock.js';

/** What the terminal showed during one period of borrowed time. */
interface Stretch {
  readonly moment: Moment;
  readonly lengthMs: number;
}

/** How far a virtual clock is ahead of where the test's waits and `advance` calls have put it. */
export class ClockLead {
  readonly #session: PacedSession;
  readonly #clock: ProgramClock;
  #leadMs: number = 0;
  #stretches: Stretch[] = [];
  #key: { readonly key?: LastKey; readonly sentAtMs: number; readonly leadMs: number } = { sentAtMs: 0, leadMs: 0 };

  constructor(session: PacedSession, clock: ProgramClock) {
    this.#session = session;
    this.#clock = clock;
  }

  /** The virtual time of the last key. */
  get keySentAtMs(): number {
    return this.#key.sentAtMs;
  }

  /** The lead when the last key was sent. Timers that the key set are due this much later than the test expects. */
  get leadAtKeyMs(): number {
    return this.#key.leadMs;
  }

  /** Records the time of the last key, if that key is new. Call it before the clock moves. */
  followKey(): void {
    const { lastKey } = this.#session;
    if (lastKey === this.#key.key) return;
    this.#key = { key: lastKey, sentAtMs: this.#clock.elapsedMs, leadMs: this.#leadMs };
    this.#stretches = [];
  }

  /** Records that the clock is about to move by `lengthMs`, though no wait or `advance` asked for that. */
  borrow(lengthMs: number): void {
    this.#stretches.push({ moment: this.#session.moment(), lengthMs });
    this.#leadMs += lengthMs;
  }

  /** Pays back the borrowed time before `holdsAt` became true, since a wait would have spent that time anyway. */
  searchBorrowedTime(holdsAt: (moment: Moment) => boolean): void {
    for (let next = this.#stretches[0]; next && !holdsAt(next.moment); next = this.#stretches[0]) {
      this.#leadMs -= next.lengthMs;
      this.#stretches.shift();
    }
  }

  /** Subtracts as much of the lead from `ms` as possible. Returns the rest, by which the clock still has to move. */
  payBack(ms: number): number {
    const paidMs = Math.min(ms, this.#leadMs);
    this.#leadMs -= paidMs;
    if (paidMs > 0) this.#stretches = [];
    return ms - paidMs;
  }

  /** Resets the lead, once a wait has searched past the borrowed time. */
  clear(): void {
    this.#leadMs = 0;
    this.#stretches = [];
  }
}
