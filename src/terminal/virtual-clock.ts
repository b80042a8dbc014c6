import type { ProgramTime } from '../session/pace/program-time.js';
import type { Session } from '../session/session.js';
import type { InputQueue } from '../session/waiting/input-queue.js';
import { atCallSite } from '../support/errors.js';
import { invalid, rule } from '../support/validate.js';

const assertStep = rule(
  'a whole number of milliseconds, 0 or more',
  (value) => Number.isSafeInteger(value) && Number(value) >= 0,
);

/** The time that a program or a component sees. It stands still unless a wait or `advance` moves it. */
export class VirtualClock {
  readonly #session: Session;
  readonly #inputQueue: InputQueue;
  readonly #time: ProgramTime;

  /** @internal */
  constructor(session: Session, inputQueue: InputQueue) {
    const { time } = session.pace;
    if (!time.standsStill) {
      throw invalid("term.clock needs a virtual clock. Pass an option such as clock: '2026-01-01T09:00:00Z'.");
    }
    this.#session = session;
    this.#inputQueue = inputQueue;
    this.#time = time;
  }

  /**
   * The program's date, as `Date.now()` would give it.
   * @example const today = new Date(term.clock.now());
   */
  now(): number {
    return this.#time.now();
  }

  /**
   * Moves the clock, timer by timer, and resolves once the program has handled those timers or has exited. From then
   * until the next input, a matcher moves the clock no further than `settle`.
   *
   * @example
   * await term.clock.advance(5000);
   * await expect(term).not.toContainText('Saved');
   */
  advance(ms: number): Promise<void> {
    return atCallSite(() => {
      assertStep(ms, 'The time');
      const label = `clock.advance(${ms})`;
      return this.#inputQueue.enqueue(label, () => {
        this.#session.beginAction(label);
        this.#session.noteAdvance(ms);
        return this.#time.advance(ms);
      });
    });
  }
}
