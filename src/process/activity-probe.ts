/** What a program is doing at one moment. */
export interface Activity {
  /**
   * - `busy`: it computes, or waits for a CPU or a disk.
   * - `idle`: it has read all its input, and provably will not run within the horizon.
   * - `unknown`: it is not busy, but something may wake it.
   */
  readonly state: 'busy' | 'idle' | 'unknown';
  /** The processor time that it has been seen to use so far. */
  readonly cpuMs: number;
  /** With a horizon, a sentence on why the state is `unknown`. */
  readonly reason?: string | undefined;
}

/** Observes a program from behind its terminal. An answer may come later, and what it cannot tell proves nothing. */
export interface ActivityProbe {
  /** Whether input has been sent that the program has not read. */
  hasUnreadInput(): Promise<boolean>;
  /** Without a horizon, it only tells `busy` from `unknown`, which costs less. */
  sample(horizonMs?: number): Promise<Activity>;
  /** How long it is until a timer is due that does not repeat and keeps the program alive. Older ones may be left out. */
  nextTimeoutMs?(setSince: number): Promise<number | undefined>;
}
