// What a test is told of an ending that is neither good nor stated.
import { isNativeError } from 'node:util/types';
import { describeExit, type ExitStatus } from '../program/exit-status.js';
import { crashSignalOf, type ExpectedExit } from './ending.js';
import type { Session } from './session.js';
import { resolvesWithin } from '../support/clock.js';
import { messageOf } from '../support/errors.js';
import { DEFAULT_TIMEOUT_MS } from './waiting/defaults.js';
import { errorWithScreen } from './waiting/describe-session.js';
import { programOf } from './waiting/subject.js';
import { waitQuietly } from './waiting/wait.js';

/** Gives the line that would state an ending. */
export type Advisor = (status: ExitStatus, session: Session) => string;

function literalOf({ signal, code }: ExitStatus): string {
  return signal ? `{ signal: '${signal}' }` : `{ code: ${code} }`;
}

export const adviseOption: Advisor = (status) => `start it with the option expectExit: ${literalOf(status)}`;

/** For a test that has the matchers. A matcher cannot see what comes after a hang-up or contradicts an option. */
export const adviseMatcher: Advisor = (status, session) => {
  const { fault } = session.backend;
  if (session.ending.wasHungUp || session.options.expectExit) return adviseOption(status, session);
  if (fault) return 'add: await expect(term.result).rejects.toThrow();';
  return `add: await expect(term).toHaveExited(${literalOf(status)});`;
};

function describeEnding(status: ExitStatus, { ending, backend }: Session): string {
  const crashSignal = status.signal ? undefined : crashSignalOf(status);
  const meaning = crashSignal ? `, which is how a shell reports ${crashSignal}` : '';
  const how = backend.fault ? 'has failed' : describeExit(status) + meaning;
  const when = ending.wasHungUp ? 'As its terminal was closed, the' : 'The';
  return `${when} program ${how}, and the test does not say that it should.`;
}

/** The error for a program's ending, if that must fail its test. */
export function endingError(
  session: Session,
  advise: Advisor,
  expected: ExpectedExit | undefined = session.options.expectExit,
): Error | undefined {
  const { testError } = session.ending;
  if (testError?.isTold === false) {
    return isNativeError(testError.error) ? testError.error : new Error(messageOf(testError.error));
  }
  const status = session.ending.unstated(expected);
  if (!status) return undefined;
  const lines = [describeEnding(status, session), `If that is meant to happen, ${advise(status, session)}`];
  return errorWithScreen(session, 'PROCESS_EXITED', lines);
}

/** Throws the error for a program's ending, once. */
export function assertGoodEnding(session: Session): void {
  const error = endingError(session, adviseOption);
  if (!error) return;
  session.ending.note({ type: 'stated' });
  throw error;
}

/**
 * Lets a program deal with its last input, so that a crash on a test's last key does not race with the verdict. A
 * terminal that `staysInUse` keeps its virtual time.
 */
export async function finishLastInput(session: Session, staysInUse: boolean): Promise<void> {
  if (session.isOver) return;
  const { lastStep, pendingCalls, hasSetClock } = session.input;
  const { virtualTime } = session.pace;
  if (virtualTime && (staysInUse || hasSetClock)) {
    await virtualTime.finishWork(DEFAULT_TIMEOUT_MS);
  } else if (lastStep !== 'settled' || pendingCalls > 0) {
    await waitQuietly(programOf(session), { goal: 'pause', test: () => true, timeout: DEFAULT_TIMEOUT_MS });
  }
  if (!session.io.isRunning) await resolvesWithin(session.exited, DEFAULT_TIMEOUT_MS, session.clock);
}
