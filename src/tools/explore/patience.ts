// How long a program gets. Each wait here ends as soon as the program is proven idle.
import { NO_PATIENCE } from '../../session/pace/goals.js';
import { currentScope } from '../../session/scope.js';
import type { Session } from '../../session/session.js';
import { programOf } from '../../session/subjects/subject.js';
import { waitQuietly } from '../../session/waiting/wait.js';

/** Why a run is played, which decides how long the program gets. */
export type Purpose = 'search' | 'shrink' | 'confirm';

/** How long a program gets for one action. */
export interface Patience {
  readonly settleMs: number;
  readonly stallMs: number;
}

export const QUICK: Patience = { settleMs: 30, stallMs: 250 };
/** Long enough for the `dialog` program, which repaints 455 ms after a resize. */
export const LONG_WAIT_MS = 1000;

/** The time limits for the first check after an action, and for the second check if the first finds a fault. */
export function patienceFor(purpose: Purpose, { settleMs, timeoutMs }: Session): [first: Patience, second: Patience] {
  const full = { settleMs: Math.max(settleMs, LONG_WAIT_MS), stallMs: Math.max(timeoutMs, LONG_WAIT_MS) };
  if (purpose === 'confirm') return [full, full];
  return [QUICK, purpose === 'search' ? full : { ...full, stallMs: LONG_WAIT_MS }];
}

/** Thrown when the test's own timeout is about to expire. */
export class OutOfTime extends Error {}

/** A wait that was cut short by the test's timeout proves nothing about the program. */
export function assertTimeLeft(): void {
  if ((currentScope()?.timeLeftMs ?? Infinity) < 1) throw new OutOfTime();
}

/** Lets `settleMs` of the program's quiet time pass since its last input, whatever it paints. */
export async function rest(session: Session, settleMs: number): Promise<void> {
  const { grid } = session.engine.screen();
  const limits = { settle: settleMs, timeout: session.timeoutMs + settleMs };
  await waitQuietly(programOf(session), { ...limits, goal: 'pause', test: () => true, view: () => grid });
  session.flushOutput();
  if (!session.io.isRunning) await session.exited;
}

/** Waits until the program has ended, or for `ms`. */
export async function untilEnd(session: Session, ms: number): Promise<void> {
  const test = (): boolean => session.isOver;
  await waitQuietly(programOf(session), { goal: 'sighting', test, timeout: ms, patienceMs: NO_PATIENCE });
  if (!session.io.isRunning) await session.exited;
}
