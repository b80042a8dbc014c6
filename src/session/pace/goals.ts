import type { Content } from '../../screen/cells/content.js';
import type { Screen } from '../../screen/screen.js';
import type { WaitOptions } from '../state/options.js';

/** The rules by which one kind of wait ends. */
export interface Goal {
  /** With a grace, a match also counts once it has held for a while on a screen that keeps moving. */
  readonly settling: 'none' | 'with grace' | 'without grace';
  /** What is kept when the test stops holding. The grace is kept only for a match that has come back before. */
  readonly keeps?: 'match' | 'grace';
  /** It may end only with a screen of which the test holds, though the match is kept. */
  readonly mustHoldAtEnd?: true;
  /** On a virtual clock, it runs only the timers that are due just after the last key. */
  readonly isBrief?: true;
  /** It fails as soon as the subject has settled on a screen of which the test does not hold. */
  readonly isRefutable?: true;
  /** On a virtual clock, it searches no further than one window, and sees all of that after the last key. */
  readonly looksOneWindow?: true;
  /** The subject may settle before it has shown anything. */
  readonly acceptsBlank?: boolean;
  /** The goal of a check. If the check was true before the last key, this one takes its place. */
  readonly ifTrueBefore?: Goal;
  /** No proof that the program is idle shortens the quiet window. */
  readonly takesWholeWindow?: true;
  /** Its caller goes on if it is missed, so its timeout holds under TTYSNAP_DEBUG too. */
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
  /** `waitFor`: the marker has been seen, and the rest of its paint has come. */
  appearance: { settling: 'with grace', keeps: 'match', ifTrueBefore: STILL_TRUE },
  /** A golden on a virtual clock, which looks once. */
  look: { settling: 'with grace', keeps: 'match' },
  /** `.not`, for something that came with the last key. What was there before, or a check has found, gets longer. */
  absence: { settling: 'with grace', isRefutable: true, looksOneWindow: true },
  /** `.not`, for something that the last key was to take away. A virtual clock is not run until it goes by itself. */
  removal: { settling: 'with grace', looksOneWindow: true },
  /** `waitForGone`, counts, and `.not` for something that a check has found. */
  lasting: { settling: 'with grace' },
  /** What a locator clicks, which may blink. */
  target: { settling: 'with grace', keeps: 'grace' },
  /** A whole screen. */
  settled: { settling: 'without grace' },
  /** A moment to go on in, or to close in. */
  pause: { settling: 'with grace', isOptional: true },
  /** A better screen for a golden than the one in hand. */
  candidate: { settling: 'without grace', isOptional: true },
  /** These two are for a program that waits on the network, as an agent does. */
  lastingWindow: { settling: 'with grace', takesWholeWindow: true },
  settledWindow: { settling: 'without grace', takesWholeWindow: true },
} as const satisfies Record<string, Goal>;

/** The part of a screen that has to settle. */
export type View = (screen: Pick<Screen, 'masked'> & Partial<Pick<Screen, 'cursor'>>) => Content;

export type GoalName = keyof typeof GOALS;

export type Patience = (screen: Screen) => number;

export const NO_PATIENCE: Patience = () => 0;

export interface WaitRequest extends WaitOptions {
  readonly goal: GoalName;
  readonly test: (screen: Screen) => boolean;
  /** Once this holds, the goal counts as met, whatever `test` says. */
  readonly shortcut?: ((screen: Screen) => boolean) | undefined;
  /** For an absence: a screen without what should be absent. It tells whether an earlier check has found just that. */
  readonly erase?: ((screen: Screen) => Screen) | undefined;
  readonly view?: View | undefined;
  /** How far a screen is from passing. A wait that fails on a screen that blinks gives the nearer phase. */
  readonly distance?: ((screen: Screen) => number) | undefined;
  /** For how long after a key's call a check may still look back at what showed during it. The default is `settle`. */
  readonly lookBackMs?: number | undefined;
  /** For how long it bears with a screen once the program is proven to sleep until the timeout. */
  readonly patienceMs?: Patience | undefined;
  /** It is a matcher's, and so leaves a virtual clock where the test has put it. */
  readonly isAssertion?: boolean | undefined;
}

export interface Outcome {
  readonly ended: 'met' | 'refuted' | 'timeout' | 'asleep' | 'exit' | 'close';
  /** The screen that met the goal, or else the last one. */
  readonly value: Screen;
  /** Whether the test held of the last screen. In a failed wait, only settling was missing then. */
  readonly holds: boolean;
  /** Whether an absence was judged without waiting for what is there to go by itself. */
  readonly didNotWaitItOut: boolean;
  readonly allowedMs: number;
  /** Whether the test's own timeout ended it. */
  readonly wasCutShort: boolean;
  /** Since when the subject has looked as it does, on the session's clock. It may have done so for longer. */
  readonly stillSince: number;
  /** The quiet window that the subject had to keep. */
  readonly settleMs: number;
  /** The last views of a subject that was still changing when time ran out. */
  readonly moving: readonly Content[];
  /** Why the subject did not count as settled, in case time ran out. */
  readonly whyUnsettled: () => string[];
}

/** What a wait has seen so far. */
export interface Progress {
  /** The last screen of which the test held, for as long as the wait could end with it. */
  readonly match: Screen | undefined;
  readonly holds: boolean;
  /** How often the test has gone from failing to holding. */
  readonly appearances: number;
}

export const NO_PROGRESS: Progress = { match: undefined, holds: false, appearances: 0 };

export function nextProgress(goal: Goal, before: Progress, screen: Screen, holds: boolean): Progress {
  if (holds) return { match: screen, holds, appearances: before.appearances + Number(!before.holds) };
  return { ...before, holds, match: goal.keeps === 'match' ? before.match : undefined };
}
