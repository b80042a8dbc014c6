// Prints a recording as a test that reads as if it were written by hand.
import { basename } from 'node:path';
import type { Variables } from '../../process/surroundings/variables.js';
import { Redactor } from '../../screen/masks/redact.js';
import type { TerminalOptions } from '../../session/state/options.js';
import { Code, literal } from '../../support/literal.js';
import type { Outline } from './outline.js';
import { SECRET_FUNCTION, SecretVariables } from './secret-variables.js';
import { routeTo, StatementWriter } from './statements.js';
import type { Step } from './steps.js';
import type { Workplace } from './workplace.js';

export interface Recording {
  readonly workplace: Workplace;
  /** With this, the test starts that shell, and the workplace has no command. */
  readonly shell?: string | undefined;
  /** The spawn's options, which must be plain data. */
  readonly options: TerminalOptions & { readonly env?: Readonly<Record<string, string>>; readonly ready?: string };
  readonly outline: Outline;
  readonly secrets: readonly string[];
  /** The user's variables, which may hold those secrets. */
  readonly env: Variables;
}

export type Runner = 'vitest' | 'jest';

/** A test gets this long, and the time that its steps have asked for on top. */
const TEST_SECONDS = 60;

/** The test's imports, and the line that defines `here` as the test's folder. */
function headerFor(file: string, runner: Runner, spawn: string): string[] {
  if (runner === 'jest' && !/\.(?:mjs|[cm]?tsx?)$/i.test(file)) {
    const imports = ["const { join } = require('node:path');", `const { ${spawn} } = require('ttysnap');`];
    return [...imports, "require('ttysnap/jest');", '', 'const here = __dirname;'];
  }
  const isJestModule = runner === 'jest' && /\.m[jt]s$/i.test(file);
  const forJest = isJestModule ? "fileURLToPath(new URL('.', import.meta.url))" : '__dirname';
  return [
    "import { join } from 'node:path';",
    ...(isJestModule ? ["import { fileURLToPath } from 'node:url';"] : []),
    `import { ${spawn} } from 'ttysnap';`,
    `import 'ttysnap/${runner}';`,
    ...(runner === 'vitest' ? ["import { expect, test } from 'vitest';"] : []),
    '',
    `const here = ${runner === 'jest' ? forJest : 'import.meta.dirname'};`,
  ];
}

function timeoutOf(step: Step): number {
  if (step.kind === 'file') return step.options.timeout ?? 0;
  return step.kind === 'wait' || step.kind === 'run' ? (step.timeout ?? 0) : 0;
}

class TestWriter {
  readonly #variables: SecretVariables;
  readonly #redactor: Redactor;
  readonly #statements: StatementWriter;
  readonly #recording: Recording;
  readonly #file: string;

  constructor(recording: Recording, file: string) {
    this.#variables = new SecretVariables(recording.secrets, recording.env);
    this.#redactor = new Redactor(recording.secrets);
    this.#statements = new StatementWriter(this.#variables, this.#redactor, file);
    this.#recording = recording;
    this.#file = file;
  }

  print(runner: Runner): { code: string; variables: string[] } {
    const { steps } = this.#recording.outline;
    const body = [this.#spawn(), ...steps.map((step) => this.#statements.print(step))];
    const variables = this.#variables.names;
    const usesJoin = body.some((line) => line.includes('join(here'));
    const askedMs = steps.reduce((sum, step) => sum + timeoutOf(step), 0);
    const lines = [
      ...headerFor(this.#file, runner, this.#spawnName).filter((line) => usesJoin || !line.includes('node:path')),
      ...(variables.length > 0 ? ['', ...SECRET_FUNCTION] : []),
      '',
      `test(${literal(this.#title)}, async () => {`,
      ...body.map((line) => `  ${line}`),
      `}, ${TEST_SECONDS + Math.ceil(askedMs / 1000)}_000);`,
      '',
    ];
    return { code: lines.join('\n'), variables };
  }

  get #spawnName(): string {
    return this.#recording.shell ? 'spawnShell' : 'spawnTerminal';
  }

  get #title(): string {
    const { shell, workplace } = this.#recording;
    return shell ?? workplace.command.map((word) => basename(this.#redactor.text(word))).join(' ');
  }

  #spawn(): string {
    const { workplace, shell, options, outline } = this.#recording;
    const { cwd, copyFrom, copyExcept } = workplace.options;
    const [program, ...args] = workplace.command.map((word) => this.#word(word));
    const place = { cwd: cwd && this.#word(cwd), copyFrom: copyFrom && this.#word(copyFrom), copyExcept };
    const variables = Object.entries(options.env ?? {}).map(([name, value]) => [name, this.#variables.hide(value)]);
    const env: unknown = options.env && Object.fromEntries(variables);
    const ready = this.#statements.marker(options.ready ?? outline.ready);
    const lines = Object.entries({ ...options, env, ...place, ready })
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => `    ${name}: ${literal(value)},\n`);
    const command = shell ? literal(shell) : `${literal(program)}, ${literal(args)}`;
    return `const term = await ${this.#spawnName}(${command}, {\n${lines.join('')}  });`;
  }

  #word(word: string): string | Code {
    if (!this.#recording.workplace.paths.has(word)) return this.#variables.hide(word);
    const route = routeTo(word, this.#file);
    return new Code(route === '' ? 'here' : `join(here, ${literal(route)})`);
  }
}

/** The test's code, and the variables that it reads. */
export function printTest(recording: Recording, file: string, runner: Runner): { code: string; variables: string[] } {
  return new TestWriter(recording, file).print(runner);
}
