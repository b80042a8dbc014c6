// Prints a recording as a test that reads as if it were written by hand.
import { basename, dirname, relative, resolve } from 'node:path';
import { type Action, joinActions, printAction } from '../../emulator/input/action.js';
import { toTemplate } from '../../goldens/storage/inline-source.js';
import { viewOf } from '../../goldens/view.js';
import type { Grid } from '../../screen/cells/grid.js';
import type { Region } from '../../screen/cells/region.js';
import { printGolden } from '../../screen/golden/print.js';
import { Redactor } from '../../screen/masks/redact.js';
import { unwrappedLines } from '../../screen/search/search.js';
import { Code, literal } from '../../support/literal.js';
import { SECRET_FUNCTION, SecretVariables } from './secret-variables.js';
import type { Workplace } from './workplace.js';

interface Snapshot {
  readonly golden: Grid;
  readonly after: string | undefined;
  readonly moving: readonly Region[];
}

/** One statement. */
export type Step =
  | Action
  /** Text that was typed at a password prompt. */
  | { readonly password: string }
  /** A wait for this text, or with none, for a settled screen. */
  | { readonly awaited: string | undefined }
  | Snapshot
  | { readonly exit: object };

export interface Recording {
  readonly workplace: Workplace;
  readonly size: { readonly cols: number; readonly rows: number };
  readonly ready: string | undefined;
  readonly steps: readonly Step[];
  readonly secrets: readonly string[];
}

export type Runner = 'vitest' | 'jest';

function merge(steps: readonly Step[]): Step[] {
  const merged: Step[] = [];
  for (const step of steps) {
    const last = merged.at(-1);
    const joined = last && 'call' in last && 'call' in step ? joinActions(last, step) : undefined;
    if (joined) merged.pop();
    merged.push(joined ?? step);
  }
  return merged;
}

/** The test's imports, and the line that defines `here` as the test's folder. */
function headerFor(file: string, runner: Runner): string[] {
  if (runner === 'jest' && !/\.(?:mjs|[cm]?tsx?)$/i.test(file)) {
    const imports = ["const { join } = require('node:path');", "const { spawnTerminal } = require('ttysnap');"];
    return [...imports, "require('ttysnap/jest');", '', 'const here = __dirname;'];
  }
  const isJestModule = runner === 'jest' && /\.m[jt]s$/i.test(file);
  const forJest = isJestModule ? "fileURLToPath(new URL('.', import.meta.url))" : '__dirname';
  return [
    "import { join } from 'node:path';",
    ...(isJestModule ? ["import { fileURLToPath } from 'node:url';"] : []),
    "import { spawnTerminal } from 'ttysnap';",
    `import 'ttysnap/${runner}';`,
    ...(runner === 'vitest' ? ["import { expect, test } from 'vitest';"] : []),
    '',
    `const here = ${runner === 'jest' ? forJest : 'import.meta.dirname'};`,
  ];
}

class TestWriter {
  readonly variables: SecretVariables;
  readonly #redactor: Redactor;
  readonly #recording: Recording;
  readonly #file: string;

  constructor(recording: Recording, file: string) {
    this.variables = new SecretVariables(recording.secrets);
    this.#redactor = new Redactor(recording.secrets);
    this.#recording = recording;
    this.#file = file;
  }

  get title(): string {
    const words = this.#recording.workplace.command.map((word) => basename(this.#redactor.text(word)));
    return words.join(' ');
  }

  spawn(): string {
    const { workplace, size, ready } = this.#recording;
    const { cwd, copyFrom, copyExcept } = workplace.options;
    const [program, ...args] = workplace.command.map((word) => this.#word(word));
    const place = { cwd: cwd && this.#word(cwd), copyFrom: copyFrom && this.#word(copyFrom), copyExcept };
    const options = Object.entries({ ...size, ...place, ready: this.#marker(ready) })
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => `    ${name}: ${literal(value)},\n`);
    return `const term = await spawnTerminal(${literal(program)}, ${literal(args)}, {\n${options.join('')}  });`;
  }

  statement(step: Step): string {
    if ('password' in step) return `await term.type(${literal(this.variables.codeOf(step.password))});`;
    if ('exit' in step) return `await expect(term).toHaveExited(${literal(step.exit)});`;
    if ('golden' in step) return this.#snapshot(step);
    if ('awaited' in step) {
      const marker = this.#marker(step.awaited);
      return marker ? `await term.waitFor(${literal(marker)});` : 'await term.waitForSettled();';
    }
    if (step.call !== 'type' && step.call !== 'paste') return printAction(step);
    return `await term.${step.call}(${literal(this.variables.hide(step.args[0]))});`;
  }

  #snapshot({ golden, after, moving }: Snapshot): string {
    const shown = this.variables.foundIn(unwrappedLines(golden.rows).join('\n'));
    const maskOf = <Pattern>(pattern: Pattern): { pattern: Pattern; replace: string; flow: true } => ({
      pattern,
      replace: '<secret>',
      flow: true,
    });
    const text = printGolden(viewOf({ mask: [...moving, ...shown.map(maskOf)] }, 2)({ masked: golden }));
    const masks = [...moving, ...shown.map((value) => maskOf(this.variables.codeOf(value)))];
    const options = literal({ after: this.#marker(after), mask: masks.length > 0 ? masks : undefined });
    const start = options === '{}' ? '' : `${options}, `;
    return `await expect(term).toMatchInlineScreenSnapshot(${start}${toTemplate(text, '  ')});`;
  }

  /** Text to wait for, up to any secret in it. */
  #marker(text: string | undefined): string | undefined {
    if (text === undefined || !this.#redactor.isIn(text)) return text;
    const [start = ''] = this.#redactor.text(text).split('*');
    return start.trim() || undefined;
  }

  #word(word: string): string | Code {
    if (!this.#recording.workplace.paths.has(word)) return this.variables.hide(word);
    const route = relative(dirname(resolve(this.#file)), word).replaceAll('\\', '/');
    return new Code(route === '' ? 'here' : `join(here, ${literal(route)})`);
  }
}

/** The test's code, and the variables that it reads. */
export function printTest(recording: Recording, file: string, runner: Runner): { code: string; variables: string[] } {
  const writer = new TestWriter(recording, file);
  const body = [writer.spawn(), ...merge(recording.steps).map((step) => writer.statement(step))];
  const variables = writer.variables.names;
  const usesJoin = body.some((line) => line.includes('join(here'));
  const lines = [
    ...headerFor(file, runner).filter((line) => usesJoin || !line.includes('node:path')),
    ...(variables.length > 0 ? ['', ...SECRET_FUNCTION] : []),
    '',
    `test(${literal(writer.title)}, async () => {`,
    ...body.map((line) => `  ${line}`),
    '}, 60_000);',
    '',
  ];
  return { code: lines.join('\n'), variables };
}
