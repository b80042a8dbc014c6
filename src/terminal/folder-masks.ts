import { basename, dirname } from 'node:path';
import type { Folders } from '../process/surroundings/folders.js';
import { randomPartOf } from '../process/surroundings/temp-folder.js';
import type { Mask } from '../screen/masks/mask.js';
import { WORD_WRAP } from '../screen/search/wrapped-text.js';
import { tempFolderMask } from './ready-made-masks.js';

/**
 * Every terminal has a home. With a lower minimum, its mask would mistake text such as `a/home` for a truncated path in
 * one run out of sixty.
 */
const SHORTEST_REMAINS_OF_SHARED_HOME = 3;

/** Matches what is left of the random name in a path that the program has wrapped, or truncated at either end. */
function remainsOf(temp: string, shortestEnd: number): RegExp {
  const random = randomPartOf(temp);
  const prefix = basename(temp).slice(0, -random.length);
  const lengths = Array.from(random.slice(1), (_, index) => random.length - 1 - index);
  const wrapped = Array.from(random).join(`(?:${WORD_WRAP})?`);
  const starts = lengths.map((length) => random.slice(0, length));
  const ends = lengths.filter((length) => length >= shortestEnd).map((length) => random.slice(-length));
  // A user's folder may be called ttysnap-something too, but then its name has more characters.
  const cutAtEnd = String.raw`(?<=${prefix})(?:${starts.join('|')})(?![\da-zA-Z])`;
  const cutAtStart = String.raw`(?<![\da-zA-Z])(?:${ends.join('|')})(?=[\\/](?:project|home)\b)`;
  return new RegExp(`${wrapped}|${cutAtEnd}|${cutAtStart}`);
}

/** Masks for the temporary folders. They apply first, before a test's own masks can break up the paths. */
export function folderMasks({ project, home, isHomeShared }: Folders): Mask[] {
  const named = Object.entries({ cwd: project, home }).flatMap(([name, path]) => (path ? [{ name, path }] : []));
  const temps = new Set(named.map(({ path }) => dirname(path)));
  const isShared = (temp: string): boolean => isHomeShared && temp === dirname(home ?? '');
  return [
    ...named.map(({ name, path }) => tempFolderMask(path, name)),
    ...Array.from(temps, (temp) => remainsOf(temp, isShared(temp) ? SHORTEST_REMAINS_OF_SHARED_HOME : 1)),
  ];
}
