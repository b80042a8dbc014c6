// Inspects a test's terminals when it ends: whether the test must fail after all, and what goes into its report.
import { basename } from 'node:path';
import stripAnsi from 'strip-ansi';
import type { Mismatch } from '../../src/goldens/call.js';
import { traceLine } from '../../src/goldens/run-folder.js';
import type { Redactor } from '../../src/screen/masks/redact.js';
import type { Session } from '../../src/session/session.js';
import { redactorOf } from '../../src/session/state/secrets.js';
import { finishLastInput } from '../../src/session/verdict/last-input.js';
import { adviseMatcher, endingError } from '../../src/session/verdict/verdict.js';
import { messageOf } from '../../src/support/errors.js';
import { holdOpen } from '../../src/tools/attach/debug-server.js';
import { type Failure, saveImages } from '../../src/tools/runs/records.js';
import { saveTrace } from '../../src/tools/trace/recorder.js';
import { lastScreenOf, mismatchesOf, redactMismatch, redactThrown } from './evidence.js';
import type { TestScope } from './test-scope.js';
import { append, describeThrown, type Thrown } from './thrown.js';

export interface Report {
  readonly redactor: Redactor;
  /** The message of the first error, before anything was appended to it. */
  readonly summary?: string | undefined;
  /** Only a failure that has to do with ttysnap is recorded. */
  readonly failure?: Failure | undefined;
}

function findBadEnding(sessions: readonly Session[]): Error | undefined {
  const failed = sessions.find(({ ending }) => ending.failsTest);
  return failed && endingError(failed, adviseMatcher);
}

export async function finishLastInputs(scope: TestScope): Promise<void> {
  scope.startClock(undefined);
  const finish = (session: Session): Promise<void> =>
    finishLastInput(session, scope.sessions.has(session) ? 'closed with its test' : 'shared');
  await Promise.all(scope.visibleSessions.map(finish));
}

/**
 * The error for a test whose body passed but which must still fail. Its terminals are closed unless an error is found
 * first.
 */
export async function findHiddenFailure(scope: TestScope): Promise<Error | undefined> {
  const forgotten = scope.forgottenAwait();
  if (forgotten) return forgotten;
  const sessions = scope.visibleSessions;
  await finishLastInputs(scope);
  const badEnding = findBadEnding(sessions);
  if (badEnding) return badEnding;
  await Promise.all([...scope.sessions].map((session) => session.close()));
  return findBadEnding(sessions);
}

function saveTraces(
  sessions: readonly Session[],
  name: string,
  key: string,
  redactor: Redactor,
): { paths: string[]; notes: string[] } {
  const paths: string[] = [];
  try {
    for (const session of sessions) {
      const path = saveTrace(session, name, key, redactor);
      if (path !== undefined) paths.push(path);
    }
    return { paths, notes: [] };
  } catch (problem) {
    return { paths, notes: [`The trace could not be saved: ${messageOf(problem)}`] };
  }
}

/** The screens that the test compared. If none of them has failed it, also what its terminals showed. */
function screensOfFailure(scope: TestScope, errors: readonly Thrown[], sessions: readonly Session[]): Mismatch[] {
  const theme = sessions[0]?.engine.screen().state.theme;
  const plain = errors.flatMap(mismatchesOf).map((mismatch) => ({ ...mismatch, theme }));
  const compared = [...scope.mismatches, ...plain];
  const whole = errors.map(describeThrown).join('\n\n');
  if (compared.some(({ message = '' }) => whole.includes(stripAnsi(message).trim()))) return compared;
  const timedOut = sessions.filter(({ lastFailure }) => lastFailure && errors[0]?.name === 'TtysnapError');
  const shown = timedOut.map((session) => lastScreenOf(session, session.lastFailure));
  return [...compared, ...(shown.length > 0 ? shown : sessions.map((session) => lastScreenOf(session, undefined)))];
}

/** Whether the hooks of a suite can have used a terminal: it is their own, or that of a suite or the file around them. */
const isInReachOf = (suite: string, { resultOwner }: Session): boolean =>
  resultOwner?.kind !== 'suite' || `${suite} `.startsWith(`${resultOwner.name} `);

/**
 * Saves the traces of a test, or of the `suite` whose hook has failed. Removes secrets from its errors, and appends the
 * trace paths to the first error.
 */
export function reportOn(scope: TestScope, errors: readonly Thrown[], recordKey: string, suite?: string): Report {
  const name = suite ?? scope.name;
  const redactor = redactorOf(scope.visibleSessions);
  const [cause] = errors;
  if (!cause) {
    const traced = [...scope.sessions].filter((session) => session.options.trace === 'on');
    saveTraces(traced, name, recordKey, redactor);
    return { redactor };
  }
  const sessions = scope.visibleSessions
    .filter((session) => scope.sessions.has(session) || !session.isClosed)
    .filter((session) => suite === undefined || isInReachOf(suite, session));
  const screens = screensOfFailure(scope, errors, sessions);
  const mismatches = screens.map((each) => redactMismatch(each, redactor));
  for (const error of errors) redactThrown(error, redactor);
  const summary = redactor.text(describeThrown(cause));
  const message = redactor.text(errors.map(describeThrown).join('\n\n'));
  for (const { readImages } of screens) {
    if (readImages) saveImages(readImages);
  }
  const { paths, notes } = saveTraces(sessions, name, recordKey, redactor);
  append(cause, [...paths.map(traceLine).filter((line) => !message.includes(line)), ...notes]);
  // This test has failed already, so the ending of a shared terminal must not fail the next one too.
  for (const session of scope.visibleSessions) session.noteEndingStated();
  const isOurs = sessions.length + mismatches.length > 0 || cause.name === 'TtysnapError';
  const failure = { test: redactor.text(name), message, mismatches, traces: paths.map((path) => basename(path)) };
  return { redactor, summary, failure: isOurs ? failure : undefined };
}

export function holdForDebugger(scope: TestScope, cause: Thrown): Promise<void> {
  return holdOpen(scope.visibleSessions, `"${scope.name}" has failed.\n${messageOf(cause)}`);
}
