import { RunClaims } from '../../src/goldens/claims.js';
import { fromRoot } from '../../src/goldens/run-folder.js';
import { readLoadedFile } from '../../src/goldens/storage/loaded-file.js';
import { dismissIdleKeepers } from '../../src/process/keeper/idle-keepers.js';
import type { Session } from '../../src/session/session.js';
import { isDebugging } from '../../src/support/debugging.js';
import { uniqueName } from '../../src/support/names.js';
import { FileRecorder, type Project } from '../../src/tools/runs/file-recorder.js';
import type { FileRecord } from '../../src/tools/runs/records.js';
import { SuiteHomes, type Suites } from './homes.js';
import { loadedParts } from './loaded-parts.js';
import { Results } from './results.js';
import { type FileGoldens, TestScope, type TestTraits } from './test-scope.js';
import type { Report } from './test-verdict.js';
import { describeThrown, type Thrown } from './thrown.js';

/** How many closed terminals a test keeps for their traces, so that it can run thousands. */
const CLOSED_TERMINALS_KEPT = 8;

function isWorthKeeping({ isClosed, options, exit, ending }: Session): boolean {
  const mayFailTest = exit === undefined || ending.failsTest;
  return !isClosed || options.trace === 'on' || mayFailTest;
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
    const traits = { isMeantToFail: false, isLastAttempt: true, suites: suitesOfHook, readResult: () => undefined };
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

  /** Notes that the run has reached this file, so that an older run is not taken for the last if it never ends. */
  begin(): void {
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
    if (!scope.forgottenAwait()) {
      await loadedParts()
        ?.finishLastInputs(scope)
        .catch(() => {});
    }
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
      const parts = loadedParts();
      const hiddenFailure = error ? undefined : await parts?.findHiddenFailure(scope);
      scope.isOver = true;
      const cause = error ?? hiddenFailure;
      const report = parts?.reportOn(scope, cause ? [cause, ...laterErrors] : [], this.#recorder.key);
      if (cause) this.#fail(scope, test, report?.summary ?? describeThrown(cause), report?.failure);
      else if (scope === this.outside) scope.conclude({ outcome: 'passed', message: '' });
      const attempt = { scope, redactor: scope.hasTerminals ? report?.redactor : undefined };
      if (scope !== this.outside) this.#results.noteEnd(test, attempt);
      if (cause && isDebugging()) await parts?.holdForDebugger(scope, cause);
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
      dismissIdleKeepers();
      this.#recorder.end(finalOutcome, Array.from(this.outside.goldens.usedFiles, fromRoot));
    }
  }

  #fail(scope: TestScope, test: unknown, summary: string, failure: Report['failure']): void {
    scope.failure = summary;
    if (scope.isLastAttempt && !scope.isMeantToFail) {
      scope.goldens.hasFailure = true;
      // The terminals may be held open for a debugger long before the runner has its say.
      scope.conclude({ outcome: 'failed', message: summary });
    }
    if (failure) this.#recorder.addFailure(test, failure);
    scope.rollBack();
  }
}
