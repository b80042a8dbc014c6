import { dirname, resolve } from 'node:path';
import { GoldenFile } from '../src/golden/golden-file.js';
import { followLinks } from '../src/support/replace-file.js';
import { quote } from '../src/support/text.js';
import { invalid, rule } from '../src/support/validate.js';
import type { Call, Goldens, Matcher } from './support/call.js';
import { scopeOf, type Slot } from './support/slot.js';
import { snapshot, type SnapshotOptions } from './support/snapshot.js';

/** The runners differ here, and Jest has no file snapshots, so golden files are ours in both. */
function fileSlot(call: Call, goldens: Goldens, path: string): Slot {
  const absolutePath = resolve(dirname(goldens.testPath), path);
  const file = new GoldenFile(absolutePath, path);
  const realPath = followLinks(absolutePath);
  const { usedFiles, takenFiles } = scopeOf(call).goldens;
  const isTaken = takenFiles.has(realPath);
  usedFiles.add(absolutePath);
  return {
    name: `The golden file ${quote(path)}`,
    stored: file.stored,
    isTaken,
    advice: isTaken ? 'An earlier call gave this file another screen. Give each screen a file of its own.' : undefined,
    take() {
      takenFiles.add(realPath);
      return () => takenFiles.delete(realPath);
    },
    write(screen) {
      file.write(screen.toString());
      return () => file.restore();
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
  const verdict = snapshot(call, received, quote(path), options, (goldens) => fileSlot(call, goldens, path));
  return Promise.resolve(verdict);
};
