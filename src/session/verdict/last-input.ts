// Before the verdict, a program deals with its last input, so that a crash on a test's last key does not race with it.
import { resolvesWithin } from '../../support/clock.js';
import { NO_PATIENCE } from '../pace/goals.js';
import type { Session } from '../session.js';
import { demandedExit, type ExitTerms } from '../state/ending.js';
import { DEFAULT_TIMEOUT_MS } from '../state/options.js';
import { programOf } from '../subjects/subject.js';
import { waitQuietly } from '../waiting/wait.js';

/** How long the children and timers that the last key has set off are waited for. */
const LATE_WORK_MS = 1000;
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
  const { pace, clock, lastKey } = session;
  const { time } = pace;
  const deadline = clock.now() + LATE_WORK_MS;
  const lastTimerAt = time.now() + LATE_WORK_MS;
  let hasWaited = await linger(session, lastKey.before.at + time.unseenTimerMs, () => !lastKey.isStart);
  hasWaited = (await untilChildrenEnd(session, deadline)) || hasWaited;
  while (runsTimers && !session.isOver) {
    const dueInMs = await pace.nextTimeoutMs();
    if (time.now() + dueInMs > lastTimerAt) break;
    await time.advance(Math.max(Math.ceil(dueInMs), 1));
    await untilChildrenEnd(session, deadline);
    hasWaited = true;
  }
  if (!hasWaited || session.isOver) return;
  if (!(await time.restInPlace(false))) await untilPause(session);
}

/** What becomes of a terminal after a verdict: the same test goes on with it, a later one may, or it is closed. */
export type Future = 'in use' | 'shared' | 'closed with its test' | 'closed by hand';

/** A terminal that is not about to be closed keeps its virtual time. */
export async function finishLastInput(session: Session, future: Future): Promise<void> {
  if (session.isOver) return;
  const { input, lastKey } = session;
  const isClosing = future === 'closed with its test' || future === 'closed by hand';
  const keepsTime = await session.pace.time.restInPlace(isClosing);
  // To close a mount cancels its timers, which a test may want to see.
  const runsTimers = session.process !== undefined || (future !== 'closed by hand' && !lastKey.isStart);
  if (!keepsTime && (input.lastStep !== 'settled' || input.pendingCalls > 0)) await untilPause(session);
  if (future !== 'in use' && !keepsTime && lastKey.claim('late work')) await finishLateWork(session, runsTimers);
  if (isClosing && lastKey.claim('demanded exit')) await awaitDemandedExit(session);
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
