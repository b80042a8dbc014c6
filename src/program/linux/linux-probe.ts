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
  readonly #threads: ThreadWatcher;

  constructor(input: InputState, threads: ThreadWatcher) {
    this.#input = input;
    this.#threads = threads;
  }

  release(): void {
    this.#threads.release();
  }

  async hasUnreadInput(): Promise<boolean> {
    return this.#input.queuedBytes > 0 || this.#input.hasUnreadInput();
  }

  async sample(horizonMs?: number): Promise<Activity> {
    const hasUnreadInput = horizonMs !== undefined && (await this.hasUnreadInput());
    const { state, reason } = this.#threads.sample(hasUnreadInput ? undefined : horizonMs);
    return {
      state,
      cpuMs: this.#threads.cpuMs,
      reason: hasUnreadInput ? 'The program has not read its input.' : reason,
    };
  }
}
