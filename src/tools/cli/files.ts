import { readFileSync, statSync } from 'node:fs';
import { parseGhosttyTheme, resolveTheme, type Theme } from '../../screen/render/theme.js';
import { quote } from '../../support/text.js';
import { invalid } from '../../support/validate.js';

const MOST_FILE_BYTES = 256_000_000;

export function readInput(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory()) throw invalid(`${quote(path)} ${stats ? 'is a folder' : 'does not exist'}.`);
  if (stats.size > MOST_FILE_BYTES) throw invalid(`${quote(path)} is larger than ${MOST_FILE_BYTES / 1e6} MB.`);
  return readFileSync(path, 'utf8');
}

/** Whether two paths lead to one existing file, by whatever links or letter case. */
export function isSameFile(first: string, second: string): boolean {
  const [a, b] = [first, second].map((path) => statSync(path, { throwIfNoEntry: false, bigint: true }));
  return a !== undefined && a.dev === b?.dev && a.ino === b.ino;
}

/** The theme that a `--theme` flag names. */
export function readTheme(flag: string | undefined): Theme | undefined {
  if (flag === undefined) return undefined;
  const name = flag.toLowerCase();
  return name === 'dark' || name === 'light' ? resolveTheme(name) : parseGhosttyTheme(readInput(flag));
}
