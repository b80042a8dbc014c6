import { basename, isAbsolute, relative } from 'node:path';
import { performance } from 'node:perf_hooks';
import stripAnsi from 'strip-ansi';
import { InlineGoldens } from '../../src/golden/inline-goldens.js';
import { projectRoot, saveRecord, saveTrace, type Failure, type FileRecord } from '../../src/report/output.js';
import { stopIdleWatchdog } from '../../src/pty/watchdog.js';
import { now } from '../../src/support/clock.js';
import { messageOf } from '../../src/support/errors.js';
import type { Session } from '../../src/terminal/session.js';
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
    this.outside = new TestScope(this.#path, {
      usedFiles: new Set(),
      takenFiles: new Set(),
      inline: new InlineGoldens(path),
    });
  }

  /** Notes that the run has reached this file, so that an older run is not taken for the last if it never ends. */
  begin(): void {
    this.#save('unfinished');
  }

  startTest(name: string, traits: TestTraits): TestScope {
    return new TestScope(name, this.outside.goldens, traits);
  }

  /** Gives a new terminal to its test, or to the file. */
  own(session: Session, scope: TestScope): void {
    (scope.isOver || session.options.closeAfter === 'file' ? this.outside : scope).sessions.add(session);
    // Only the last few closed terminals are kept for their traces, so that a test can run thousands.
    const closed = [...scope.sessions].filter((each) => each.isClosed && each.options.trace !== 'on');
    for (const old of closed.slice(0, -8)) scope.sessions.delete(old);
  }

  /**
   * Saves the traces of a test and closes its terminals. `error` is why it failed, if it did, and gets the paths of
   * the traces. Throws if the test passed only because a matcher was not awaited.
   */
  async endTest(scope: TestScope, test: unknown, error: Thrown | undefined): Promise<void> {
    const forgotten = error ? undefined : scope.forgottenAwait();
    const cause = error ?? forgotten;
    scope.isOver = true;
    if (cause && scope.hasRetries) scope.rollBack();
    const shared =
      cause && scope !== this.outside ? [...this.outside.sessions].filter((session) => !session.isClosed) : [];
    const traced = [...scope.sessions, ...shared].filter((session) => cause || session.options.trace === 'on');
    const [message, paths, notes] = [stripAnsi(messageOf(cause)), [] as string[], [] as string[]];
    try {
      for (const session of traced) paths.push(...[saveTrace(session, scope.name, this.#key) ?? []].flat());
    } catch (problem) {
      notes.push(`The trace could not be saved: ${messageOf(problem)}`);
    }
    const shown = (path: string): string =>
      fromRoot(path).startsWith('..') || isAbsolute(fromRoot(path)) ? path : fromRoot(path);
    if (cause) append(cause, [...paths.map((path) => `Trace: ${shown(path)}`), ...notes]);
    this.#failures.delete(test);
    if (cause && (traced.length + scope.mismatches.length > 0 || cause.name === 'TtysnapError')) {
      this.#failures.set(test, {
        test: scope.name,
        message,
        mismatches: scope.mismatches,
        traces: paths.map((path) => basename(path)),
      });
    }
    await Promise.all([...scope.sessions].map((session) => session.close()));
    if (forgotten) throw forgotten;
  }

  /** `error` is that of a hook that belongs to no test. */
  async end(outcome: FileRecord['outcome'], error: Thrown | undefined): Promise<void> {
    try {
      await this.endTest(this.outside, this, error);
    } finally {
      stopIdleWatchdog();
      this.#save(outcome);
    }
  }

  #save(outcome: FileRecord['outcome']): void {
    const [failures, goldenFiles] = [
      [...this.#failures.values()],
      Array.from(this.outside.goldens.usedFiles, fromRoot),
    ];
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
