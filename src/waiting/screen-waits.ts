import type { ExitStatus } from '../backend/exit-status.js';
import { explainBlankFailure } from '../screen/provenance.js';
import { Screen } from '../screen/screen.js';
import { WAIT_RULES, type Condition, type WaitOptions } from '../session/options.js';
import type { Session } from '../session/session.js';
import { required } from '../support/required.js';
import { checkOptions } from '../support/validate.js';
import { toTest } from './condition.js';
import { describeCondition, waitError } from './diagnosis.js';
import { wait, type Goal } from './wait.js';

/** Waits for a goal, or throws the full account of why it was not met. */
export async function waitOrThrow(session: Session, goal: Goal, what: string, marker?: Condition): Promise<Screen> {
  const outcome = await wait(session, goal);
  if (outcome.ended !== 'met') throw waitError(session, outcome, what, marker);
  return outcome.value;
}

export async function waitFor(session: Session, condition: Condition, options?: WaitOptions): Promise<Screen> {
  const goal: Goal = {
    ...checkOptions(options, WAIT_RULES, 'waitFor'),
    until: 'match-then-settle',
    test: toTest(condition),
  };
  const marker = describeCondition(condition);
  const outcome = await wait(session, goal);
  if (outcome.ended !== 'met') throw waitError(session, outcome, marker, condition);
  if (outcome.holds) return outcome.value;
  return new Screen({ ...outcome.value.state, replacement: { marker, grid: session.engine.screen().grid } });
}

export async function waitForGone(session: Session, condition: Condition, options?: WaitOptions): Promise<Screen> {
  const isThere = toTest(condition);
  const outcome = await wait(session, {
    ...checkOptions(options, WAIT_RULES, 'waitForGone'),
    until: 'lasting-match',
    test: (screen) => !isThere(screen),
  });
  const what = `${describeCondition(condition)} to go`;
  if (outcome.ended !== 'met') throw waitError(session, outcome.holds ? outcome : { ...outcome, moving: [] }, what);
  const objection = explainBlankFailure(outcome.value.state, 'comparing');
  if (objection) throw waitError(session, { ...outcome, ended: 'exit' }, what, undefined, objection);
  return outcome.value;
}

export function waitForSettled(session: Session, options?: WaitOptions): Promise<Screen> {
  const goal: Goal = {
    ...checkOptions(options, WAIT_RULES, 'waitForSettled'),
    until: 'settled-match',
    test: () => true,
  };
  return waitOrThrow(session, goal, 'the screen to settle');
}

export async function waitForFrame(session: Session, condition: Condition, options?: WaitOptions): Promise<Screen> {
  const checked = checkOptions(options, WAIT_RULES, 'waitForFrame');
  const shows = toTest(condition);
  const { engine, input } = session;
  let found = engine.frames().find(({ screen, serial }) => serial > input.frameBeforeAction && shows(screen))?.screen;
  let failure: { error: unknown } | undefined;
  const stopWatching = engine.history.watch((screen) => {
    try {
      if (!found && !failure && shows(screen)) found = screen;
    } catch (error) {
      failure = { error };
    }
  });
  const goal: Goal = { ...checked, until: 'first-match', test: () => found !== undefined || failure !== undefined };
  await waitOrThrow(session, goal, `a new frame with ${describeCondition(condition)}`, condition).finally(stopWatching);
  if (failure) throw failure.error;
  return required(found);
}

export async function waitForExit(session: Session, options?: WaitOptions): Promise<ExitStatus> {
  const checked = checkOptions(options, WAIT_RULES, 'waitForExit');
  await waitOrThrow(session, { ...checked, until: 'first-match', test: () => session.isOver }, 'the program to exit');
  const status = await session.exited;
  session.exitTracker.reveal();
  return status;
}
