import { rmSync } from 'node:fs';
import { performance } from 'node:perf_hooks';
import { projectRoot, runFolderPath } from '../../goldens/run-folder.js';
import { now } from '../../support/clock.js';
import type { Execution } from '../../support/execution.js';
import { uniqueName } from '../../support/names.js';
import { type Failure, type FileRecord, saveRecord } from './records.js';

/** What tells a test file from the same one in another project of the run. */
export interface Project {
  readonly name: string;
  /** The runner does not name its projects, and runs no file twice for any other reason. */
  readonly isNameless?: boolean;
}

/** Writes down how one test file fares, as it goes. Tests must still run in a folder that cannot be written to. */
export class FileRecorder {
  /** It tells apart the runs of test files within one run of the tests. */
  readonly key: string;
  readonly execution: Execution;
  readonly #about: Pick<FileRecord, 'format' | 'file' | 'project' | 'twin' | 'startedAt'>;
  readonly #failures = new Map<unknown, { readonly failure: Failure; readonly path: string | undefined }>();
  #failureCount: number = 0;

  constructor(file: string, { name, isNameless }: Project) {
    const startedAt = performance.timeOrigin + now();
    const twin = isNameless ? uniqueName() : undefined;
    this.key = `${twin ?? name} ${file}`;
    this.execution = {
      source: `${projectRoot} ${name} ${file}`,
      round: twin ? runFolderPath() : uniqueName(),
      startedAt,
    };
    this.#about = { format: 1, file, project: name || undefined, twin, startedAt };
  }

  begin(): void {
    this.#save({ outcome: 'unfinished', failures: [], goldenFiles: [] }, this.key);
  }

  hasFailure(test: unknown): boolean {
    return this.#failures.has(test);
  }

  /** It takes the place of an earlier attempt's. */
  addFailure(test: unknown, failure: Failure): void {
    this.forgetFailure(test);
    this.#failureCount++;
    const key = `${this.key} failure ${this.#failureCount}`;
    const path = this.#save({ outcome: 'unfinished', failures: [failure], goldenFiles: [] }, key);
    this.#failures.set(test, { failure, path });
  }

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
