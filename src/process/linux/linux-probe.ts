import type { Activity, ActivityProbe } from '../activity-probe.js';
import type { ThreadWatcher } from './thread-watcher.js';

/** What a PTY knows of the bytes on their way to and from the program. */
export interface Traffic {
  readonly queuedBytes: number;
  hasUnreadInput(): Promise<boolean>;
  /** Returns whether any output was pending. */
  flushPipes(): Promise<boolean>;
}

/**
 * Combines what Linux reports about a program: whether its terminal has unread input, and what its threads are doing.
 */
export class LinuxProbe implements ActivityProbe {
  readonly #traffic: Traffic;
  readonly #threads: ThreadWatcher;

  constructor(traffic: Traffic, threads: ThreadWatcher) {
    this.#traffic = traffic;
    this.#threads = threads;
  }

  release(): void {
    this.#threads.release();
  }

  async hasUnreadInput(): Promise<boolean> {
    return this.#traffic.queuedBytes > 0 || this.#traffic.hasUnreadInput();
  }

  async sample(horizonMs?: number): Promise<Activity> {
    const activity = await this.#sampleOnce(horizonMs);
    const knowsMore = activity.state === 'busy' && horizonMs !== undefined && (await this.#threads.learnReadTimeout());
    return knowsMore ? this.#sampleOnce(horizonMs) : activity;
  }

  async #sampleOnce(horizonMs: number | undefined): Promise<Activity> {
    const hasUnreadInput = horizonMs !== undefined && (await this.hasUnreadInput());
    const { state, reason } = this.#threads.sample(hasUnreadInput ? undefined : horizonMs);
    // A thread that waits for room in a pipe looks asleep, until the keeper has emptied that pipe.
    const wasPrinting = state !== 'busy' && (await this.#traffic.flushPipes());
    return {
      state: wasPrinting ? 'busy' : state,
      cpuMs: this.#threads.cpuMs,
      reason: hasUnreadInput ? 'The program has not read its input.' : reason,
    };
  }
}
