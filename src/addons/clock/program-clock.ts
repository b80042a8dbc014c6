/** How a program with a virtual clock stands. A `reason` completes the sentence "The program …". */
export type Standing =
  /** It has work in hand. */
  | { readonly state: 'working'; readonly reason: string }
  /** It has nothing to do, but a child process or an answer may be about to change that. */
  | { readonly state: 'awaiting'; readonly reason: string }
  /** It has read its input, its output has arrived, and only the clock or new input can wake it. */
  | { readonly state: 'resting'; readonly nextTimerMs: number };

/** The virtual clock of a program. Times count from its start. */
export interface ProgramClock {
  /** What `Date.now()` gave at the start. */
  readonly startTime: number;
  readonly elapsedMs: number;
  /** How many steps it has been given. */
  readonly stepCount: number;
  /** What the last sample showed. */
  readonly standing: Standing;
  /** Its next timer as it last rested, or Infinity. A later sample may only have missed an answer on a busy machine. */
  readonly nextTimerAtRestMs: number;
  /** Asks the program, and gives up on it after a moment. An answer from outside gets `answerMs` to come. */
  sample(answerMs: number): Promise<Standing>;
  /** Runs the next timer, or if none is due by `limitMs`, moves the clock there. */
  step(limitMs: number): void;
}

/** A child that has run for longer is taken for a server, which holds the clock only while it computes or talks. */
export const LONGEST_CHILD_MS = 3000;
/** An answer that takes longer may never come, and the program's timeout is then meant to fire. */
export const LONGEST_REQUEST_MS = 3000;
