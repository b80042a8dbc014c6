import type { Content } from '../../screen/cells/content.js';
import type { Screen } from '../../screen/screen.js';
import type { WaitOptions } from '../state/options.js';

/** The rules by which one kind of wait ends. */
export interface Goal {
  /** With a grace period, a match also counts once it has held for a while on a screen that keeps changing. */
  readonly settling: 'none' | 'with grace' | 'without grace';
  /**
   * What to remember when the predicate becomes false again. The grace period is kept only for a match that has
   * reappeared before.
   */
  readonly keeps?: 'match' | 'grace';
  /** The wait may end only on a screen that passes the predicate, even though the match is remembered. */
  readonly mustHoldAtEnd?: true;
  /** On a virtual clock, the wait runs only the timers that are due just after the last key. */
  readonly isBrief?: true;
  /** The wait fails as soon as the subject has settled on a screen that fails the predicate. */
  readonly isRefutable?: true;
  /**
   * On a virtual clock, the wait searches no further than one quiet window, and sees all of the window after the last
   * key.
   */
  readonly looksOneWindow?: true;
  /** The subject may settle before it has shown anything. */
  readonly acceptsBlank?: boolean;
  /** The goal to use instead if the predicate was already true before the last key. */
  readonly ifTrueBefore?: Goal;
  /** The wait takes the whole quiet window, even if the program is proven idle. */
  readonly takesWholeWindow?: true;
  /** The caller continues if the goal is missed, so the timeout applies under TTYSNAP_DEBUG too. */
  readonly isOptional?: true;
}

/** What was true before the last key proves nothing until the program has had its chance to change it. */
const STILL_TRUE: Goal = { settling: 'with grace', keeps: 'match', mustHoldAtEnd: true };

export const GOALS = {
  /** A shell's prompt, or a frame. */
  sighting: { settling: 'none' },
  exit: { settling: 'none' },
  /** A positive matcher. */
  presence: { settling: 'none', ifTrueBefore: { ...STILL_TRUE, isBrief: true } },
  /** `waitFor`: the marker has been seen, and the rest of that paint has arrived. */
  appearance: { settling: 'with grace', keeps: 'match', ifTrueBefore: STILL_TRUE },
  /** A golden on a virtual clock, which looks once. */
  look: { settling: 'with grace', keeps: 'match' },
  /**
   * `.not`, for something that the last key may bring up. Text that was there before, or that a check has found, gets
   * more time: see `removal` and `lasting`.
   */
  absence: { settling: 'with grace', isRefutable: true, looksOneWindow: true },
  /**
   * `.not`, for something that the last key should remove. A virtual clock is not advanced until it disappears by
   * itself.
   */
  removal: { settling: 'with grace', looksOneWindow: true },
  /** `waitForGone`, counts, and `.not` for something that a check has found. */
  lasting: { settling: 'with grace' },
  /** What a locator clicks, which may blink. */
  target: { settling: 'with grace', keeps: 'grace' },
  /** A whole screen. */
  settled: { settling: 'without grace' },
  /** A pause in which it is safe to continue, or to close the terminal. */
  pause: { settling: 'with grace', isOptional: true },
  /** A better screen for a golden than the one already found. */
  candidate: { settling: 'without grace', isOptional: true },
  /** These two are for a program that waits on the network, as an agent does. */
  lastingWindow: { settling: 'with grace', takesWholeWindow: true },
  settledWindow: { settling: 'without grace', takesWholeWindow: true },
} as const satisfies Record<string, Goal>;

/** The part of a screen that has to settle. */
export type View = (screen: Pick<Screen, 'masked'> & Partial<Pick<Screen, 'cursor' | 'state'>>) => Content;

export type GoalName = keyof typeof GOALS;

export type Patience = (screen: Screen) => number;

export const NO_PATIENCE: Patience = () => 0;

export interface WaitRequest extends WaitOptions {
  readonly goal: GoalName;
  readonly test: (screen: Screen) => boolean;
  /** Once this returns true, the goal counts as met, whatever `test` returns. */
  readonly shortcut?: ((screen: Screen) => boolean) | undefined;
  /**
   * For an absence: removes what should be absent from a screen. Used to tell whether an earlier check found that very
   * thing.
   */
  readonly erase?: ((screen: Screen) => Screen) | undefined;
  readonly view?: View | undefined;
  /** How far a screen is from passing. A wait that fails on a blinking screen reports the closer phase. */
  readonly distance?: ((screen: Screen) => number) | undefined;
  /** How long after an input call resolves a check may still match screens shown during it. The default is `settle`. */
  readonly lookBackMs?: number | undefined;
  /** How long to keep waiting on a screen once the program is proven to sleep until the timeout. */
  readonly patienceMs?: Patience | undefined;
  /** Where time is skipped: whether the wait may time out on this screen before that much real time has passed. */
  readonly mayEndEarly?: ((screen: Screen) => boolean) | undefined;
  /** The wait belongs to a matcher, and so leaves a virtual clock where the test has put it. */
  readonly isAssertion?: boolean | undefined;
}

export interface Outcome {
  readonly ended: 'met' | 'refuted' | 'timeout' | 'asleep' | 'exit' | 'close';
  /** The screen that met the goal, or else the last one. */
  readonly value: Screen;
  /** Whether the last screen passed the predicate. If so, a failed wait lacked only settling. */
  readonly holds: boolean;
  /** Whether an absence check ended without waiting for the thing to disappear by itself. */
  readonly didNotWaitItOut: boolean;
  readonly allowedMs: number;
  /** Whether the test's own timeout shortened the wait. */
  readonly wasCutShort: boolean;
  /** Since when the subject has been unchanged, on the session's clock. The real time may be earlier. */
  readonly stillSince: number;
  /** How long the subject had to stay unchanged: the quiet window. */
  readonly settleMs: number;
  /** The last views of a subject that was still changing when time ran out. */
  readonly moving: readonly Content[];
  /** Why the subject did not count as settled, in case time ran out. */
  readonly whyUnsettled: () => string[];
}

/** What a wait has seen so far. */
export interface Progress {
  /** The last screen that passed the predicate, for as long as the wait could end with it. */
  readonly match: Screen | undefined;
  readonly holds: boolean;
  /** How often the predicate has gone from false to true. */
  readonly appearances: number;
}

export const NO_PROGRESS: Progress = { match: undefined, holds: false, appearances: 0 };

export function nextProgress(goal: Goal, before: Progress, screen: Screen, holds: boolean): Progress {
  if (holds) return { match: screen, holds, appearances: before.appearances + Number(!before.holds) };
  return { ...before, holds, match: goal.keeps === 'match' ? before.match : undefined };
}
