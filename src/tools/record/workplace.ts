// Where a recorded program runs, and how its test names that place. By default it is a copy of the current folder, so
// that the recording changes nothing there and each replay starts from the same files.
import { spawnSync } from 'node:child_process';
import { existsSync, lstatSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import type { TerminalOptions } from '../../session/state/options.js';
import { isWithin } from '../../support/paths.js';
import { quote } from '../../support/text.js';
import { invalid } from '../../support/validate.js';

export interface PlaceFlags {
  readonly cwd?: string | undefined;
  readonly copyFrom?: string | undefined;
}

export interface Workplace {
  readonly command: readonly string[];
  readonly options: Pick<TerminalOptions, 'cwd' | 'copyFrom' | 'copyExcept'>;
  /** The absolute paths in `command` and `options`, which the test must write relative to its own folder. */
  readonly paths: ReadonlySet<string>;
}

const MOST_ENTRIES = 20_000;
const MOST_BYTES = 500_000_000;
/** These commands need `node_modules` and the build output to find the program. */
const PACKAGE_RUNNERS: ReadonlySet<string> = new Set(['npm', 'npx', 'yarn', 'pnpm', 'pnpx', 'bunx']);
/** A script that these commands run finds its packages relative to its own location. */
const SCRIPT_RUNNERS: ReadonlySet<string> = new Set(['node', 'tsx', 'ts-node', 'bun', 'deno']);

/** The git-ignored folders, such as `dist`. Ignored files, such as `.env`, may be program input and are not listed. */
function ignoredFoldersIn(folder: string): string[] {
  const folders = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  const input = folders.map(({ name }) => `${name}\0`).join('');
  const { stdout } = spawnSync('git', ['check-ignore', '-z', '--stdin'], { cwd: folder, input, encoding: 'utf8' });
  const ignored = stdout ? stdout.split('\0').filter(Boolean) : [];
  // If git ignores the folder itself, its answer says nothing about the folder's contents.
  return spawnSync('git', ['check-ignore', '-q', '.'], { cwd: folder }).status === 0 ? [] : ignored;
}

/** All that a copy of the folder would hold. Throws if that is too much. */
export function listCopied(folder: string, except: readonly string[]): string[] {
  const left = [folder];
  let bytes = 0;
  for (const path of left) {
    const stats = lstatSync(path);
    bytes += stats.size;
    const entries = stats.isDirectory() ? readdirSync(path).map((name) => join(path, name)) : [];
    for (const entry of entries) if (!except.includes(relative(folder, entry))) left.push(entry);
    if (left.length <= MOST_ENTRIES && bytes <= MOST_BYTES) continue;
    throw invalid(
      `${quote(folder, 300)} is too large to be copied for each run. Name a smaller folder with --copy-from, or pass --cwd . to let the program work on the real files.`,
    );
  }
  return left;
}

function assertFolder(path: string, flag: string): void {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw invalid(`${flag}: ${quote(path)} is no folder.`);
}

function leftOutOf(folder: string, program: string, testFile: string | undefined): string[] {
  const built = PACKAGE_RUNNERS.has(program) ? [] : ['node_modules', ...ignoredFoldersIn(folder)];
  const testPaths = testFile ? [resolve(testFile), resolve(dirname(testFile), '__snapshots__')] : [];
  const ofTest = testPaths.filter((path) => isWithin(folder, path));
  const all = [...built, '.ttysnap', ...ofTest.map((path) => relative(folder, path))];
  return [...new Set(all)].map((path) => path.replaceAll('\\', '/'));
}

/** The indexes of the command's words that name a file which the program would not find from its working folder. */
function filesNamedBy(command: readonly string[], isFound: (path: string) => boolean): Set<number> {
  const [program = '', ...args] = command;
  const isThere = (word: string): boolean => word !== '' && !word.startsWith('-') && existsSync(word);
  const indexes = args.flatMap((arg, index) => (isThere(arg) && !isFound(arg) ? [index + 1] : []));
  const scriptIndex = SCRIPT_RUNNERS.has(basename(program)) ? args.findIndex(isThere) : -1;
  if (scriptIndex >= 0) indexes.push(scriptIndex + 1);
  if (basename(program) !== program) indexes.push(0);
  return new Set(
    indexes.filter((index) => !isAbsolute(command[index] ?? '') || isWithin(resolve(), command[index] ?? '')),
  );
}

export function chooseWorkplace(command: readonly string[], flags: PlaceFlags, testFile?: string): Workplace {
  const folder = resolve(flags.cwd ?? flags.copyFrom ?? '.');
  const isCopy = flags.cwd === undefined;
  assertFolder(folder, isCopy ? '--copy-from' : '--cwd');
  const copyExcept = isCopy ? leftOutOf(folder, basename(command[0] ?? ''), testFile) : [];
  if (isCopy) listCopied(folder, copyExcept);
  function isFound(word: string): boolean {
    const path = resolve(folder, word);
    const isCopied = isWithin(folder, path) && !copyExcept.some((name) => isWithin(join(folder, name), path));
    return !isAbsolute(word) && existsSync(path) && (isCopied || !isCopy);
  }
  const files = filesNamedBy(command, isFound);
  const words = command.map((word, index) => (files.has(index) ? resolve(word) : word));
  return {
    command: words,
    options: isCopy ? { copyFrom: folder, copyExcept } : { cwd: folder },
    paths: new Set([folder, ...words.filter((_, index) => files.has(index))]),
  };
}
