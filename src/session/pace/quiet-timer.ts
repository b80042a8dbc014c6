import type { Activity, ActivityProbe } from '../../process/activity-probe.js';
import type { Clock } from '../../support/clock.js';

/** After this much processor time in one wait, the program is taken to be in a busy loop, and time counts again. */
export const BUSY_LOOP_CPU_MS = 1000;
/** The first samples follow one another at once, since most programs are done by then. */
const IMMEDIATE_SAMPLES = 3;
const LONGEST_SAMPLE_GAP_MS = 20;

/** Measures time for one wait, but stands still while the program is computing or waiting for a CPU. */
export class QuietTimer {
  readonly #clock: Clock;
  readonly #probe: ActivityProbe | undefined;
  #elapsedMs: number = 0;
  #countedUpTo: number;
  #wasBusy: boolean = false;
  #isWatched: boolean = false;
  #cpuAtStartMs: number | undefined;
  #sampleCount: number = 0;

  constructor(clock: Clock, probe: ActivityProbe | undefined, since: number = clock.now()) {
    this.#clock = clock;
    this.#probe = probe;
    this.#countedUpTo = since;
  }

  get elapsedMs(): number {
    return this.#elapsedMs;
  }

  /**
   * Samples the probe and advances the timer. With `horizonMs`, the probe tries to prove the program idle for that
   * long.
   */
  async sample(horizonMs?: number): Promise<Activity['state']> {
    const activity = await this.#probe?.sample(horizonMs);
    const state = !activity || this.#isBusyLoop(activity) ? 'unknown' : activity.state;
    const isBusy = state === 'busy';
    this.#catchUp(isBusy || this.#wasBusy);
    this.#wasBusy = isBusy;
    this.#isWatched = activity?.isWatched === true;
    this.#sampleCount++;
    return state;
  }

  /** Call this when something has happened. Advances the timer without a sample, and resets the sampling back-off. */
  noteChange(): void {
    this.#catchUp(this.#wasBusy);
    this.#sampleCount = 0;
  }

  /** How long to wait before the next sample, when `missingMs` of quiet are still needed. */
  gapBeforeNextSample(missingMs: number): number {
    if (!this.#probe || this.#isWatched) return Math.max(missingMs, 1);
    if (this.#sampleCount < IMMEDIATE_SAMPLES) return 0;
    const backOffMs = Math.min(1.5 ** (this.#sampleCount - IMMEDIATE_SAMPLES), LONGEST_SAMPLE_GAP_MS);
    return Math.max(this.#wasBusy ? backOffMs : Math.min(backOffMs, missingMs), 1);
  }

  #isBusyLoop({ state, cpuMs }: Activity): boolean {
    if (state !== 'busy') return false;
    this.#cpuAtStartMs ??= cpuMs;
    return cpuMs - this.#cpuAtStartMs > BUSY_LOOP_CPU_MS;
  }

  #catchUp(wasWorking: boolean): void {
    const time = this.#clock.now();
    if (!wasWorking) this.#elapsedMs += time - this.#countedUpTo;
    this.#countedUpTo = time;
  }
}
