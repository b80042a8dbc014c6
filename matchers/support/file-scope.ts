import { RunClaims } from '../../src/goldens/claims.js';
import { fromRoot } from '../../src/goldens/run-folder.js';
import { readLoadedFile } from '../../src/goldens/storage/loaded-file.js';
import { dismissIdleKeepers } from '../../src/process/keeper/idle-keepers.js';
import type { Session } from '../../src/session/session.js';
import { isDebugging } from '../../src/support/debugging.js';
import { uniqueName } from '../../src/support/names.js';
import { FileRecorder, type Project } from '../../src/tools/runs/file-recorder.js';
import type { FileRecord } from '../../src/tools/runs/records.js';
import { SuiteHomes } from './homes.js';
import { loadedParts } from './loaded-parts.js';
import { Results } from './results.js';
import { type FailedTask, resultOfSuite, type SuiteEnding, type SuiteReader, SuiteResults } from './suite-results.js';
import { type FileGoldens, TestScope, type TestTraits } from './test-scope.js';
import type { Report } from './test-verdict.js';
import { describeThrown, type Thrown } from './thrown.js';

/** How many closed terminals a test keeps for their traces. The limit lets a test run thousands of terminals. */
const CLOSED_TERMINALS_KEPT = 8;

function isWorthKeeping({ isClosed, options, exit, ending }: Session): boolean {
  const mayFailTest = exit === undefined || ending.failsTest;
  return !isClosed || options.trace === 'on' || mayFailTest;
}

/** One run of one test file. Ends each test, closes the remaining terminals, and records the file's outcome. */
export class FileScope {
  /** For hooks that belong to no test. */
  readonly outside: TestScope;
  readonly homes: SuiteHomes;
  readonly #recorder: FileRecorder;
  readonly #results: Results;
  readonly #suiteResults: SuiteResults;

  constructor(path: string, project: Project, suites: SuiteReader, homes: SuiteHomes = new SuiteHomes()) {
    const file = fromRoot(path);
    this.#recorder = new FileRecorder(file, project);
    this.#results = new Results(this.#recorder);
    this.#suiteResults = new SuiteResults(suites);
    const traits: TestTraits = {
      isMeantToFail: false,
      isLastAttempt: true,
      suites: () => suites.running(),
      suiteOfHook: () => this.#suiteResults.current(),
      readResult: () => undefined,
    };
    const goldens: FileGoldens = {
      file,
      execution: this.#recorder.execution,
      usedFiles: new Set(),
      claims: new RunClaims({ holder: this.#recorder.execution.source, execution: uniqueName() }),
      loadedFile: readLoadedFile(path),
      hasFailure: false,
    };
    this.homes = homes;
    this.outside = new TestScope(file, goldens, traits, homes);
  }

  /** Records that this run has reached the file, so that if it never ends, an older run is not shown as the latest. */
  begin(): void {
    this.#recorder.begin();
  }

  startTest(test: unknown, name: string, traits: TestTraits): TestScope {
    this.#results.noteStart(test);
    return new TestScope(name, this.outside.goldens, traits, this.outside);
  }

  /** Assigns a new terminal to its test, or to the file. */
  own(session: Session, scope: TestScope): void {
    if (this.outside.isOver) {
      // A test that timed out can keep running after its file has ended, when nothing else would close its terminals.
      session.close().catch(() => {});
      return;
    }
    const owner = scope.isOver || session.options.closeAfter === 'file' ? this.outside : scope;
    owner.sessions.add(session);
    const spare = [...owner.sessions].filter((each) => !isWorthKeeping(each));
    for (const old of spare.slice(0, -CLOSED_TERMINALS_KEPT)) owner.sessions.delete(old);
  }

  /**
   * Called when a test's body has passed. Its hooks may remove what the programs need, such as a server, so the
   * programs handle their last input first. An error here must not stop the hooks from running: it is ignored, and
   * comes up again in the verdict.
   */
  async beforeHooks(scope: TestScope): Promise<void> {
    if (!scope.forgottenAwait()) {
      await loadedParts()
        ?.finishLastInputs(scope)
        .catch(() => {});
    }
  }

  /**
   * Saves the traces of a test and closes its terminals. `error` is why the test failed, if it did, and gets the trace
   * paths appended. `laterErrors` came after it, as from soft assertions. Throws if the test passed but must fail.
   * Without `test`, the error has been reported already.
   */
  async endTest(
    scope: TestScope,
    test: unknown,
    error: Thrown | undefined,
    laterErrors: readonly Thrown[] = [],
  ): Promise<void> {
    try {
      const parts = loadedParts();
      const hiddenFailure = error ? undefined : await parts?.findHiddenFailure(scope);
      scope.isOver = true;
      const cause = error ?? hiddenFailure;
      const errors = cause && test !== undefined ? [cause, ...laterErrors] : [];
      const report = parts?.reportOn(scope, errors, this.#recorder.key);
      if (cause) this.#fail(scope, test, report?.summary ?? describeThrown(cause), report?.failure);
      const attempt = { scope, redactor: scope.hasTerminals ? report?.redactor : undefined };
      if (scope !== this.outside) this.#results.noteEnd(test, attempt);
      if (cause && isDebugging()) await parts?.holdForDebugger(scope, cause);
      if (hiddenFailure) throw hiddenFailure;
    } finally {
      scope.isOver = true;
      await scope.release();
    }
  }

  /** Rolls back all goldens of a test that the runner failed in a later repeat, or after the test ended. */
  rollBack(test: unknown): void {
    for (const attempt of this.#results.passedAttemptsAt(test).toReversed()) attempt.rollBack();
  }

  /** `error` comes from a hook that belongs to no test. */
  async end(outcome: FileRecord['outcome'], error: Thrown | undefined, ending: SuiteEnding): Promise<void> {
    let finalOutcome: FileRecord['outcome'] = 'failed';
    try {
      this.#results.takeAll();
      const failedSuites = ending.failures.filter(({ isSuite }) => isSuite);
      for (const suite of failedSuites) this.#reportSuite(suite);
      const isOfSuite = failedSuites.some((suite) => suite.error === error);
      await this.endTest(this.outside, isOfSuite ? undefined : this, error);
      finalOutcome = outcome;
    } finally {
      this.#suiteResults.conclude();
      if (!this.outside.result) this.outside.conclude(resultOfSuite(ending));
      dismissIdleKeepers();
      this.#recorder.end(finalOutcome, Array.from(this.outside.goldens.usedFiles, fromRoot));
    }
  }

  #reportSuite(suite: FailedTask): void {
    const report = suite.error && loadedParts()?.reportOn(this.outside, [suite.error], this.#recorder.key, suite.name);
    if (report?.failure) this.#recorder.addFailure(suite, report.failure);
  }

  #fail(scope: TestScope, test: unknown, summary: string, failure: Report['failure']): void {
    scope.failure = summary;
    if (scope.isLastAttempt && !scope.isMeantToFail) {
      scope.goldens.hasFailure = true;
      // Conclude at once: the terminals may be held open for a debugger long before the runner reports a result.
      scope.conclude({ outcome: 'failed', message: summary });
    }
    if (failure) this.#recorder.addFailure(test, failure);
    scope.rollBack();
  }
}
