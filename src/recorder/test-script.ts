// Writes a recording as a test that a person would be glad to have written.
import { toTemplate } from '../goldens/inline-source.js';
import type { Grid } from '../screen/grid/grid.js';
import { contains } from '../screen/grid/search.js';
import { visible } from '../support/text.js';

/** One statement. Calls of `type` or `press` that follow one another are merged. */
export type Step =
  | { readonly call: string; readonly args: readonly unknown[] }
  | { readonly golden: string; readonly options: object | undefined }
  | { readonly exit: object };

/** A value as source code. Text from a screen cannot break out of it. */
export function literal(value: unknown): string {
  if (typeof value === 'string') return `'${visible(value.replace(/[\\']/g, '\\$&'))}'`;
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  if (typeof value !== 'object' || value === null) return String(value);
  const entries = Object.entries(value).filter(([, each]) => each !== undefined);
  return `{ ${entries.map(([key, each]) => `${key}: ${literal(each)}`).join(', ')} }`;
}

/** Text that is on `after` and was not on `before`, to wait for. Digits are avoided, since they tend to vary. */
export function newText(before: Grid | undefined, after: Grid): string | undefined {
  const phrases = after.rows.flatMap((row) =>
    row.text.normalize('NFC').split(/ {2,}|\S*\p{N}\S*|[\u2500-\u259f\u2800-\u28ff]+/u),
  );
  const fresh = phrases
    .map((phrase) => /^.{0,40}(?= |$)|^.{40}/u.exec(phrase.trim())?.[0].trim() ?? '')
    .filter(
      (phrase) =>
        /\p{L}{2}/u.test(phrase) &&
        contains(after.rows, { text: phrase }) &&
        !(before && contains(before.rows, { text: phrase })),
    );
  // What is painted last is usually lowest, and a phrase says more than a short word.
  return fresh.findLast((phrase) => phrase.length >= 4) ?? fresh.at(-1);
}

function statement(step: Step): string {
  if ('call' in step) return `await term.${step.call}(${step.args.map(literal).join(', ')});`;
  if ('exit' in step) return `await expect(term).toHaveExited(${literal(step.exit)});`;
  const options = step.options ? `${literal(step.options)}, ` : '';
  return `await expect(term).toMatchInlineScreenSnapshot(${options}${toTemplate(step.golden, '  ')});`;
}

function merge(steps: readonly Step[]): Step[] {
  const merged: Step[] = [];
  for (const step of steps) {
    const last = merged.at(-1);
    const isSame = last && 'call' in last && 'call' in step && last.call === step.call;
    if (isSame && step.call === 'type') {
      merged[merged.length - 1] = { call: 'type', args: [[...last.args, ...step.args].join('')] };
    } else if (isSame && step.call === 'press') {
      merged[merged.length - 1] = { call: 'press', args: [...last.args, ...step.args] };
    } else {
      merged.push(step);
    }
  }
  return merged;
}

export interface Recording {
  readonly title: string;
  readonly command: readonly string[];
  readonly options: object;
  readonly steps: readonly Step[];
}

export function printTest(
  { title, command, options, steps }: Recording,
  style: 'vitest' | 'jest' | 'jest-import',
): string {
  const imports = {
    vitest: [
      "import { spawnTerminal } from 'ttysnap';",
      "import 'ttysnap/vitest';",
      "import { expect, test } from 'vitest';",
    ],
    jest: ["const { spawnTerminal } = require('ttysnap');", "require('ttysnap/jest');"],
    'jest-import': ["import { spawnTerminal } from 'ttysnap';", "import 'ttysnap/jest';"],
  };
  const spawn = `const term = await spawnTerminal(${[command[0], command.slice(1), options].map(literal).join(', ')});`;
  const body = [spawn, ...merge(steps).map(statement)].map((line) => `  ${line}`);
  return [...imports[style], '', `test(${literal(title)}, async () => {`, ...body, '}, 60_000);', ''].join('\n');
}
