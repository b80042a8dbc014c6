// Before the verdict, a program deals with its last input, so that a crash on a test's last key does not race with it.
import { resolvesWithin } from '../support/clock.js';
import { demandedExit, type ExitTerms } from './ending.js';
import type { Session } from './session.js';
import { DEFAULT_TIMEOUT_MS } from './waiting/defaults.js';
import { programOf } from './waiting/subject.js';
import { waitQuietly } from './waiting/wait.js';
import { isFirstUse } from '../support/shared.js';

/** How long the children and timers that the last key has set off are waited for. */
const LATE_WORK_MS = 1000;
const CHILD_POLL_MS = 20;

async function untilPause(session: Session): Promise<void> {
  await waitQuietly(programOf(session), { goal: 'pause', test: () => true, timeout: DEFAULT_TIMEOUT_MS });
}

/** What a program starts as it boots is often the real program, behind a wrapper, so only its first second counts. */
function childrenCountFrom({ lastKey, clock }: Session): number {
  return lastKey.isStart ? clock.now() - LATE_WORK_MS : lastKey.before.at;
}

/** Waits while a child that the last key started is running and may end in time. Tells whether there was one. */
async function untilChildrenEnd(session: Session, deadline: number): Promise<boolean> {
  const { backend, pace, clock } = session;
  let hasWaited = false;
  while (!session.isOver && clock.now() < deadline && backend.hasChildSince?.(childrenCountFrom(session))) {
    if (await pace.sleepsFor(deadline - clock.now())) break;
    hasWaited = true;
    await resolvesWithin(session.exited, CHILD_POLL_MS, clock);
  }
  return hasWaited;
}

async function finishLateWork(session: Session): Promise<void> {
  const { pace, clock } = session;
  const deadline = clock.now() + LATE_WORK_MS;
  let virtualMsLeft = LATE_WORK_MS;
  let hasWaited = await untilChildrenEnd(session, deadline);
  while (!session.isOver) {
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

/** What becomes of a terminal after a verdict: the same test goes on with it, a later test may, or it is closed. */
export type Future = 'in use' | 'shared' | 'closed';

/** A terminal that is not about to be closed keeps its virtual time. */
export async function finishLastInput(session: Session, future: Future): Promise<void> {
  if (session.isOver) return;
  const { input, lastKey } = session;
  const { virtualTime } = session.pace;
  const keepsTime = virtualTime && (future !== 'closed' || input.hasSetClock);
  if (keepsTime) await virtualTime.finishWork(DEFAULT_TIMEOUT_MS);
  else if (input.lastStep !== 'settled' || input.pendingCalls > 0) await untilPause(session);
  if (future !== 'in use' && !keepsTime && isFirstUse(lastKey, 'late work')) await finishLateWork(session);
  if (future === 'closed' && isFirstUse(lastKey, 'demanded exit')) await awaitDemandedExit(session);
  if (!session.io.isRunning) await resolvesWithin(session.exited, DEFAULT_TIMEOUT_MS, session.clock);
}

/** Gives a program that has to exit its time to do so. */
export async function awaitDemandedExit(session: Session, terms: ExitTerms = session.ending.terms): Promise<void> {
  const demanded = demandedExit(terms);
  const comesAtClose = demanded && 'signal' in demanded && demanded.signal === 'SIGHUP';
  if (!demanded || comesAtClose || session.isOver) return;
  const timeout = Math.min(session.timeoutMs, DEFAULT_TIMEOUT_MS);
  await waitQuietly(programOf(session), { goal: 'sighting', test: () => session.isOver, timeout, failFast: true });
}
