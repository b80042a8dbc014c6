import { normalizeGolden } from '../screen/golden/parse.js';
import { isPicturePath } from '../screen/golden/picture-text.js';
import { followLinks } from '../support/replace-file.js';
import { quote } from '../support/text.js';
import { invalid, rule } from '../support/validate.js';
import type { Claims } from './claims.js';
import { OTHER_SCREEN, type Slot } from './slot.js';
import { GoldenFile } from './storage/golden-file.js';

/** A golden in a file of its own. */
export function fileSlot(absolutePath: string, givenPath: string, claims: Claims): Slot {
  const file = new GoldenFile(absolutePath, givenPath);
  const realPath = followLinks(absolutePath);
  const isTaken = file.stored !== undefined && claims.isSettledOn(realPath, normalizeGolden(file.stored));
  return {
    name: `The golden file ${quote(givenPath)}`,
    stored: file.stored,
    images: file.images,
    isPicture: isPicturePath(absolutePath),
    isTaken,
    advice: isTaken ? OTHER_SCREEN : undefined,
    take: (golden) => claims.take(realPath, golden),
    write(screen) {
      file.write(screen);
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
