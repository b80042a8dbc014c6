/** The state of a program with a virtual clock. A `reason` completes the sentence "The program …". */
export type Standing =
  /** The program has work in progress. */
  | { readonly state: 'working'; readonly reason: string }
  /** The program has nothing to do, but a child process or a response may soon wake it. */
  | { readonly state: 'awaiting'; readonly reason: string }
  /** The program has read its input, its output has arrived, and only the clock or new input can wake it. */
  | { readonly state: 'resting'; readonly nextTimerMs: number };

/** The virtual clock of a program. Times count from its start. */
export interface ProgramClock {
  /** What `Date.now()` returned at the start. */
  readonly startTime: number;
  readonly elapsedMs: number;
  /** How long a timer with no delay takes, where the clock cannot tell it from another. */
  readonly noDelayMs?: number;
  /** Lines for the end of a failure's message. */
  readonly notes?: readonly string[];
  /** How many times `step` has been called. */
  readonly stepCount: number;
  /** What the last sample showed. */
  readonly standing: Standing;
  /**
   * When the next timer was due the last time the program rested, or Infinity. It is kept because, on a busy machine, a
   * later sample may simply have got no answer in time.
   */
  readonly nextTimerAtRestMs: number;
  /** Asks the program for its state, with a short timeout. A response from outside has `answerMs` to arrive. */
  sample(answerMs: number): Promise<Standing>;
  /** Called last before an input is sent. */
  beforeInput?(): Promise<void>;
  /** Runs the next timer, or if none is due by `limitMs`, moves the clock there. */
  step(limitMs: number): void;
}

/** A child that has run longer counts as a server, and pauses the clock only while it computes or sends data. */
export const LONGEST_CHILD_MS = 3000;
/** A response that takes longer may never come, and then the program's own timeout should fire. */
export const LONGEST_REQUEST_MS = 3000;
