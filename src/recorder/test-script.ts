// Writes a recording as a test that a person would be glad to have written.
import { toTemplate } from '../goldens/inline-source.js';
import { type Action, joinActions, printAction } from '../screen/input/action.js';
import { literal } from '../support/literal.js';

/** One statement. */
export type Step =
  | Action
  /** A wait for this text, or with none, for a settled screen. */
  | { readonly awaited: string | undefined }
  | { readonly golden: string; readonly options: object | undefined }
  | { readonly exit: object };

function statement(step: Step): string {
  if ('call' in step) return printAction(step);
  if ('awaited' in step) {
    return step.awaited ? `await term.waitFor(${literal(step.awaited)});` : 'await term.waitForSettled();';
  }
  if ('exit' in step) return `await expect(term).toHaveExited(${literal(step.exit)});`;
  const options = step.options ? `${literal(step.options)}, ` : '';
  return `await expect(term).toMatchInlineScreenSnapshot(${options}${toTemplate(step.golden, '  ')});`;
}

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
