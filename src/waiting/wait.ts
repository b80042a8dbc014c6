// The one wait loop, behind every wait, retrying matcher, locator and command.
import type { Grid } from '../grid/grid.js';
import type { Screen } from '../screen/screen.js';
import { now } from '../support/clock.js';
import type { WaitOptions } from '../session/options.js';
import { currentScope } from '../session/scope.js';
import type { Session } from '../session/session.js';
import { SettleTracker, type View } from './settle-tracker.js';

/**
 * When a wait ends:
 * - `sight`: as soon as the test holds.
 * - `seen`: once it has held and the screen has then settled, or has gone on moving for a grace.
 * - `lasting`: when it holds on a settled screen, or has held throughout a grace.
 * - `recurring`: as `lasting`, but once it has held twice, a moment in which it does not hold leaves the grace running.
 * - `settled`: when it holds on a settled screen.
 */
export type Until = 'first-match' | 'match-then-settle' | 'lasting-match' | 'recurring-match' | 'settled-match';

export interface Goal extends WaitOptions {
  readonly until: Until;
  readonly test: (screen: Screen) => boolean;
  readonly view?: View;
  /** Lets a screen settle before anything has been painted, for a goal that is not about what is painted. */
  readonly mayBeBlank?: boolean;
  /** Waits for the whole window even when the program is proven idle. */
  readonly isPatient?: boolean;
  /** Ends the wait at once. */
  readonly orElse?: () => boolean;
}

export interface Outcome {
  readonly ended: 'met' | 'timeout' | 'exit' | 'close';
  /** The screen that met the goal, or else the last one. */
  readonly screen: Screen;
  /** Whether the test held on the last look, so that only settling was missing. */
  readonly holds: boolean;
  /** How long the wait was allowed, and whether the test's own timeout set that. */
  readonly allowed: number;
  readonly cutShort: boolean;
  /** The quiet window that the screen had to keep, in ms. */
  readonly settle: number;
  /** The last views of a screen that was still changing when time ran out. */
  readonly moving: readonly Grid[];
}

export const DEFAULT_TIMEOUT = 5000;
const DEFAULT_SETTLE = 150;
const GRACE = 500;

export async function wait(session: Session, goal: Goal): Promise<Outcome> {
  const { until, test, mayBeBlank = false, view = (screen) => screen.maskedGrid } = goal;
  const settle = goal.settle ?? session.options.settle ?? DEFAULT_SETTLE;
  const timeout = goal.timeout ?? session.options.timeout ?? DEFAULT_TIMEOUT;
  const start = now();
  const scope = currentScope();
  const testLeft = (scope?.deadline ?? Infinity) - start;
  const allowed = Math.min(timeout, Math.max(testLeft, 0));
  const endsAtSight = until === 'first-match' || (until === 'match-then-settle' && settle === 0);
  const stillness = endsAtSight ? undefined : new SettleTracker(session, view, settle, mayBeBlank);
  let holds = false;
  const finish = (ended: Outcome['ended'], screen: Screen): Outcome => {
    scope?.noteWaitEnded();
    session.hasAnswered ||= ended === 'met';
    const recent = ended === 'timeout' && stillness ? stillness.seen.filter(({ at }) => at > start + allowed / 2) : [];
    return {
      ended,
      screen: session.withProvenance(screen),
      holds,
      allowed,
      cutShort: allowed < timeout,
      settle,
      moving: recent.length > 1 ? recent.map(({ grid }) => grid) : [],
    };
  };

  let met: Screen | undefined;
  let graceFrom: number | undefined;
  let appearances = 0;
  for (;;) {
    const isLastLook = now() - start >= allowed;
    if (isLastLook) session.program.drain();
    const { version, isOver } = session;
    const screen = session.engine.screen();
    stillness?.observe();
    const heldBefore = holds;
    holds = test(screen);
    if (holds && !heldBefore) appearances++;
    const isBlinking = appearances > 1;
    if (holds) {
      met = screen;
    } else if (until !== 'match-then-settle') {
      met = undefined;
      if (until !== 'recurring-match' || !isBlinking) graceFrom = undefined;
    }

    if (goal.orElse?.()) return finish('met', screen);
    if (met && (!stillness || isOver)) return finish('met', met);
    if (isOver) return finish(session.endedBeforeClose ? 'exit' : 'close', screen);
    const hasGrace = until !== 'first-match' && until !== 'settled-match';
    if (isLastLook) {
      const isEnough =
        met &&
        (until === 'match-then-settle' ||
          stillness!.isQuiet ||
          (hasGrace && graceFrom !== undefined && allowed >= GRACE));
      return isEnough ? finish('met', met!) : finish('timeout', screen);
    }

    // An update that is never closed shows itself when our patience ends, with no event to say so.
    let pause = Math.max(session.engine.paintingUntil - now(), 0) || Infinity;
    if (met && stillness) {
      const verdict = await stillness.assess(!goal.isPatient);
      if (verdict === true) return finish('met', met);
      pause = verdict;
      if (hasGrace && (mayBeBlank || session.hasPainted) && session.inputsPending === 0) {
        graceFrom ??= stillness.calm;
        // A marker that blinks gets a second grace to come back in, so that the result does not depend on its phase.
        const graces = isBlinking && !holds ? 2 : 1;
        const left = graceFrom + graces * Math.max(GRACE, settle * 3) - stillness.calm;
        if (left <= 0) return finish('met', met);
        pause = Math.min(pause, left);
      }
    }
    await session.nextEvent(version, Math.min(pause, start + allowed - now()));
  }
}
