import { basename } from 'node:path';
import { InlineGoldens } from '../../src/goldens/inline-goldens.js';
import { saveTrace } from '../../src/observe/trace/recorder.js';
import { stopIdleWatchdog } from '../../src/program/processes/watchdog.js';
import { RunClaims } from '../../src/records/claims.js';
import { FileRecorder, type Project } from '../../src/records/file-recorder.js';
import { type FileRecord, fromRoot, traceLine } from '../../src/records/output.js';
import { holdOpen } from '../../src/observe/attach/debug-server.js';
import { isDebugging } from '../../src/support/debugging.js';
import { messageOf } from '../../src/support/errors.js';
import { uniqueName } from '../../src/support/unique.js';
import { watchProcessKill } from '../../src/terminal/process-kill.js';
import { adviseMatcher, endingError } from '../../src/session/verdict.js';
import type { Redactor } from '../../src/screen/grid/redact.js';
import { redactorOf } from '../../src/session/secrets.js';
import type { Session } from '../../src/session/session.js';
import { Results } from './results.js';
import { type FileGoldens, TestScope, type TestTraits } from './test-scope.js';
import { append, describeThrown, mismatchesOf, redactMismatch, redactThrown, type Thrown } from './thrown.js';
import { finishLastInput } from '../../src/session/last-input.js';
import { SuiteHomes, type Suites } from './homes.js';

/** How many closed terminals a test keeps for their traces, so that it can run thousands. */
const CLOSED_TERMINALS_KEPT = 8;

function isWorthKeeping({ isClosed, options, exit, ending }: Session): boolean {
  const mayFailTest = exit === undefined || ending.failsTest;
  return !isClosed || options.trace === 'on' || mayFailTest;
}

function findBadEnding(sessions: readonly Session[]): Error | undefined {
  const failed = sessions.find(({ ending }) => ending.failsTest);
  failed?.noteUse();
  return failed && endingError(failed, adviseMatcher);
}

/** One run of one test file: it ends each test, closes what is left, and writes down how the file fared. */
export class FileScope {
  /** For hooks that belong to no test. */
  readonly outside: TestScope;
  readonly homes: SuiteHomes;
  readonly #recorder: FileRecorder;
  readonly #results: Results;

  /** `suitesOfHook` gives those of the hook that is running, or the file alone. */
  constructor(path: string, project: Project, suitesOfHook: () => Suites, homes: SuiteHomes = new SuiteHomes()) {
    const file = fromRoot(path);
    this.#recorder = new FileRecorder(file, project);
    this.#results = new Results(this.#recorder);
    const inline = new InlineGoldens(path);
    const traits = { isMeantToFail: false, isLastAttempt: true, suites: suitesOfHook, readResult: () => undefined };
    const goldens: FileGoldens = {
      file,
      execution: this.#recorder.execution,
      usedFiles: new Set(),
      claims: new RunClaims({ holder: this.#recorder.execution.source, execution: uniqueName() }),
      inline,
      hasFailure: false,
    };
    this.homes = homes;
    this.outside = new TestScope(file, goldens, traits, homes);
  }

  /** Notes that the run has reached this file, so that an older run is not taken for the last if it never ends. */
  begin(): void {
    watchProcessKill();
    this.#recorder.begin();
  }

  startTest(test: unknown, name: string, traits: TestTraits): TestScope {
    this.#results.noteStart(test);
    return new TestScope(name, this.outside.goldens, traits, this.outside);
  }

  /** Gives a new terminal to its test, or to the file. */
  own(session: Session, scope: TestScope): void {
    if (this.outside.isOver) {
      // A test that timed out can run on after its file has ended, and nobody is left to close its terminals.
      session.close().catch(() => {});
      return;
    }
    const owner = scope.isOver || session.options.closeAfter === 'file' ? this.outside : scope;
    owner.sessions.add(session);
    const spare = [...owner.sessions].filter((each) => !isWorthKeeping(each));
    for (const old of spare.slice(0, -CLOSED_TERMINALS_KEPT)) owner.sessions.delete(old);
  }

  /**
   * For a test whose own code has passed. Its hooks may take away what the programs need, such as a server, so they deal
   * with their last input first. An error of that must not keep the hooks from running, and comes again in the verdict.
   */
  async beforeHooks(scope: TestScope): Promise<void> {
    if (!scope.forgottenAwait()) await this.#finishLastInputs(scope).catch(() => {});
  }

  /** Why a test whose own code has passed must fail all the same, if it must. Its terminals stay open only then. */
  async findHiddenFailure(scope: TestScope): Promise<Error | undefined> {
    const forgotten = scope.forgottenAwait();
    if (forgotten) return forgotten;
    const sessions = this.#sessionsSeenBy(scope);
    await this.#finishLastInputs(scope);
    const badEnding = findBadEnding(sessions);
    if (badEnding) return badEnding;
    await Promise.all([...scope.sessions].map((session) => session.close()));
    return findBadEnding(sessions);
  }

  /**
   * Saves the traces of a test and closes its terminals. `error` is why it failed, if it did, and gets the paths of
   * the traces. `laterErrors` are those that came after it, as from soft assertions. Throws if the test had passed, but must not.
   */
  async endTest(
    scope: TestScope,
    test: unknown,
    error: Thrown | undefined,
    laterErrors: readonly Thrown[] = [],
  ): Promise<void> {
    try {
      const hiddenFailure = error ? undefined : await this.findHiddenFailure(scope);
      scope.isOver = true;
      const cause = error ?? hiddenFailure;
      const redactor = redactorOf(this.#sessionsSeenBy(scope));
      if (cause) this.#fail(scope, test, [cause, ...laterErrors], redactor);
      else this.#pass(scope, redactor);
      const attempt = { scope, redactor: scope.hasTerminals ? redactor : undefined };
      if (scope !== this.outside) this.#results.noteEnd(test, attempt);
      if (cause && isDebugging()) {
        await holdOpen(this.#sessionsSeenBy(scope), `"${scope.name}" has failed.\n${messageOf(cause)}`);
      }
      if (hiddenFailure) throw hiddenFailure;
    } finally {
      scope.isOver = true;
      await scope.release();
    }
  }

  /** Takes back all goldens of a test that the runner has failed: in a later repeat, or after its end. */
  rollBack(test: unknown): void {
    for (const attempt of this.#results.passedAttemptsAt(test).toReversed()) attempt.rollBack();
  }

  /** `error` is that of a hook that belongs to no test. */
  async end(outcome: FileRecord['outcome'], error: Thrown | undefined): Promise<void> {
    let finalOutcome: FileRecord['outcome'] = 'failed';
    try {
      this.#results.takeAll();
      await this.endTest(this.outside, this, error);
      finalOutcome = outcome;
    } finally {
      stopIdleWatchdog();
      this.#recorder.end(finalOutcome, Array.from(this.outside.goldens.usedFiles, fromRoot));
    }
  }

  async #finishLastInputs(scope: TestScope): Promise<void> {
    scope.startClock(undefined);
    const finish = (session: Session): Promise<void> =>
      finishLastInput(session, scope.sessions.has(session) ? 'closed with its test' : 'shared');
    await Promise.all(this.#sessionsSeenBy(scope).map(finish));
  }

  /** A test's own terminals, and those that all tests of the file share. */
  #sessionsSeenBy(scope: TestScope): Session[] {
    return [...new Set([...scope.sessions, ...this.outside.sessions])];
  }

  #pass(scope: TestScope, redactor: Redactor): void {
    if (scope === this.outside) scope.conclude({ outcome: 'passed', message: '' });
    const traced = [...scope.sessions].filter((session) => session.options.trace === 'on');
    if (traced.length > 0) this.#saveTraces(traced, scope, redactor);
  }

  #fail(scope: TestScope, test: unknown, errors: readonly [Thrown, ...Thrown[]], redactor: Redactor): void {
    const [cause] = errors;
    const mismatches = [...scope.mismatches, ...errors.flatMap(mismatchesOf)].map((each) =>
      redactMismatch(each, redactor),
    );
    for (const error of errors) redactThrown(error, redactor);
    scope.failure = redactor.text(describeThrown(cause));
    if (scope.isLastAttempt && !scope.isMeantToFail) {
      scope.goldens.hasFailure = true;
      // The terminals may be held open for a debugger long before the runner has its say.
      scope.conclude({ outcome: 'failed', message: scope.failure });
    }
    const sessions = this.#sessionsSeenBy(scope).filter((session) => scope.sessions.has(session) || !session.isClosed);
    const message = redactor.text(errors.map(describeThrown).join('\n\n'));
    const { paths, notes } = this.#saveTraces(sessions, scope, redactor);
    const newTraceLines = paths.map(traceLine).filter((line) => !message.includes(line));
    append(cause, [...newTraceLines, ...notes]);
    if (sessions.length + mismatches.length > 0 || cause.name === 'TtysnapError') {
      const traces = paths.map((path) => basename(path));
      this.#recorder.addFailure(test, { test: redactor.text(scope.name), message, mismatches, traces });
    }
    // This test has failed already, so the ending of a shared terminal must not fail the next one too.
    for (const { ending } of this.#sessionsSeenBy(scope)) ending.note({ type: 'stated' });
    scope.rollBack();
  }

  #saveTraces(
    sessions: readonly Session[],
    scope: TestScope,
    redactor: Redactor,
  ): { paths: string[]; notes: string[] } {
    const paths: string[] = [];
    try {
      for (const session of sessions) {
        const path = saveTrace(session, scope.name, this.#recorder.key, redactor);
        if (path !== undefined) paths.push(path);
      }
      return { paths, notes: [] };
    } catch (problem) {
      return { paths, notes: [`The trace could not be saved: ${messageOf(problem)}`] };
    }
  }
}
