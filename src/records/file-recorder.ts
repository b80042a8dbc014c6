import { rmSync } from 'node:fs';
import { performance } from 'node:perf_hooks';
import { now } from '../support/clock.js';
import { saveRecord, type Failure, type FileRecord } from './output.js';

/** Writes down how one test file fares, as it goes. Tests must still run in a folder that cannot be written to. */
export class FileRecorder {
  /** It tells apart the runs of test files within one run of the tests. */
  readonly key: string;
  readonly #about: Pick<FileRecord, 'format' | 'file' | 'project' | 'startedAt'>;
  readonly #failures = new Map<unknown, { readonly failure: Failure; readonly path: string | undefined }>();
  #failureCount: number = 0;

  constructor(file: string, project: string) {
    this.key = `${project} ${file}`;
    this.#about = { format: 1, file, project: project || undefined, startedAt: performance.timeOrigin + now() };
  }

  begin(): void {
    this.#save({ outcome: 'unfinished', failures: [], goldenFiles: [] }, this.key);
  }

  addFailure(test: unknown, failure: Failure): void {
    this.#failureCount++;
    const key = `${this.key} failure ${this.#failureCount}`;
    const path = this.#save({ outcome: 'unfinished', failures: [failure], goldenFiles: [] }, key);
    this.#failures.set(test, { failure, path });
  }

  /** For a test that is tried again. */
  forgetFailure(test: unknown): void {
    const path = this.#failures.get(test)?.path;
    if (path) rmSync(path, { force: true });
    this.#failures.delete(test);
  }

  end(outcome: FileRecord['outcome'], goldenFiles: readonly string[]): void {
    const failures = Array.from(this.#failures.values(), ({ failure }) => failure);
    const path = this.#save({ outcome, failures, goldenFiles }, this.key);
    if (!path) return;
    for (const test of this.#failures.keys()) this.forgetFailure(test);
  }

  #save(state: Pick<FileRecord, 'outcome' | 'failures' | 'goldenFiles'>, key: string): string | undefined {
    try {
      return saveRecord({ ...this.#about, ...state }, key);
    } catch {
      return undefined;
    }
  }
}
