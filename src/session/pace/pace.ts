import type { Screen } from '../../screen/screen.js';
import type { Goal, Outcome, Progress, WaitRequest } from './goals.js';
import type { Watched } from './paced-session.js';
import type { ProgramTime } from './program-time.js';

/** The one answer to "is the program at rest?". A session has one pace, which whoever starts its program chooses. */
export interface Pace {
  /** Resolves when the next write may go, so that each reaches the program as from a person. */
  beforeInput(isLastOfCall?: boolean): Promise<void>;
  /** `data` is what was written. A resize or a signal has none. */
  afterInput(data: string | Uint8Array | undefined): Promise<void>;
  /** Resolves once the program has read the last key and has stopped working. It waits for no timer. */
  untilAnswered(): Promise<void>;
  begin(wait: Wait): Watch;
  /** Whether the program is proven to do nothing for that long. */
  sleepsFor(ms: number): Promise<boolean>;
  /** How long it is until a timer that does not repeat is due, on the program's clock. Infinity if none is known. */
  nextTimeoutMs(): Promise<number>;
  /** Why waits take the whole quiet window, unless the program is proven idle. */
  explain(): Promise<string | undefined>;
  /** Waits until the program is done with its input. If it fails to be for `patienceMs` of its own time, tells how. */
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
  /** A person is debugging, so no real time is too long. */
  readonly isLifted: boolean;
}

export interface Sample {
  /** Whether what the subject shows now may count as a match. */
  readonly isSteady: boolean;
  readonly isOutOfTime: boolean;
}

/** How time passes for one wait. For each reading of the subject, the loop calls all but the last in this order. */
export interface Watch {
  sample(): Promise<Sample>;
  observe(screen: Screen, progress: Progress): void;
  /** Whether the wait may end with its match. */
  hasSettled(progress: Progress): Promise<boolean>;
  /** Whether the subject has had its time to come to a match, and has settled without one or gone on moving. */
  hasLasted(): Promise<boolean>;
  /** Whether it has been proven for that long that the test's programs do nothing until the wait's time is up. */
  hasSleptFor(ms: number): Promise<boolean>;
  pause(): Promise<void>;
  finish(ended: Outcome['ended']): Timing;
}

/** What a watch adds to the outcome of its wait. */
export interface Timing extends Omit<Outcome, 'ended' | 'value' | 'holds' | 'settleMs'> {
  /** The screens between which the subject was blinking when time ran out. */
  readonly blinkPhases: readonly Screen[];
}

/** A grace lasts this long, or three windows if that is longer. */
export const SHORTEST_GRACE_MS = 500;
/** Writes are this far apart, as a fast typist's are, unless the program is proven to do nothing meanwhile. */
export const TYPING_GAP_MS = 12;
/**
 * A paint that comes this soon after a key belongs to the answer, as with Ink's throttle or Bubble Tea's ticker. The last
 * key of a call waits for that of the key before, since checks go by the screen between the two.
 */
export const LATE_PAINT_MS = 40;
/** An input waits for one stubbed command after another for at most this long. */
export const LONGEST_STUB_CHAIN_MS = 1000;
/** Node's readline takes 500 ms to decide that Escape was not the start of Alt+key. */
export const ESCAPE_HOLD_MS = 650;
export const ESCAPE = '\x1b';
