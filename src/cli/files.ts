import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { parseGhosttyTheme, resolveTheme, type Theme } from '../format/theme.js';
import { quote } from '../support/text.js';
import { invalid } from '../support/validate.js';

const LARGEST_FILE = 256_000_000;

export function readInput(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory()) throw invalid(`${quote(path)} ${stats ? 'is a folder' : 'does not exist'}.`);
  if (stats.size > LARGEST_FILE) throw invalid(`${quote(path)} is larger than ${LARGEST_FILE / 1e6} MB.`);
  return readFileSync(path, 'utf8');
}

export function writeOutput(path: string, content: string | Buffer): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

/** The theme that a `--theme` flag names. */
export function readTheme(flag: string | undefined): Theme | undefined {
  if (flag === undefined) return undefined;
  const name = flag.toLowerCase();
  return name === 'dark' || name === 'light' ? resolveTheme(name) : parseGhosttyTheme(readInput(flag));
}
