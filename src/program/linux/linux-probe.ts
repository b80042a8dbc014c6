import type { Activity, ActivityProbe } from '../activity-probe.js';
import type { ThreadWatcher } from './thread-watcher.js';

/** What a PTY knows of the input on its way to the program. */
export interface InputState {
  readonly queuedBytes: number;
  hasUnreadInput(): Promise<boolean>;
}

/** Puts together what Linux tells of a program: whether its terminal holds input, and what its threads do. */
export class LinuxProbe implements ActivityProbe {
  readonly #input: InputState;
  readonly #threads: ThreadWatcher | undefined;

  constructor(input: InputState, threads: ThreadWatcher | undefined) {
    this.#input = input;
    this.#threads = threads;
  }

  get seesWork(): boolean {
    return this.#threads !== undefined;
  }

  release(): void {
    this.#threads?.release();
  }

  async hasUnreadInput(): Promise<boolean> {
    return this.#input.queuedBytes > 0 || this.#input.hasUnreadInput();
  }

  async sample(horizonMs?: number): Promise<Activity> {
    if (!this.#threads) return { state: 'unknown', cpuMs: 0, reason: 'TTYSNAP_IDLE_PROBE=0 has turned the probe off.' };
    const hasUnreadInput = horizonMs !== undefined && (await this.hasUnreadInput());
    const { state, reason } = this.#threads.sample(hasUnreadInput ? undefined : horizonMs);
    return {
      state,
      cpuMs: this.#threads.cpuMs,
      reason: hasUnreadInput ? 'The program has not read its input.' : reason,
    };
  }
}
