import type { Screen } from '../../screen/screen.js';
import type { Goal, Outcome, Progress, WaitRequest } from './goals.js';
import type { Watched } from './paced-session.js';
import type { ProgramTime } from './program-time.js';

/** Decides whether the program is idle. A session has one pace, chosen by the code that starts its program. */
export interface Pace {
  /** Resolves when the next write may be sent, so that input reaches the program as it would from a person. */
  beforeInput(isLastOfCall?: boolean): Promise<void>;
  /** `data` is what was written. A resize or a signal has none. */
  afterInput(data: string | Uint8Array | undefined): Promise<void>;
  /** Resolves once the program has read the last key and has stopped working. Does not wait for timers. */
  untilAnswered(): Promise<void>;
  /** Where that can be seen, waits while the program computes, for at most `ms`. */
  whileBusy?(ms: number): Promise<unknown>;
  begin(wait: Wait): Watch;
  /** Whether the program is proven to do nothing for that long. */
  sleepsFor(ms: number): Promise<boolean>;
  /** The time until the next one-shot timer is due, on the program's clock. Infinity if none is known. */
  nextTimeoutMs(): Promise<number>;
  /** Why waits take the whole quiet window, unless the program is proven idle. */
  explain(): Promise<string | undefined>;
  /** Waits until the program has handled its input. If that takes over `patienceMs` of its own time, returns why. */
  findStall(patienceMs: number): Promise<Stall | undefined>;
  readonly time: ProgramTime;
}

export type Stall = 'does not stop computing' | 'does not read its input';

/** One wait, with its defaults filled in. */
export interface Wait {
  readonly subject: Watched;
  readonly request: WaitRequest;
  readonly goal: Goal;
  readonly timeoutMs: number;
  readonly settleMs: number;
  /** The timeout is lifted because a person is debugging. */
  readonly isLifted: boolean;
}

export interface Sample {
  /** Whether what the subject shows now may count as a match. */
  readonly isSteady: boolean;
  readonly isOutOfTime: boolean;
}

/**
 * How time passes for one wait. On each read of the subject, the wait loop calls the methods up to `pause`, in order.
 */
export interface Watch {
  sample(): Promise<Sample>;
  observe(screen: Screen, progress: Progress): void;
  /** Whether the wait may end with its match. */
  hasSettled(progress: Progress): Promise<boolean>;
  /** Whether the subject has had enough time to match, and has either settled without a match or kept changing. */
  hasLasted(): Promise<boolean>;
  /** Whether, for the last `ms`, the test's programs have been proven to sleep until the wait times out. */
  hasSleptFor(ms: number): Promise<boolean>;
  pause(): Promise<void>;
  /** Called when the reading ends, even by an error. */
  release?(): void;
  finish(ended: Outcome['ended']): Timing;
}

/** What a watch adds to the outcome of its wait. */
export interface Timing extends Omit<Outcome, 'ended' | 'value' | 'holds' | 'settleMs'> {
  /** The screens between which the subject was blinking when time ran out. */
  readonly blinkPhases: readonly Screen[];
}

/** A grace period lasts this long, or three quiet windows if that is longer. */
export const SHORTEST_GRACE_MS = 500;
/** Writes are this far apart, as a fast typist's are, unless the program is proven to do nothing meanwhile. */
export const TYPING_GAP_MS = 12;
/**
 * A paint this soon after a key is part of the response to it, as with Ink's throttle or Bubble Tea's ticker. The last
 * key of a call waits for the previous key's paint, since checks rely on the screen between the two keys.
 */
export const LATE_PAINT_MS = 40;
/** The longest that an input waits for a chain of stubbed commands. */
export const LONGEST_STUB_CHAIN_MS = 1000;
/** Node's readline takes 500 ms to decide that Escape was not the start of Alt+key. */
export const ESCAPE_HOLD_MS = 650;
export const ESCAPE = '\x1b';

/** Nearly every debounce and delayed repaint comes within this time of its key. */
export const LATE_WORK_WINDOW_MS = 600;
