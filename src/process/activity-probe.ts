/** What a program is doing at one moment. */
export interface Activity {
  /**
   * - `busy`: it is computing, or waiting for a CPU or a disk.
   * - `idle`: it has read all its input, and provably will not run within the next `horizonMs`.
   * - `unknown`: it is not busy, but something may wake it.
   */
  readonly state: 'busy' | 'idle' | 'unknown';
  /** The CPU time that the program has been seen to use so far. */
  readonly cpuMs: number;
  /** A sentence that explains why the state is `unknown`. Set only if `horizonMs` was passed. */
  readonly reason?: string | undefined;
  /** The probe wakes the waits when the program gets busy, so they need not sample it until their window ends. */
  readonly isWatched?: boolean;
}

/** Observes a program's activity from outside its terminal. Answers are async, and an unknown one proves nothing. */
export interface ActivityProbe {
  /** Whether input has been sent that the program has not read. */
  hasUnreadInput(): Promise<boolean>;
  /** `horizonMs` is how far to look ahead. Without it, the sample is cheaper but only tells `busy` from `unknown`. */
  sample(horizonMs?: number): Promise<Activity>;
  /**
   * Milliseconds until a non-repeating timer that keeps the program alive is due. Timers set before `setSince` may be
   * ignored.
   */
  nextTimeoutMs?(setSince: number): Promise<number | undefined>;
}
