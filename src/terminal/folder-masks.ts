import { dirname } from 'node:path';
import type { Folders } from '../program/processes/folders.js';
import { randomPartOf } from '../program/processes/temp-folder.js';
import type { Mask } from '../screen/grid/mask.js';
import { WORD_WRAP } from '../screen/grid/wrapped-text.js';
import { tempFolderMask } from './masks.js';

/** What is left of the random name in a path that the program has wrapped, or cut at either end. */
function remainsOf(random: string): RegExp {
  const lengths = Array.from(random.slice(1), (_, index) => random.length - 1 - index);
  const wrapped = Array.from(random).join(`(?:${WORD_WRAP})?`);
  const starts = lengths.map((length) => random.slice(0, length)).join('|');
  const ends = lengths.map((length) => random.slice(-length)).join('|');
  const cutAtEnd = `(?<=ttysnap-+)(?:${starts})`;
  const cutAtStart = String.raw`(?<![\da-zA-Z])(?:${ends})(?=[\\/](?:project|home)\b)`;
  return new RegExp(`${wrapped}|${cutAtEnd}|${cutAtStart}`);
}

/** Hides the temporary folders of `files`, `copyFrom` and `homeFiles`, before any mask of the test's can cut them up. */
export function folderMasks({ named }: Pick<Folders, 'named'>): Mask[] {
  const folders = Object.entries(named).flatMap(([name, folder]) => (folder ? [{ name, folder }] : []));
  const [first] = folders;
  if (!first) return [];
  const paths = folders.map(({ name, folder }) => tempFolderMask(folder, name));
  return [...paths, remainsOf(randomPartOf(dirname(first.folder)))];
}
