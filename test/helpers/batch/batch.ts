// To start a runner takes ten times as long as to run a small test file in it. So cases run at once, each in a folder of
// its own, and those that ask for the same flags and config share one run.
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import stripAnsi from 'strip-ansi';
import type { TestContext } from 'vitest';
import { Project, resultOf, RunnerProject, withPrelude, type Runner } from '../project.js';

interface Request {
  readonly folder: string;
  /** What a whole run must agree on. */
  readonly run: { readonly args: string[]; readonly config: object; readonly ci: Record<string, string> };
  readonly resolve: (result: ReturnType<typeof resultIn>) => void;
  readonly reject: (error: unknown) => void;
}

const ENTER_CASE = JSON.stringify(join(import.meta.dirname, 'enter-case.cjs'));
const REPORTER = join(import.meta.dirname, 'reporter.cjs');
/** Cases that have just got a result ask for their next run within this time. */
const GATHERING_MS = 50;

function resultIn(folder: string, { files, runErrors }: { files: Record<string, any>; runErrors: string[] }) {
  const own = Object.entries(files).flatMap(([path, file]) => (path.startsWith(`${folder}/`) ? [file] : []));
  const out = [...own.map((file) => file.out), ...runErrors.map((error) => `Unhandled: ${error}`)].join('\n');
  const hasFailed = own.length === 0 || runErrors.length > 0 || own.some((file) => file.hasFailed);
  const tests = own.flatMap((file) => file.tests);
  return { code: Number(hasFailed), out: stripAnsi(out), ...resultOf(tests, ...own.map((file) => file.snapshot)) };
}

class Batch {
  readonly root: RunnerProject;
  #waiting: Request[] = [];
  #isRunning = false;

  constructor(runner: Runner) {
    const start =
      runner === 'vitest'
        ? "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);"
        : '';
    this.root = new RunnerProject(runner, {
      'enter.js': `${start} require(${ENTER_CASE})(expect.getState().testPath);`,
    });
  }

  ask(folder: string, run: Request['run']) {
    return new Promise<ReturnType<typeof resultIn>>((resolve, reject) => {
      this.#waiting.push({ folder, run, resolve, reject });
      if (!this.#isRunning) {
        void this.#runAll();
      }
    });
  }

  async #runAll() {
    this.#isRunning = true;
    for (await pause(GATHERING_MS); this.#waiting.length > 0; await pause(GATHERING_MS)) {
      const alike = (first: Request) =>
        this.#waiting.filter(({ run }) => JSON.stringify(run) === JSON.stringify(first.run));
      const [group] = this.#waiting.map(alike).sort((a, b) => b.length - a.length);
      this.#waiting = this.#waiting.filter((request) => !group.includes(request));
      await this.#run(group).catch((error) => group.forEach(({ reject }) => reject(error)));
    }
    this.#isRunning = false;
  }

  async #run(group: Request[]) {
    const { root } = this;
    const { args, config, ci } = group[0].run;
    const { setupFiles = root.runner === 'vitest' ? ['ttysnap/vitest'] : [] } = config as { setupFiles?: string[] };
    const inVitest = {
      setupFiles: ['./enter.js', ...setupFiles],
      isolate: false,
      maxWorkers: 1,
      reporters: [REPORTER],
    };
    const inJest = { setupFilesAfterEnv: ['./enter.js', 'ttysnap/jest'], maxWorkers: 1, reporters: [REPORTER] };
    root.configure({ ...config, ...(root.runner === 'vitest' ? inVitest : inJest) });
    root.write({ 'result.txt': '' });
    const folders = group.map(({ folder }) => `${folder}/`);
    const env = { ...ci, BATCH_RESULT: root.path('result.txt') };
    const { out } = await root.exec(process.execPath, [...root.command, ...folders, ...args], env);
    if (root.read('result.txt') === '') {
      throw new Error(`The runner gave no result:\n${out}`);
    }
    const results = JSON.parse(root.read('result.txt'));
    for (const { folder, resolve } of group) {
      resolve(resultIn(folder, results));
    }
  }
}

/** A project whose tests run together with those of other cases. */
class CaseProject extends Project {
  readonly #batch: Batch;
  readonly #config: object;
  lastOutput = '';

  constructor(batch: Batch, tests: Record<string, string>, config: object) {
    super(withPrelude(batch.root.runner, tests), batch.root.dir);
    this.#batch = batch;
    this.#config = config;
  }

  async test(args: string[] = [], { CI, ...variables }: Record<string, string> = {}) {
    this.write({
      '.cache/variables.json': JSON.stringify({ ...variables, TTYSNAP_OUTPUT_DIR: this.path('.ttysnap') }),
    });
    const result = await this.#batch.ask(this.dir, { args, config: this.#config, ci: CI ? { CI } : {} });
    this.lastOutput = result.out;
    return result;
  }
}

export type NewProject = (tests: Record<string, string>, config?: object) => CaseProject;

/** Gives each case a way to make projects for one batch. A case that fails prints what the runner said last. */
export function batchFor(runner: Runner): (context: Pick<TestContext, 'onTestFailed'>) => NewProject {
  let batch: Batch | undefined;
  return ({ onTestFailed }) =>
    (tests, config = {}) => {
      batch ??= new Batch(runner);
      const project = new CaseProject(batch, tests, config);
      onTestFailed(() => console.log(project.lastOutput));
      return project;
    };
}
