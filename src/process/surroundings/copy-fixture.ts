// Copies the folder of `copyFrom`, so that nothing in the copy lets the program change one of the user's files.
import {
  cpSync,
  existsSync,
  lstatSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  statSync,
  symlinkSync,
  unlinkSync,
} from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { quote } from '../../support/text.js';
import { invalid } from '../../support/validate.js';
import { isWithin } from '../../support/paths.js';
import { confineRepository } from './copy-repository.js';

/** A folder of the user's, by its real path, and its copy. */
interface Copied {
  readonly source: string;
  readonly copy: string;
  /** The paths in it that are not copied. */
  readonly except: readonly string[];
}

function holds({ source, except }: Copied, path: string): boolean {
  return isWithin(source, path) && !except.some((name) => isWithin(join(source, name), path));
}

/** Resolves symlinks in the part of the path that exists. */
function realPathOf(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPathOf(dirname(path)), basename(path));
}

/** Yields each entry in a folder, recursively, with its relative path. */
function* entriesIn(folder: string, prefix: string = ''): Generator<{ name: string; isLink: boolean }> {
  for (const entry of readdirSync(join(folder, prefix), { withFileTypes: true })) {
    const name = join(prefix, entry.name);
    yield { name, isLink: entry.isSymbolicLink() };
    if (entry.isDirectory()) yield* entriesIn(folder, name);
  }
}

function relink(link: string, target: string): void {
  unlinkSync(link);
  symlinkSync(target, link);
}

/** Points a symlink into a copy. If its target is outside the fixture, replaces the link with a copy of the target. */
function confineLink(folder: Copied, name: string, copied: Copied[]): void {
  const original = join(folder.source, name);
  const link = join(folder.copy, name);
  const written = readlinkSync(original);
  const target = realPathOf(existsSync(original) ? original : resolve(dirname(original), written));
  const home = copied.find((each) => holds(each, target));
  if (home) {
    const staysInCopy = !isAbsolute(written) && isWithin(folder.copy, resolve(dirname(link), written));
    if (!staysInCopy) relink(link, relative(dirname(link), join(home.copy, relative(home.source, target))) || '.');
    return;
  }
  const stats = statSync(target, { throwIfNoEntry: false });
  // Nothing can be lost through a link to a device, or into a folder that does not exist.
  if (stats ? !stats.isFile() && !stats.isDirectory() : !existsSync(dirname(target))) return;
  if (!stats || isWithin(target, folder.source) || isWithin(target, folder.copy)) {
    const what = stats ? 'a folder that holds the fixture or its copy' : 'a file that the program could make';
    throw invalid(`copyFrom cannot copy the link ${quote(original, 300)}, which leads out to ${what}.`);
  }
  unlinkSync(link);
  if (stats.isFile()) cpSync(target, link);
  else copyFolder({ source: target, copy: link, except: [] }, copied);
}

/** A socket or a named pipe, as git's file monitor has one, belongs to a running process and holds nothing. */
function canCopy(path: string): boolean {
  const stats = lstatSync(path);
  return !stats.isSocket() && !stats.isFIFO();
}

function copyFolder(folder: Copied, copied: Copied[]): void {
  const { source, copy } = folder;
  copied.push(folder);
  cpSync(source, copy, {
    recursive: true,
    verbatimSymlinks: true,
    filter: (path) => holds(folder, path) && canCopy(path),
  });
  const entries = [...entriesIn(copy)];
  for (const { name } of entries.filter(({ isLink }) => isLink)) confineLink(folder, name, copied);
  const copyPart = (from: string, to: string, except: readonly string[]): void =>
    copyFolder({ source: from, copy: to, except }, []);
  for (const { name } of entries.filter((entry) => basename(entry.name) === '.git')) {
    confineRepository(join(source, dirname(name)), join(copy, dirname(name)), copy, copyPart);
  }
}

export function copyFixture(source: string, copy: string, except: readonly string[] = []): void {
  if (!statSync(source, { throwIfNoEntry: false })?.isDirectory()) {
    throw invalid(`copyFrom must be a folder, but ${quote(resolve(source), 300)} is none.`);
  }
  copyFolder({ source: realpathSync(source), copy, except }, []);
}
