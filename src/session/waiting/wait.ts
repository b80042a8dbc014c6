// The one wait loop behind every wait, retrying matcher, locator and command. It is the same for all kinds of program.
import { drawPicture } from '../../screen/render/picture.js';
import type { Screen } from '../../screen/screen.js';
import { maxBy } from '../../support/collections.js';
import { isDebugging, tellDebugger } from '../../support/debugging.js';
import { TtysnapError } from '../../support/errors.js';
import { GOALS, nextProgress, NO_PROGRESS, type Outcome, type WaitRequest } from '../pace/goals.js';
import type { Wait, Watch } from '../pace/pace.js';
import { currentScope } from '../scope.js';
import type { SessionReader } from '../session.js';
import type { Subject } from '../subjects/subject.js';
import { type Plan, planWait } from './plan.js';

const NOTHING_PAINTED = 'The program has painted nothing, and an empty terminal proves nothing yet.';

interface Ending extends Pick<Outcome, 'ended' | 'value' | 'holds'> {
  /** Whether the wait ended because the subject had settled, or had kept changing for a grace period. */
  readonly hasSettled: boolean;
}

/** Even a shorter wait gets this long to read a long transcript, so that its result does not depend on chance. */
const LEAST_READING_MS = 250;

/** Reads a long transcript in slices. Throws at the deadline, since a partial transcript would prove nothing. */
function readAhead(subject: Subject, deadline: number): void {
  const { session } = subject;
  const giveUpAt = Math.max(deadline, session.clock.now() + LEAST_READING_MS);
  while (subject.readAhead?.()) {
    if (session.clock.now() < giveUpAt) continue;
    const message = `The wait timed out while the ${subject.name} was still being read, since it is so long. Raise the timeout.`;
    throw new TtysnapError('WAIT_TIMEOUT', message);
  }
}

async function readUntilEnd(
  subject: Subject,
  request: WaitRequest,
  { goal, glimpse, offence }: Plan,
  watch: Watch,
  deadline: number,
): Promise<Ending> {
  const { session } = subject;
  if (offence) return { ended: 'refuted', value: offence, holds: false, hasSettled: false };
  let progress = glimpse ? nextProgress(goal, NO_PROGRESS, glimpse, true) : NO_PROGRESS;
  for (;;) {
    const { isSteady, isOutOfTime } = await watch.sample();
    const isOver = session.isOver || session.ending.testError !== undefined;
    readAhead(subject, deadline);
    const screen = subject.read();
    const holds = request.test(screen);
    const end = (ended: Outcome['ended'], value: Screen = screen): Ending => ({
      ended,
      value,
      holds,
      hasSettled: false,
    });
    if (request.shortcut?.(screen) || (holds && goal.settling === 'none')) return end('met');
    if (glimpse && goal.settling === 'none') return { ...end('met', glimpse), holds: true };

    if (isSteady || isOver) progress = nextProgress(goal, progress, screen, holds);
    const match = goal.mustHoldAtEnd && !holds ? undefined : progress.match;
    if (isOver && match) return end('met', match);
    if (isOver) return end(session.exitBeforeClose ? 'exit' : 'close');

    watch.observe(screen, progress);
    if (match && (await watch.hasSettled(progress))) return { ...end('met', match), hasSettled: !isOutOfTime };
    if (isOutOfTime) return end('timeout');
    if (!holds && goal.isRefutable && (await watch.hasLasted())) return end('refuted');
    if (!holds && request.patienceMs && (await watch.hasSleptFor(request.patienceMs(screen)))) return end('asleep');
    await watch.pause();
  }
}

/** With TTYSNAP_DEBUG=1, a wait does not time out. Warns when it would have, so that it does not hang silently. */
function warnWhenOverdue(session: SessionReader, timeoutMs: number): () => void {
  return session.clock.after(timeoutMs, () => {
    const news = `A wait in "${session.owner}" would have timed out now, after ${timeoutMs} ms. It goes on.`;
    tellDebugger(`${news}\n${drawPicture(session.engine.screen().grid)}`);
  });
}

/** Records on the session what a successful wait has established, for later keys and checks. */
function noteMet(
  subject: Subject,
  { request, goal, settleMs }: Pick<Wait, 'request' | 'goal' | 'settleMs'>,
  screen: Screen,
  hasSettled: boolean,
): void {
  const { session } = subject;
  const hasKeptWindow = goal.settling !== 'none' && !goal.isBrief && settleMs > 0;
  session.noteWaitMet(hasKeptWindow ? 'settled' : 'first-sight');
  session.lastKey.noteFinding({ test: request.test, screen });
  if (request.goal === 'exit' && session.exitBeforeClose) session.noteExitAwaited();
  if (!hasSettled) return;
  session.lastKey.forgetGlimpses();
  // Part of the screen may settle before the rest, and a blocked handler has yet to respond.
  if (!request.view && !session.backend.awaited) session.lastKey.noteSettled(subject.name, settleMs);
}

/** A blinking screen counts as settled. Reports its phase closest to passing, so the failure is not about the blink. */
function withNearestPhase(outcome: Outcome, phases: readonly Screen[], { test, distance }: WaitRequest): Outcome {
  if (!distance || phases.length === 0 || phases.some(test)) return outcome;
  return { ...outcome, value: maxBy(phases, (screen) => -distance(screen)), moving: [] };
}

/** Like `wait`, but does not rethrow a component's error. The verdict reports that. */
export async function waitQuietly(subject: Subject, request: WaitRequest): Promise<Outcome> {
  const { session } = subject;
  const scope = currentScope();
  const { timeout: timeoutMs = session.timeoutMs, settle: settleMs = session.settleMs } = request;
  const isLifted = isDebugging() && !('isOptional' in GOALS[request.goal]);
  const deadline = isLifted ? Infinity : session.clock.now() + Math.min(timeoutMs, scope?.timeLeftMs ?? Infinity);
  readAhead(subject, deadline);
  const plan = planWait(subject, request, settleMs);
  const { goal } = plan;
  const watch = session.pace.begin({ subject, request, goal, timeoutMs, settleMs, isLifted });
  const cancelWarning = isLifted ? warnWhenOverdue(session, timeoutMs) : undefined;
  const ending = await readUntilEnd(subject, request, plan, watch, deadline).finally(() => {
    cancelWarning?.();
    watch.release?.();
  });
  const { ended, value, holds } = ending;
  scope?.noteWaitEnded();
  if (ended === 'met') noteMet(subject, { request, goal, settleMs }, value, ending.hasSettled);
  const timing = watch.finish(ended);
  function whyUnsettled(): string[] {
    if (ended !== 'timeout') return [];
    return subject.hasShownAnything() ? timing.whyUnsettled() : [NOTHING_PAINTED];
  }
  const outcome = { ended, value, holds, settleMs, ...timing, whyUnsettled };
  return withNearestPhase(outcome, timing.blinkPhases, request);
}

/** Reads a subject until the goal is met or cannot be. It does not throw for a goal that is missed. */
export async function wait(subject: Subject, request: WaitRequest): Promise<Outcome> {
  const outcome = await waitQuietly(subject, request);
  subject.session.assertNoFault();
  return outcome;
}

/** Waits until the subject has settled, or has kept changing for a grace period. */
export function waitForPause(subject: Subject, limits: Omit<WaitRequest, 'goal' | 'test'> = {}): Promise<Outcome> {
  return wait(subject, { ...limits, goal: 'pause', test: () => true });
}
