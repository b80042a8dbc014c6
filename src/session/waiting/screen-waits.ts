import { Screen } from '../../screen/screen.js';
import { MARKER_RULES } from '../../screen/search/wrapped-text.js';
import { required } from '../../support/collections.js';
import { TtysnapError } from '../../support/errors.js';
import type { ExitStatus } from '../../support/exit-status.js';
import { checkOptions } from '../../support/validate.js';
import type { Outcome, WaitRequest } from '../pace/goals.js';
import type { Session } from '../session.js';
import {
  type Condition,
  MARKER_WAIT_RULES,
  type MarkerWaitOptions,
  TIMEOUT_RULES,
  WAIT_RULES,
  type WaitOptions,
} from '../state/options.js';
import { screenOf, type Subject } from '../subjects/subject.js';
import { toAbsenceTest, toTest } from './condition.js';
import { describeCondition, waitError } from './diagnosis.js';
import { wait } from './wait.js';

/** Records a successful wait as a step in the trace, or throws an error that explains why the wait failed. */
function conclude(session: Session, outcome: Outcome, what: string, marker?: Condition): Screen {
  if (outcome.ended !== 'met') throw waitError(session, outcome, what, marker);
  session.noteAssertion(`wait for ${what}`, true);
  return outcome.value;
}

export async function waitOrThrow(
  session: Session,
  request: WaitRequest,
  what: string,
  marker?: Condition,
): Promise<Screen> {
  return conclude(session, await wait(screenOf(session), request), what, marker);
}

export async function waitFor(
  subject: Subject,
  condition: Condition,
  options?: MarkerWaitOptions,
  lookBackMs?: number,
): Promise<Screen> {
  const { session } = subject;
  const { wrapped, ...limits } = checkOptions(options, MARKER_WAIT_RULES, 'waitFor');
  const goal = (limits.settle ?? session.settleMs) === 0 ? 'presence' : 'appearance';
  const marker = describeCondition(condition);
  const outcome = await wait(subject, { ...limits, goal, lookBackMs, test: toTest(condition, wrapped) });
  const screen = conclude(session, outcome, marker, condition);
  if (outcome.holds) return screen;
  return new Screen({ ...screen.state, replacement: { marker, grid: session.engine.screen().grid } });
}

export async function waitForGone(
  subject: Subject,
  condition: Condition,
  options?: MarkerWaitOptions,
): Promise<Screen> {
  const { wrapped, ...limits } = checkOptions(options, MARKER_WAIT_RULES, 'waitForGone');
  const outcome = await wait(subject, {
    ...limits,
    goal: 'lasting',
    test: toAbsenceTest(condition, wrapped),
  });
  const loss = outcome.value.state.losses?.text;
  if (loss) throw new TtysnapError('OUT_OF_RANGE', loss);
  const moving = outcome.holds ? outcome.moving : [];
  return conclude(subject.session, { ...outcome, moving }, `${describeCondition(condition)} to go`);
}

export function waitForSettled(session: Session, options?: WaitOptions): Promise<Screen> {
  const limits = checkOptions(options, WAIT_RULES, 'waitForSettled');
  return waitOrThrow(session, { ...limits, goal: 'settled', test: () => true }, 'the screen to settle');
}

export async function waitForFrame(
  subject: Subject,
  condition: Condition,
  options?: Omit<MarkerWaitOptions, 'settle'>,
): Promise<Screen> {
  const { wrapped, ...checked } = checkOptions(options, { ...TIMEOUT_RULES, ...MARKER_RULES }, 'waitForFrame');
  const shows = toTest(condition, wrapped);
  const { session } = subject;
  let found = session.framesSinceAction().find((screen) => shows(screen));
  // What a command wrote to a pipe is not on any frame.
  if (!found && subject.name === 'output' && shows(subject.read())) found = subject.read();
  let failure: { error: unknown } | undefined;
  const stopWatching = session.engine.history.watch((screen) => {
    try {
      if (!found && !failure && shows(screen)) found = screen;
    } catch (error) {
      failure = { error };
    }
  });
  const request: WaitRequest = {
    ...checked,
    goal: 'sighting',
    test: () => found !== undefined || failure !== undefined,
  };
  await waitOrThrow(session, request, `a new frame with ${describeCondition(condition)}`, condition).finally(
    stopWatching,
  );
  if (failure) throw failure.error;
  session.lastKey.noteFinding({ test: shows, screen: required(found) });
  return required(found);
}

export async function waitForExit(session: Session, options?: Pick<WaitOptions, 'timeout'>): Promise<ExitStatus> {
  const limits = checkOptions(options, TIMEOUT_RULES, 'waitForExit');
  await waitOrThrow(session, { ...limits, goal: 'exit', test: () => session.isOver }, 'the program to exit');
  return session.exited;
}
