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

/** Looks at a program from behind its terminal. An answer may come later, and in doubt it proves nothing. */
export interface ActivityProbe {
  /** Without this, it knows only about input, and every sample is `unknown`. */
  readonly seesWork: boolean;
  /** Whether input has been sent that the program has not read. */
  hasUnreadInput(): Promise<boolean>;
  /** Without a horizon, it only tells `busy` from `unknown`, which costs less. */
  sample(horizonMs?: number): Promise<Activity>;
}
