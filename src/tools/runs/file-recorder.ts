import { rmSync } from 'node:fs';
import { performance } from 'node:perf_hooks';
import { projectRoot, runFolderPath } from '../../goldens/run-folder.js';
import { now } from '../../support/clock.js';
import type { Execution } from '../../support/execution.js';
import { uniqueName } from '../../support/names.js';
import { type Failure, type FileRecord, saveRecord } from './records.js';

/** Distinguishes runs of the same test file in different projects. */
export interface Project {
  readonly name: string;
  /** True if the runner does not name its projects. Such a runner runs a file twice only for different projects. */
  readonly isNameless?: boolean;
}

/**
 * Records a test file's results as they arrive. It ignores write errors, since tests must run in a read-only folder.
 */
export class FileRecorder {
  /** Identifies this run of the test file within the whole test run. */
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

  /** Replaces the failure from an earlier attempt of the same test. */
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
