import type { ChangedFile } from '../../src/tools/review/diff/changed-files.js';
import { diffGoldens, type Needs } from '../../src/tools/review/diff/golden-diff.js';
import type { Change } from '../../src/screen/diff/change.js';

/** The diff of files that are given as texts. */
export const diffOf = (files: ChangedFile[], needs?: Needs) =>
  diffGoldens((only) => files.filter(({ path }) => !only || only.has(path)), needs);

/** The text of a `.snap` file. */
export const snap = (entries: Record<string, string>) =>
  Object.entries(entries)
    .map(
      ([key, value]) =>
        `exports[\`${key.replaceAll('`', '\\`')}\`] = \`\n${value.replace(/[`\\]|\$(?=\{)/g, '\\$&')}\n\`;\n`,
    )
    .join('\n');

export const lineOf = (change: Change) => change.words().line;
