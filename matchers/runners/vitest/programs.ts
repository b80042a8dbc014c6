// Tells Vitest which files Node programs have loaded and run. This uses the worker's private RPC channel to the main
// process, the only way that needs no second line of config.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import * as vitest from 'vitest';
import type { LoadedScript } from '../../../src/addons/node/messages.js';
import type { ScriptObserver } from '../../../src/addons/node/script-observer.js';
import { uniqueName } from '../../../src/support/names.js';
import { ProgramCoverage, rangesFor } from '../../support/program-coverage.js';
import { type WorkerState, workerState } from './internals.js';
import { mappedCodeOf } from './vite-build.js';

/** Vitest merges coverage offsets by URL, and a test that imports the same file has different offsets. */
const OWN_QUERY = '?ttysnap';

const withSlashes = (path: string): string => path.replaceAll('\\', '/');

/** The Node programs of one test file. */
export class VitestPrograms implements ScriptObserver {
  readonly wantsCoverage: boolean;
  readonly #worker: WorkerState = workerState();
  readonly #testPath: string;
  readonly #paths = new Set<string>();
  readonly #coverage = new ProgramCoverage();

  constructor(testPath: string) {
    const { coverage } = this.#worker.config;
    this.#testPath = testPath;
    this.wantsCoverage = coverage?.enabled === true && coverage.provider === 'v8';
  }

  get isWanted(): boolean {
    // Before Vitest 4.1, the worker's RPC channel has different methods.
    const canReport = 'TestRunner' in vitest;
    return canReport && (this.wantsCoverage || this.#worker.config.watch === true);
  }

  observe(scripts: readonly LoadedScript[]): void {
    for (const script of scripts) {
      this.#paths.add(script.path);
      this.#coverage.add(script);
    }
  }

  /** Called once all terminals of the file have closed. */
  async report(): Promise<void> {
    const { rpc } = this.#worker;
    await Promise.all(Array.from(this.#paths, (path) => rpc.ensureModuleGraphEntry(withSlashes(path), this.#testPath)));
    if (this.wantsCoverage && this.#paths.size > 0) await this.#reportCoverage();
  }

  get #environment(): string {
    return this.#worker.environment.viteEnvironment ?? this.#worker.environment.name;
  }

  /** Vitest reads offsets as positions in its own build of a file, so the counts are mapped onto that build. */
  async #reportCoverage(): Promise<void> {
    const result = [];
    for (const [path, scripts] of this.#coverage.bySource()) {
      const code = path.includes('node_modules') ? undefined : await this.#vitestsCodeOf(path);
      if (code === undefined) continue;
      const functions = [{ functionName: '', isBlockCoverage: true, ranges: rangesFor(code, path, scripts) }];
      result.push({ scriptId: '0', url: pathToFileURL(path).href + OWN_QUERY, functions });
    }
    await this.#worker.rpc.onAfterSuiteRun({
      coverage: this.#payloadFor({ result }),
      testFiles: [this.#testPath + OWN_QUERY],
      environment: this.#environment,
      projectName: this.#worker.ctx.projectName,
    });
  }

  /** Returns undefined for a file that is deleted or that Vite cannot build. Vitest's report omits such files too. */
  async #vitestsCodeOf(path: string): Promise<string | undefined> {
    const runsFilesAsWritten = this.#worker.config.experimental?.viteModuleRunner === false;
    if (runsFilesAsWritten) return existsSync(path) ? readFileSync(path, 'utf8') : undefined;
    const fetching = this.#worker.rpc.fetch(withSlashes(path) + OWN_QUERY, undefined, this.#environment);
    const build = await fetching.catch(() => undefined);
    return build && mappedCodeOf(build);
  }

  #payloadFor(coverage: object): unknown {
    const folder = this.#worker.config.coverage?.coverageFilesDirectory;
    if (folder === undefined) return coverage;
    const file = join(folder, `coverage-${uniqueName()}.json`);
    writeFileSync(file, JSON.stringify(coverage));
    return file;
  }
}
