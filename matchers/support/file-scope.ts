import { basename, isAbsolute, relative } from 'node:path';
import { performance } from 'node:perf_hooks';
import stripAnsi from 'strip-ansi';
import { InlineGoldens } from '../../src/golden/inline-goldens.js';
import { stopIdleWatchdog } from '../../src/backend/processes/watchdog.js';
import { projectRoot, saveRecord, saveTrace, type Failure, type FileRecord } from '../../src/review/runs/output.js';
import { now } from '../../src/support/clock.js';
import { holdOpen } from '../../src/daemon/debug-server.js';
import { isDebugging } from '../../src/support/debugging.js';
import { messageOf } from '../../src/support/errors.js';
import { unnoticedCrash, watchProcessKill } from '../../src/terminal/crash.js';
import type { Session } from '../../src/session/session.js';
import { TestScope, type TestTraits } from './test-scope.js';

/** An error as a runner holds it. */
export interface Thrown {
  name?: string | undefined;
  message?: string | undefined;
  stack?: string | undefined;
}

const fromRoot = (path: string): string => relative(projectRoot, path).replaceAll('\\', '/');

/** Adds lines to the message of an error, where both runners will print them. */
function append(error: Thrown, lines: readonly string[]): void {
  if (lines.length === 0 || typeof error !== 'object' || error === null) return;
  const extra = `\n\n${lines.join('\n')}`;
  const { message = '', stack } = error;
  Reflect.set(error, 'message', message + extra);
  Reflect.set(
    error,
    'stack',
    stack?.replace(message, (found) => found + extra),
  );
}

/** How many closed terminals a test keeps for their traces, so that it can run thousands. */
const CLOSED_TERMINALS_KEPT = 8;

function isWorthKeeping({ isClosed, options, exit, exitTracker, backend }: Session): boolean {
  if (backend.fault?.isKnown === false) return true;
  const mayYetCrash = exit === undefined && !exitTracker.wasHungUp;
  return !isClosed || options.trace === 'on' || mayYetCrash || (exitTracker.hasCrashed && !exitTracker.isKnown);
}

function pathForMessage(path: string): string {
  const relativePath = fromRoot(path);
  return relativePath.startsWith('..') || isAbsolute(relativePath) ? path : relativePath;
}

/** One run of one test file: it ends each test, closes what is left, and writes down how the file fared. */
export class FileScope {
  /** For hooks that belong to no test. */
  readonly outside: TestScope;
  readonly #path: string;
  readonly #key: string;
  readonly #startedAt: number = performance.timeOrigin + now();
  readonly #failures = new Map<unknown, Failure>();

  /** `project` tells apart runs of the same file in one test run. */
  constructor(path: string, project: string = '') {
    this.#path = fromRoot(path);
    this.#key = `${project} ${this.#path}`;
    const inline = new InlineGoldens(path);
    this.outside = new TestScope(this.#path, {
      usedFiles: new Set(),
      takenFiles: new Set(),
      inline,
      hasFailure: false,
    });
  }

  /** Notes that the run has reached this file, so that an older run is not taken for the last if it never ends. */
  begin(): void {
    watchProcessKill();
    this.#save('unfinished');
  }

  startTest(name: string, traits: TestTraits): TestScope {
    return new TestScope(name, this.outside.goldens, traits);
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

  /** Why a test whose own code has passed must fail all the same, if it must. */
  async findHiddenFailure(scope: TestScope): Promise<Error | undefined> {
    const forgotten = scope.forgottenAwait();
    if (forgotten) return forgotten;
    const sessions = this.#sessionsSeenBy(scope);
    await Promise.all(sessions.map((session) => session.waitForRest()));
    return sessions.map((session) => unnoticedCrash(session)).find((error) => error !== undefined);
  }

  /**
   * Saves the traces of a test and closes its terminals. `error` is why it failed, if it did, and gets the paths of
   * the traces. Throws if the test had passed, but must not.
   */
  async endTest(scope: TestScope, test: unknown, error: Thrown | undefined): Promise<void> {
    try {
      const hiddenFailure = error ? undefined : await this.findHiddenFailure(scope);
      scope.isOver = true;
      const cause = error ?? hiddenFailure;
      this.#report(scope, test, cause);
      if (cause && isDebugging()) {
        await holdOpen(this.#sessionsSeenBy(scope), `"${scope.name}" has failed.\n${messageOf(cause)}`);
      }
      if (hiddenFailure) throw hiddenFailure;
    } finally {
      scope.isOver = true;
      await scope.release();
    }
  }

  /** `error` is that of a hook that belongs to no test. */
  async end(outcome: FileRecord['outcome'], error: Thrown | undefined): Promise<void> {
    let finalOutcome: FileRecord['outcome'] = 'failed';
    try {
      await this.endTest(this.outside, this, error);
      finalOutcome = outcome;
    } finally {
      stopIdleWatchdog();
      this.#save(finalOutcome);
    }
  }

  /** A test's own terminals, and those that all tests of the file share. */
  #sessionsSeenBy(scope: TestScope): Session[] {
    return [...new Set([...scope.sessions, ...this.outside.sessions])];
  }

  #report(scope: TestScope, test: unknown, cause: Thrown | undefined): void {
    this.#failures.delete(test);
    if (!cause) {
      const traced = [...scope.sessions].filter((session) => session.options.trace === 'on');
      this.#saveTraces(traced, scope);
      return;
    }
    if (scope.isLastAttempt && !scope.isMeantToFail) scope.goldens.hasFailure = true;
    const sessions = this.#sessionsSeenBy(scope).filter((session) => scope.sessions.has(session) || !session.isClosed);
    const message = stripAnsi(messageOf(cause));
    const { paths, notes } = this.#saveTraces(sessions, scope);
    append(cause, [...paths.map((path) => `Trace: ${pathForMessage(path)}`), ...notes]);
    if (sessions.length + scope.mismatches.length > 0 || cause.name === 'TtysnapError') {
      const traces = paths.map((path) => basename(path));
      this.#failures.set(test, { test: scope.name, message, mismatches: scope.mismatches, traces });
    }
    const crashed = sessions.filter(({ exitTracker }) => exitTracker.hasCrashed);
    // This test has failed already, so the crash of a shared terminal must not fail the next one too.
    for (const { exitTracker } of crashed) exitTracker.reveal();
    for (const { backend } of sessions) {
      if (backend.fault) backend.fault.isKnown = true;
    }
    const hasProgramFailed = sessions.some(({ exitTracker }) => exitTracker.failure !== undefined);
    if (scope.hasRetries || hasProgramFailed) scope.rollBack();
  }

  #saveTraces(sessions: readonly Session[], scope: TestScope): { paths: string[]; notes: string[] } {
    const paths: string[] = [];
    try {
      for (const session of sessions) {
        const path = saveTrace(session, scope.name, this.#key);
        if (path !== undefined) paths.push(path);
      }
      return { paths, notes: [] };
    } catch (problem) {
      return { paths, notes: [`The trace could not be saved: ${messageOf(problem)}`] };
    }
  }

  #save(outcome: FileRecord['outcome']): void {
    const failures = [...this.#failures.values()];
    const goldenFiles = Array.from(this.outside.goldens.usedFiles, fromRoot);
    try {
      saveRecord(
        { format: 1, file: this.#path, startedAt: this.#startedAt, outcome, failures, goldenFiles },
        this.#key,
      );
    } catch {
      // The record only serves `ttysnap report`. Tests must still run in a folder that cannot be written to.
    }
  }
}
