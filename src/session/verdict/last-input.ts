// Lets a program handle its last input before the verdict, so that a crash on a test's last key is not missed.
import { resolvesWithin } from '../../support/clock.js';
import { NO_PATIENCE } from '../pace/goals.js';
import type { Session } from '../session.js';
import { demandedExit, type ExitTerms } from '../state/ending.js';
import { DEFAULT_TIMEOUT_MS } from '../state/options.js';
import { programOf } from '../subjects/subject.js';
import { waitQuietly } from '../waiting/wait.js';

/** How long to wait for the child processes and timers that the last key started. */
const LATE_WORK_MS = 1000;
const POLL_MS = 20;

async function untilPause(session: Session): Promise<void> {
  await waitQuietly(programOf(session), { goal: 'pause', test: () => true, timeout: DEFAULT_TIMEOUT_MS });
}

/**
 * A child that is started at boot is often the real program behind a wrapper, so only its first second is waited for.
 */
function childrenCountFrom({ lastKey, clock }: Session): number {
  return (lastKey.isStart ? clock.now() - LATE_WORK_MS : lastKey.before.at) - clock.leadMs;
}

/**
 * Waits while `hasReason` is truthy and the program may wake, up to a deadline. Time in which the program computes, as
 * when it formats a traceback, postpones that. Returns whether it had to wait.
 */
async function linger(session: Session, deadline: number, hasReason: () => unknown): Promise<boolean> {
  const { pace, clock } = session;
  let hasWaited = false;
  let busyMs = 0;
  while (!session.isOver && clock.now() < deadline + busyMs && (await hasReason())) {
    if (await pace.sleepsFor(deadline + busyMs - clock.now())) break;
    hasWaited = true;
    await resolvesWithin(session.exited, POLL_MS, clock);
    const before = clock.now();
    await pace.whileBusy?.(LATE_WORK_MS - busyMs);
    busyMs = Math.min(busyMs + clock.now() - before, LATE_WORK_MS);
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

/** What happens to a terminal after a verdict: the same test keeps using it, a later test may, or it is closed. */
export type Future = 'in use' | 'shared' | 'closed with its test' | 'closed by hand';

/** Lets the program handle its last input. Virtual time advances only if the terminal is about to be closed. */
export async function finishLastInput(session: Session, future: Future): Promise<void> {
  if (session.isOver) return;
  const { input, lastKey } = session;
  const isClosing = future === 'closed with its test' || future === 'closed by hand';
  const keepsTime = await session.pace.time.restInPlace(isClosing);
  // Closing a mount cancels its timers, which a test may want to check.
  const runsTimers = session.process !== undefined || (future !== 'closed by hand' && !lastKey.isStart);
  if (!keepsTime && (input.lastStep !== 'settled' || input.pendingCalls > 0)) await untilPause(session);
  if (future !== 'in use' && !keepsTime && lastKey.claim('late work')) await finishLateWork(session, runsTimers);
  if (isClosing && lastKey.claim('demanded exit')) await awaitDemandedExit(session);
  if (!session.io.isRunning) await resolvesWithin(session.exited, DEFAULT_TIMEOUT_MS, session.clock);
}

/** If the program is required to exit, gives it time to do so. */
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
