import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { looksLikeGolden, normalizeGolden } from '../src/format/golden-parse.js';
import { quote } from '../src/support/text.js';
import { invalid, rule } from '../src/support/validate.js';
import type { Goldens, Matcher } from './support/call.js';
import { snapshot, type Slot, type SnapshotOptions } from './support/snapshot.js';

/** The runners differ here, and Jest has no file snapshots, so this does for both what they do for their own. */
function fileSlot(goldens: Goldens, mode: Goldens['mode'], path: string, file: string): Slot {
  if (statSync(file, { throwIfNoEntry: false })?.isDirectory())
    throw invalid(`The golden file ${quote(path)} is a folder.`);
  const text = existsSync(file) ? new TextDecoder().decode(readFileSync(file)) : '';
  const stored = text.trim() === '' ? undefined : text;
  if (stored !== undefined && mode === 'all' && !looksLikeGolden(stored) && !/^\s*┌─/m.test(stored)) {
    throw invalid(
      `${quote(path)} holds something other than a golden, so it was not overwritten. Delete it, or choose another path.`,
    );
  }
  return {
    name: `The golden file ${quote(path)}`,
    stored,
    mode,
    abandon: () => goldens.count('unmatched'),
    commit(screen) {
      const golden = screen.toString();
      const matches = stored !== undefined && normalizeGolden(stored) === golden;
      const writes = !matches && (mode === 'all' || (mode === 'new' && stored === undefined));
      if (writes) {
        mkdirSync(dirname(file), { recursive: true });
        writeFileSync(file, `${golden}\n`);
      }
      goldens.count(matches ? 'matched' : !writes ? 'unmatched' : stored === undefined ? 'added' : 'updated');
      return matches || writes;
    },
  };
}

export const toMatchScreenFile: Matcher<[string, SnapshotOptions?]> = (call, received, path, options) => {
  rule('the path of a file', (value) => typeof value === 'string' && value.trim() !== '')(
    path,
    `The argument of ${call.name}`,
  );
  if (/\.snap$/i.test(path))
    throw invalid(
      `A golden file cannot end in .snap, because -u deletes such files. Use ${quote(path.replace(/snap$/i, 'screen'))}.`,
    );
  const verdict = snapshot(call, received, quote(path), options, (goldens) => {
    const file = resolve(dirname(goldens.testPath), path);
    // Even with -u, a second use of a file is compared with the first, or two different screens would both pass.
    const mode = goldens.mode === 'all' && call.scope?.goldenFiles.has(file) ? 'new' : goldens.mode;
    call.scope?.goldenFiles.add(file);
    return fileSlot(goldens, mode, path, file);
  });
  return Promise.resolve(verdict);
};
