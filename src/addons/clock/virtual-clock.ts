import type { ProgramTime } from '../../session/pace/program-time.js';
import type { Session } from '../../session/session.js';
import type { InputQueue } from '../../session/waiting/input-queue.js';
import { assertStartTime } from '../../support/dates.js';
import { atCallSite } from '../../support/errors.js';
import { invalid, rule, type Rules } from '../../support/validate.js';

/** The settings that make a program deterministic. */
export interface VirtualOptions {
  /** Makes the program's time virtual, and starts it at this date. A string without a time zone is in UTC. */
  readonly clock?: string | number | Date;
  /** Seeds `Math.random` and the random functions of `crypto`. A whole number from 0 to 2³² − 1. */
  readonly seed?: number;
}

export const VIRTUAL_RULES: Rules<VirtualOptions> = {
  clock: assertStartTime,
  seed: rule('a whole number from 0 to 4294967295', (value) => typeof value === 'number' && value === value >>> 0),
};

const assertStep = rule(
  'a whole number of milliseconds, 0 or more',
  (value) => Number.isSafeInteger(value) && Number(value) >= 0,
);

/** The time that a Node program or a component sees. It stands still unless a wait or `advance` moves it. */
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
   * What `Date.now()` returns in the program.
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
        this.#session.noteClockSet();
        return this.#time.advance(ms);
      });
    });
  }
}
