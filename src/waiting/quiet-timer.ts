import type { Activity } from '../backend/linux/idle-probe.js';
import { now } from '../support/clock.js';
import type { Session } from '../session/session.js';

/** After this much processor time in one wait, the program is taken to be in a busy loop, and time counts again. */
const CPU_BUDGET = 1000;

/** A clock for one wait, which stands still while the program is computing or waiting for a CPU. */
export class QuietTimer {
  /** The calm time so far, in ms. */
  time: number = 0;
  readonly #session: Session;
  #tickedAt: number;
  #wasBusy: boolean = false;
  #cpuAtStart: number | undefined;
  #ticks: number = 0;

  constructor(session: Session, since: number = now()) {
    this.#session = session;
    this.#tickedAt = since;
  }

  /** Looks at the program and moves the clock. With a `horizon`, it tries to prove that the program is idle. */
  tick(horizon?: number): Activity {
    const { probe } = this.#session.program;
    let activity = probe?.sample(horizon) ?? 'unknown';
    if (probe && activity === 'busy' && probe.cpu - (this.#cpuAtStart ??= probe.cpu) > CPU_BUDGET) activity = 'unknown';
    if (activity !== 'busy' && !this.#wasBusy) this.time += now() - this.#tickedAt;
    this.#wasBusy = activity === 'busy';
    this.#tickedAt = now();
    this.#ticks++;
    return activity;
  }

  /** Something has happened: the clock moves up to now without a look, and the next looks come quickly again. */
  mark(): void {
    if (!this.#wasBusy) this.time += now() - this.#tickedAt;
    this.#tickedAt = now();
    this.#ticks = 0;
  }

  /** How long to wait before the next tick, when `needed` ms of calm are missing. */
  pause(needed: number): number {
    if (!this.#session.program.probe) return Math.max(needed, 1);
    return this.#ticks < 3 ? 0 : Math.max(Math.min(1.5 ** (this.#ticks - 3), 20, this.#wasBusy ? 20 : needed), 1);
  }
}
