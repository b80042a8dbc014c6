// A checkout may keep its git repository elsewhere, as a worktree or a submodule does. A copy of that checkout must not
// point to the original repository, or a commit in the copy would land on the user's branch.
import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { isWithin } from '../../support/paths.js';

/** Copies a folder, without the entries that are named. */
type CopyFolder = (source: string, copy: string, except: readonly string[]) => void;

/** Not copied: a repository's data for other checkouts, and its objects, which are large and never change. */
const LEFT_BEHIND = ['worktrees', 'modules', 'objects', 'gitdir', 'locked'];
const WORKTREE_SETTING = /^[ \t]*worktree[ \t]*=[ \t]*"?([^"\r\n]*).*$/gim;

/** The folder that a file such as `.git` or `commondir` names. */
function readPointer(folder: string, name: string): string | undefined {
  const file = join(folder, name);
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return undefined;
  const named = readFileSync(file, 'utf8').replace(/^gitdir: /, '');
  return resolve(folder, named.trimEnd());
}

/** The setting `core.worktree` names the files that git works on. */
function dropWorktreeSetting(repository: string, isKept: (path: string) => boolean): void {
  const files = ['config', 'config.worktree'].map((name) => join(repository, name)).filter(existsSync);
  for (const file of files) {
    const settings = readFileSync(file, 'utf8');
    const kept = settings.replace(WORKTREE_SETTING, (line, path: string) => (isKept(path) ? line : ''));
    if (kept !== settings) writeFileSync(file, kept);
  }
}

/** The copy reads the original's objects, and writes new ones to a folder of its own. */
function copyRepository(source: string, copy: string, copyFolder: CopyFolder): void {
  copyFolder(source, copy, LEFT_BEHIND);
  dropWorktreeSetting(copy, () => false);
  const common = readPointer(source, 'commondir');
  if (common) {
    copyRepository(common, join(copy, 'common'), copyFolder);
    writeFileSync(join(copy, 'commondir'), 'common\n');
  } else {
    mkdirSync(join(copy, 'objects/info'), { recursive: true });
    writeFileSync(join(copy, 'objects/info/alternates'), `${join(source, 'objects')}\n`);
  }
}

/** Ensures that the `.git` of a copied checkout points to nothing outside `root`, the top folder of the copy. */
export function confineRepository(source: string, copy: string, root: string, copyFolder: CopyFolder): void {
  const entry = join(copy, '.git');
  const named = readPointer(copy, '.git');
  const repository = named ?? entry;
  if (isWithin(root, repository) && existsSync(repository) && !readPointer(repository, 'commondir')) {
    rmSync(join(repository, 'worktrees'), { recursive: true, force: true });
    return dropWorktreeSetting(repository, (path) => !isAbsolute(path) && isWithin(root, resolve(repository, path)));
  }
  const original = readPointer(source, '.git');
  // A `.git` file that does not point to a repository is an ordinary fixture file.
  if (!original || !existsSync(join(original, 'HEAD'))) return;
  rmSync(entry);
  copyRepository(original, entry, copyFolder);
}
