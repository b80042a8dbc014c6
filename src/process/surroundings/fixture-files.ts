import { isUtf8 } from 'node:buffer';
import {
  lstatSync,
  lutimesSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  type Stats,
  writeFileSync,
} from 'node:fs';
import { join, posix, sep, win32 } from 'node:path';
import { itemAt } from '../../support/collections.js';
import { errnoOf, TtysnapError } from '../../support/errors.js';
import { quote } from '../../support/text.js';
import { invalid, isRecord, type Rule, rule } from '../../support/validate.js';

/** The contents of files, by their relative paths. A path that ends in `/` is an empty folder. */
export type FileMap = Readonly<Record<string, string | Uint8Array>>;

const MOST_FILES = 100_000;
const MOST_BYTES = 256_000_000;

/** Splits a path into segments, in the same way on every system. */
const partsOf = (path: string): string[] => posix.normalize(path.replaceAll('\\', '/')).split('/').filter(Boolean);

const namesFolder = (path: string): boolean => /[\\/]$/.test(path);

function assertInside(path: string, name: string): void {
  const [first = '.'] = partsOf(path);
  const isInside = first !== '.' && first !== '..' && !win32.isAbsolute(path) && !/^[a-z]:|\0/i.test(path);
  if (!isInside) throw invalid(`${name}: the path ${quote(path)} must be relative, and stay inside the folder.`);
}

/** Validates the whole map first, so that nothing is written if any entry is invalid. */
export const assertFileMap: Rule = (value, name) => {
  rule(
    'an object',
    (map) => isRecord(map) && !(Symbol.iterator in map) && !('then' in map && typeof map.then === 'function'),
  )(value, name);
  const files = new Set<string>();
  const folders = new Set<string>();
  for (const [path, content] of Object.entries(value as object)) {
    assertInside(path, name);
    rule('text or bytes', (each) => typeof each === 'string' || ArrayBuffer.isView(each))(
      content,
      `${name}[${quote(path)}]`,
    );
    const parts = partsOf(path);
    if (namesFolder(path) && content !== '') throw invalid(`${name}: ${quote(path)} is a folder, so give it ''.`);
    if (files.has(parts.join('/'))) throw invalid(`${name}: ${quote(path)} is given twice.`);
    (namesFolder(path) ? folders : files).add(parts.join('/'));
    for (let length = 1; length < parts.length; length++) folders.add(parts.slice(0, length).join('/'));
  }
  const both = [...files].find((path) => folders.has(path));
  if (both) throw invalid(`${name}: ${quote(both)} cannot be both a file and a folder.`);
};

/** Creates the folders on a path. Throws if one is a copied symlink, which could point outside the root. */
function makeFolders(root: string, parts: readonly string[], path: string): string {
  let folder = root;
  for (const part of parts) {
    folder = join(folder, part);
    const stats = lstatSync(folder, { throwIfNoEntry: false });
    if (!stats) mkdirSync(folder);
    else if (!stats.isDirectory()) throw invalid(`The path ${quote(path)} leads through a link or a file of copyFrom.`);
  }
  return folder;
}

/** Writes a validated map. A file that starts with `#!` is made executable. */
export function writeFiles(root: string, files: FileMap): void {
  for (const [path, content] of Object.entries(files)) {
    const parts = partsOf(path);
    if (namesFolder(path)) {
      makeFolders(root, parts, path);
      continue;
    }
    const file = join(makeFolders(root, parts.slice(0, -1), path), itemAt(parts, -1));
    const isScript = typeof content === 'string' && content.startsWith('#!');
    rmSync(file, { force: true });
    writeFileSync(file, content, { mode: isScript ? 0o755 : 0o644 });
  }
}

/** A path below the root is kept as Latin-1, one character a byte, since a name need not be UTF-8. */
const locate = (root: string, path: string): Buffer =>
  Buffer.concat([Buffer.from(root + sep), Buffer.from(path, 'latin1')]);

/** A program that still runs may remove or replace an entry between the listing and the reading. */
function unlessGone<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'EISDIR'].includes(errnoOf(error) ?? '')) return undefined;
    throw error;
  }
}

function* pathsIn(root: string, folder: string): Generator<string> {
  const entries = unlessGone(() => readdirSync(locate(root, folder), { withFileTypes: true, encoding: 'latin1' }));
  if (!entries) return;
  if (entries.length === 0 && folder !== '') yield folder;
  for (const entry of entries) {
    if (entry.isDirectory()) yield* pathsIn(root, `${folder}${entry.name}/`);
    else yield folder + entry.name;
  }
}

function readEntry(path: Buffer): string | Uint8Array {
  const stats = lstatSync(path);
  if (stats.isDirectory()) return '';
  if (stats.isSymbolicLink()) return `<link to ${readlinkSync(path)}>`;
  if (!stats.isFile()) return '<special file>';
  const bytes = readFileSync(path);
  return isUtf8(bytes) ? bytes.toString() : new Uint8Array(bytes);
}

/** Reads a folder's files, sorted by path. A symlink is described, not followed. */
export function readFiles(root: string): Record<string, string | Uint8Array> {
  const paths: string[] = [];
  let bytes = 0;
  for (const path of pathsIn(root, '')) {
    paths.push(path);
    bytes += unlessGone(() => lstatSync(locate(root, path)).size) ?? 0;
    if (paths.length <= MOST_FILES && bytes <= MOST_BYTES) continue;
    const limit = `${MOST_FILES} files and ${MOST_BYTES / 1e6} MB`;
    throw new TtysnapError('OUT_OF_RANGE', `files() reads at most ${limit}. Read what you need from term.cwd.`);
  }
  const entries = paths.sort().flatMap((path) => {
    const content = unlessGone(() => readEntry(locate(root, path)));
    return content === undefined ? [] : [[Buffer.from(path, 'latin1').toString(), content] as const];
  });
  return Object.fromEntries(entries);
}

/** A name need not be UTF-8, so paths are bytes. */
function* entriesAt(path: Buffer): Generator<[Buffer, Stats]> {
  const stats = lstatSync(path);
  yield [path, stats];
  const names = stats.isDirectory() ? readdirSync(path, { encoding: 'buffer' }) : [];
  for (const name of names) yield* entriesAt(Buffer.concat([path, Buffer.from(sep), name]));
}

/** Sets the timestamps of a folder and everything in it. */
export function setFileTimes(folder: string, time: Date): void {
  lutimesSync(folder, time, time);
  const storedMs = lstatSync(folder).mtimeMs;
  for (const [path, stats] of entriesAt(Buffer.from(folder))) {
    // A local clone shares files with the repository that it came from.
    const mayBeOutsideToo = stats.isFile() && stats.nlink > 1;
    // Git treats a file as changed once its time has been set, even to the same value.
    if (!mayBeOutsideToo && stats.mtimeMs !== storedMs) lutimesSync(path, time, time);
  }
}
