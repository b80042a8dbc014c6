import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import stripAnsi from 'strip-ansi';
import { onTestFailed } from 'vitest';

const folder = process.env.TTYSNAP_TEST_FOLDER!;

export const modules = join(folder, 'node_modules');
export const cliPath = join(modules, 'ttysnap/dist/cli.cjs');

export type Runner = 'vitest' | 'jest';
export const RUNNERS = (process.env.TTYSNAP_TEST_RUNNER?.split(',') ?? ['vitest', 'jest']) as Runner[];

/** For what reads only the files that a run has left. The short form takes the runner that starts sooner. */
export const SOME_RUNNERS = process.env.TTYSNAP_TEST_LONG ? RUNNERS : RUNNERS.slice(-1);

const PASSED_ON = ['PATH', 'HOME', 'TTYSNAP_IDLE_PROBE', 'TTYSNAP_PORTABLE'];

/** A user's project outside the checkout, with the packed package installed. */
export class Project {
  readonly dir: string;
  readonly env: Record<string, string | undefined>;

  constructor(files: Record<string, string> = {}, parent = folder) {
    this.dir = mkdtempSync(join(parent, 'p-'));
    this.env = {
      ...Object.fromEntries(PASSED_ON.map((name) => [name, process.env[name]])),
      TTYSNAP_RUNTIME_DIR: join(this.dir, '.run'),
      TTYSNAP_DASHBOARD_DIR: join(this.dir, '.dash'),
      GIT_CONFIG_GLOBAL: '/dev/null',
    };
    this.write({ 'package.json': '{}', '.gitignore': '.run\n.dash\n.cache\nnode_modules\n', ...files });
  }

  path(name: string) {
    return join(this.dir, name);
  }

  write(files: Record<string, string>) {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      writeFileSync(this.path(name), text);
    }
  }

  read(name: string) {
    return readFileSync(this.path(name), 'utf8');
  }

  has(name: string) {
    return existsSync(this.path(name));
  }

  edit(name: string, from: string | RegExp, to: string) {
    const text = this.read(name);
    if (text.replace(from, to) === text) {
      throw new Error(`${name} does not hold ${String(from)}`);
    }
    this.write({ [name]: text.replace(from, to) });
  }

  exec(command: string, args: string[], env: Record<string, string | undefined> = {}) {
    return new Promise<{ code: unknown; stdout: string; stderr: string; out: string }>((resolve) => {
      const options = { cwd: this.dir, env: { ...this.env, ...env }, maxBuffer: 2 ** 28 };
      execFile(command, args, options, (error, stdout, stderr) =>
        resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr, out: stripAnsi(stdout + stderr) }),
      ).stdin!.end();
    });
  }

  node(...args: string[]) {
    return this.exec(process.execPath, args);
  }

  cli(...args: string[]) {
    return this.node(cliPath, ...args);
  }

  git(...args: string[]) {
    return this.exec('git', [
      '-c',
      'user.name=test',
      '-c',
      'user.email=test@example.com',
      '-c',
      'init.defaultBranch=main',
      ...args,
    ]);
  }

  async commit() {
    if (!this.has('.git')) {
      await this.git('init');
    }
    await this.git('add', '-A');
    await this.git('commit', '-m', 'Save');
  }
}

const NAMES = '{ spawnTerminal, renderScreen, listTerminals, configure }';

/** Starts each `.test.js` with one line that gives it `sh`, `fs`, `ttysnap` and some of its names. */
export function withPrelude(runner: Runner, files: Record<string, string>) {
  const header =
    runner === 'vitest'
      ? `import * as ttysnap from 'ttysnap'; import fs from 'node:fs';`
      : `const ttysnap = require('ttysnap'); const fs = require('fs'); const vi = jest;`;
  const sh = `const sh = (script, options) => spawnTerminal('sh', ['-c', script], { cols: 20, rows: 3, ...options });`;
  const prelude = `${header} const ${NAMES} = ttysnap; configure({ timeout: 30000 }); ${sh}\n`;
  return Object.fromEntries(
    Object.entries(files).map(([name, body]) => [name, name.endsWith('.test.js') ? prelude + body : body]),
  );
}

/** The titles of the tests that passed and failed, and the counts of snapshots that are not 0. */
export function resultOf(tests: { title: string; status: string }[], ...snapshots: Record<string, number>[]) {
  const titles = (status: string) => tests.flatMap((each) => (each.status === status ? [each.title] : [])).sort();
  const total = (key: string) => snapshots.reduce((sum, snapshot) => sum + (snapshot[key] ?? 0), 0);
  const keys = ['added', 'matched', 'unmatched', 'updated', 'unchecked'].filter(total);
  const counts = Object.fromEntries(keys.map((key) => [key, total(key)]));
  return { passed: titles('passed'), failed: titles('failed'), counts };
}

/** A project that one line of config sets up for a runner. Jest runs in its default CommonJS mode. */
export class RunnerProject extends Project {
  readonly runner: Runner;

  constructor(runner: Runner, tests: Record<string, string>, config: object = {}) {
    super(withPrelude(runner, tests));
    this.runner = runner;
    this.configure(config);
  }

  configure(config: object) {
    const common = { testTimeout: 100_000, ...config };
    if (this.runner === 'vitest') {
      this.write({
        'vitest.config.mjs': `export default ${JSON.stringify({ test: { globals: true, setupFiles: ['ttysnap/vitest'], ...common } })};`,
      });
    } else {
      const settings = {
        setupFilesAfterEnv: ['ttysnap/jest'],
        prettierPath: null,
        transform: {},
        cacheDirectory: join(folder, '.cache'),
        ...common,
      };
      this.write({ 'jest.config.json': JSON.stringify(settings) });
    }
  }

  get command() {
    return this.runner === 'vitest' ? [join(modules, 'vitest/vitest.mjs'), 'run'] : [join(modules, 'jest/bin/jest.js')];
  }

  /** Runs the tests, and gives the printed output with the runner's own account of each test and of the snapshots. */
  async test(args: string[] = [], env: Record<string, string> = {}) {
    const reporters = this.runner === 'vitest' ? ['--reporter=default', '--reporter=json'] : ['--json'];
    const result = await this.exec(
      process.execPath,
      [...this.command, ...reporters, '--outputFile=.cache/result.json', ...args],
      (this.write({ '.cache/result.json': '' }), env),
    );
    onTestFailed(() => console.log(result.out));
    if (this.read('.cache/result.json') === '') {
      throw new Error(`The runner gave no result:\n${result.out}`);
    }
    const { testResults, snapshot } = JSON.parse(this.read('.cache/result.json'));
    const all = testResults.flatMap((file: any) => file.assertionResults) as { title: string; status: string }[];
    return { ...result, ...resultOf(all, snapshot) };
  }
}
