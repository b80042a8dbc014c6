import type { Screen } from '../../screen/screen.js';
import type { Goal } from './goal.js';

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
