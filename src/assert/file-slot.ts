import { GoldenFile } from '../golden/golden-file.js';
import { followLinks } from '../support/replace-file.js';
import { quote } from '../support/text.js';
import { invalid, rule } from '../support/validate.js';
import type { Slot } from './slot.js';

/** A golden in a file of its own. `takenFiles` has the real paths of those that have had their one chance to be written. */
export function fileSlot(absolutePath: string, givenPath: string, takenFiles: Set<string>): Slot {
  const file = new GoldenFile(absolutePath, givenPath);
  const realPath = followLinks(absolutePath);
  const isTaken = takenFiles.has(realPath);
  return {
    name: `The golden file ${quote(givenPath)}`,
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

const assertPath = rule('the path of a file', (value) => typeof value === 'string' && value.trim() !== '');

export function assertGoldenPath(path: string, name: string): void {
  assertPath(path, name);
  if (!/\.snap$/i.test(path)) return;
  const betterPath = quote(path.replace(/snap$/i, 'screen'));
  throw invalid(`A golden file cannot end in .snap, because -u deletes such files. Use ${betterPath}.`);
}
