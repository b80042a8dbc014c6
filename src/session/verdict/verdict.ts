// The errors for a program that ended badly, when the test did not state that it expects that.
import { isNativeError } from 'node:util/types';
import { messageOf } from '../../support/errors.js';
import { describeExit, type ExitStatus } from '../../support/exit-status.js';
import { literal } from '../../support/literal.js';
import type { Session } from '../session.js';
import { crashSignalOf, demandedExit, type ExitTerms } from '../state/ending.js';
import { errorWithScreen } from '../waiting/describe-session.js';
import { describeLastError } from '../waiting/last-lines.js';

/** Returns the line of code with which a test would accept an ending. */
export type Advisor = (status: ExitStatus, session: Session) => string;

function literalOf({ signal, code }: ExitStatus): string {
  return signal ? `{ signal: '${signal}' }` : `{ code: ${code} }`;
}

export const adviseOption: Advisor = (status) => `start it with the option expectExit: ${literalOf(status)}`;

/**
 * Advice for a test that has the matchers. A matcher cannot accept an exit that follows a hang-up or contradicts
 * `expectExit`.
 */
export const adviseMatcher: Advisor = (status, session) => {
  if (session.ending.wasHungUp || session.options.expectExit) return adviseOption(status, session);
  return `add: await expect(term).toHaveExited(${literalOf(status)});`;
};

function describeEnding(status: ExitStatus, { ending, backend }: Session): string {
  const crashSignal = status.signal ? undefined : crashSignalOf(status);
  const meaning = crashSignal ? `, which is how a shell reports ${crashSignal}` : '';
  const how = backend.fault ? 'has failed' : describeExit(status) + meaning;
  const when = ending.wasHungUp ? 'As its terminal was closed, the' : 'The';
  return `${when} program ${how}, and the test does not say that it should.`;
}

const REPORTED_CRASH = 'The program left its screen to report a crash, though it then exited with code 0.';

export const HIDDEN_CRASH: readonly string[] = [REPORTED_CRASH, "If that is meant to happen, expect the ending 'any'."];

/** The exit of a program that has ended by itself, in a way that the test does not expect. */
export function unexpectedExitOf({ ending, exitBeforeClose }: Session): ExitStatus | undefined {
  return exitBeforeClose && ending.unstated() ? exitBeforeClose : undefined;
}

/** Tells of an ending that the test does not expect, if there is one. */
export function describeCrash(session: Session): string[] {
  const exit = unexpectedExitOf(session);
  if (!exit) return [];
  const plainExit = `The program ${describeExit(exit)}, which the test does not expect.`;
  return [session.ending.hidesCrash() ? REPORTED_CRASH : plainExit, ...describeLastError(session)];
}

/** Why an ending fails its test, and how the test could accept it. */
function explainEnding(status: ExitStatus, session: Session, terms: ExitTerms, advise: Advisor): string[] {
  if (session.ending.hidesCrash(terms)) return [...HIDDEN_CRASH];
  const { wasHungUp, replacedEnding } = session.ending;
  const demanded = demandedExit(terms);
  if (demanded && wasHungUp && !crashSignalOf(status)) return explainMissingExit(demanded);
  const remedy = `If that is meant to happen, ${advise(status, session)}`;
  if (demanded && !wasHungUp) {
    return [`The program ${describeExit(status)}, but ${literal(demanded)} was expected.`, remedy];
  }
  if (replacedEnding === undefined) return [describeEnding(status, session), remedy];
  return [
    `The program ${describeExit(status)}, but its golden says "${replacedEnding}". An update does not change that by itself.`,
    remedy,
  ];
}

export function explainMissingExit(demanded: object): string[] {
  return [
    `The program was expected to end with ${literal(demanded)}, but it was still running.`,
    "If it needs longer, wait for its exit first. If it need not end, expect the ending 'any'.",
  ];
}

/** The error for a program's ending, if that must fail its test. */
export function endingError(
  session: Session,
  advise: Advisor,
  terms: ExitTerms = session.ending.terms,
): Error | undefined {
  const { testError } = session.ending;
  if (testError?.isTold === false) {
    return isNativeError(testError.error) ? testError.error : new Error(messageOf(testError.error));
  }
  const status = session.ending.unstated(terms);
  return status && errorWithScreen(session, 'PROCESS_EXITED', explainEnding(status, session, terms, advise));
}

/** Throws the error for a program's ending, once. */
export function assertGoodEnding(session: Session): void {
  const error = endingError(session, adviseOption);
  if (!error) return;
  session.noteEndingStated();
  throw error;
}
