// Before the verdict, a program deals with its last input, so that a crash on a test's last key does not race with it.
import { resolvesWithin } from '../support/clock.js';
import { demandedExit, type ExitTerms } from './ending.js';
import type { Session } from './session.js';
import { DEFAULT_TIMEOUT_MS } from './waiting/defaults.js';
import { NO_PATIENCE } from './waiting/goal.js';
import { programOf } from './waiting/subject.js';
import { waitQuietly } from './waiting/wait.js';
import { isFirstUse } from '../support/shared.js';

/** How long the children and timers that the last key has set off are waited for. */
const LATE_WORK_MS = 1000;
/** Textual, for one, shows nothing for 300 ms between the error in a handler and its exit. */
const AFTER_KEY_MS = 500;
const POLL_MS = 20;

async function untilPause(session: Session): Promise<void> {
  await waitQuietly(programOf(session), { goal: 'pause', test: () => true, timeout: DEFAULT_TIMEOUT_MS });
}

/** What a program starts as it boots is often the real program, behind a wrapper, so only its first second counts. */
function childrenCountFrom({ lastKey, clock }: Session): number {
  return lastKey.isStart ? clock.now() - LATE_WORK_MS : lastKey.before.at;
}

/** Waits up to a deadline, for as long as there is a reason and the program may wake. Tells whether it had to. */
async function linger(session: Session, deadline: number, hasReason: () => unknown): Promise<boolean> {
  const { pace, clock } = session;
  let hasWaited = false;
  while (!session.isOver && clock.now() < deadline && (await hasReason())) {
    if (await pace.sleepsFor(deadline - clock.now())) break;
    hasWaited = true;
    await resolvesWithin(session.exited, POLL_MS, clock);
  }
  return hasWaited;
}

function untilChildrenEnd(session: Session, deadline: number): Promise<boolean> {
  return linger(session, deadline, () => session.backend.hasChildSince?.(childrenCountFrom(session)));
}

async function finishLateWork(session: Session, runsTimers: boolean): Promise<void> {
  const { pace, clock, lastKey, process } = session;
  const deadline = clock.now() + LATE_WORK_MS;
  const hasUnknownTimers = process !== undefined && !pace.virtualTime && !lastKey.isStart;
  let virtualMsLeft = LATE_WORK_MS;
  let hasWaited = await linger(session, lastKey.before.at + AFTER_KEY_MS, () => hasUnknownTimers);
  hasWaited = (await untilChildrenEnd(session, deadline)) || hasWaited;
  while (runsTimers && !session.isOver) {
    const dueInMs = await pace.nextTimeoutMs();
    if (dueInMs > (pace.virtualTime ? virtualMsLeft : deadline - clock.now())) break;
    const stepMs = Math.max(Math.ceil(dueInMs), 1);
    virtualMsLeft -= stepMs;
    await (pace.virtualTime ? pace.virtualTime.advance(stepMs) : resolvesWithin(session.exited, stepMs, clock));
    await untilChildrenEnd(session, deadline);
    hasWaited = true;
  }
  if (!hasWaited || session.isOver) return;
  await (pace.virtualTime ? pace.virtualTime.finishWork(DEFAULT_TIMEOUT_MS) : untilPause(session));
}

/** What becomes of a terminal after a verdict: the same test goes on with it, a later one may, or it is closed. */
export type Future = 'in use' | 'shared' | 'closed with its test' | 'closed by hand';

/** A terminal that is not about to be closed keeps its virtual time. */
export async function finishLastInput(session: Session, future: Future): Promise<void> {
  if (session.isOver) return;
  const { input, lastKey } = session;
  const { virtualTime } = session.pace;
  const isClosing = future === 'closed with its test' || future === 'closed by hand';
  const keepsTime = virtualTime && (!isClosing || input.hasSetClock);
  // To close a mount cancels its timers, which a test may want to see.
  const runsTimers = session.process !== undefined || (future !== 'closed by hand' && !lastKey.isStart);
  if (keepsTime) await virtualTime.finishWork(DEFAULT_TIMEOUT_MS);
  else if (input.lastStep !== 'settled' || input.pendingCalls > 0) await untilPause(session);
  if (future !== 'in use' && !keepsTime && isFirstUse(lastKey, 'late work')) await finishLateWork(session, runsTimers);
  if (isClosing && isFirstUse(lastKey, 'demanded exit')) await awaitDemandedExit(session);
  if (!session.io.isRunning) await resolvesWithin(session.exited, DEFAULT_TIMEOUT_MS, session.clock);
}

/** Gives a program that has to exit its time to do so. */
export async function awaitDemandedExit(session: Session, terms: ExitTerms = session.ending.terms): Promise<void> {
  const demanded = demandedExit(terms);
  const comesAtClose = demanded && 'signal' in demanded && demanded.signal === 'SIGHUP';
  if (!demanded || comesAtClose || session.isOver) return;
  const timeout = Math.min(session.timeoutMs, DEFAULT_TIMEOUT_MS);
  await waitQuietly(programOf(session), {
    goal: 'sighting',
    test: () => session.isOver,
    timeout,
    patienceMs: NO_PATIENCE,
  });
}
