// Reads the files that differ between two revisions and may hold goldens.
import { closeSync, existsSync, lstatSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { holdsCode, isGoldenFile, isSnapFile } from '../../../goldens/storage/find.js';
import { mayHoldGolden } from '../../../goldens/storage/signs.js';
import { itemAt, required } from '../../../support/collections.js';
import { messageOf } from '../../../support/errors.js';
import { emptyTree, git, names, type Revisions, startOfBlob } from './git.js';

/** A file that differs between two revisions. A side is `''` where the file does not exist or holds no golden. */
export interface ChangedFile {
  readonly path: string;
  readonly before: string;
  readonly after: string;
  /** Why the file was not read, though it may hold goldens. */
  readonly unread?: string | undefined;
}

/** Yields the changed files one by one. With `only`, it yields just the files with those paths. */
export type ChangedFiles = (only?: ReadonlySet<string>) => Iterable<ChangedFile>;

/** Larger than a golden of 1,000 by 1,000 cells. */
const MOST_GOLDEN_BYTES = 16_000_000;
const MOST_CODE_BYTES = 256_000_000;

/** Each git call reads about this many bytes of files. */
const MOST_BATCH_BYTES = 4_000_000;

/** This much of a file tells whether it is a golden. */
const START_BYTES = 8192;

const NO_BYTES = Buffer.alloc(0);

const limitFor = (path: string): number => (holdsCode(path) ? MOST_CODE_BYTES : MOST_GOLDEN_BYTES);

/** Most files hold no golden, and are neither decoded nor kept. */
const textIfGolden = (bytes: Buffer): string => (mayHoldGolden(bytes) ? bytes.toString() : '');

/** A path that differs, with the ids of its blobs. A side that git does not store has no id. */
interface ChangedPath {
  readonly path: string;
  readonly ids: readonly (string | undefined)[];
  /** Whether the path is a symbolic link that has a new target, or has replaced a file. */
  readonly isNewLink?: boolean;
  /** For a submodule, its commits. */
  readonly commits?: readonly (string | undefined)[];
}

const storedIds = (paths: readonly ChangedPath[]): string[] =>
  paths.flatMap(({ ids }) => ids).filter((id) => id !== undefined);

function sizesOfBlobs(root: string, ids: readonly string[]): Map<string, number> {
  const lines = git(root, ['cat-file', '--batch-check'], [...ids, ''].join('\n')).toString();
  const missing = /^(\w+) missing$/m.exec(lines)?.[1];
  if (missing) {
    throw new Error(`git cannot read the object ${missing}. Fetch it, or check the repository with git fsck.`);
  }
  return new Map(Array.from(lines.matchAll(/^(\w+) blob (\d+)$/gm), ([, id = '', size]) => [id, Number(size)]));
}

/** Splits the paths into batches that are small enough to hold in memory. */
function toBatches(paths: readonly ChangedPath[], sizes: ReadonlyMap<string, number>): ChangedPath[][] {
  const batches: ChangedPath[][] = [];
  let bytesLeft = 0;
  for (const changed of paths) {
    if (bytesLeft <= 0) {
      batches.push([]);
      bytesLeft = MOST_BATCH_BYTES;
    }
    for (const id of changed.ids) bytesLeft -= sizes.get(id ?? '') ?? 0;
    itemAt(batches, -1).push(changed);
  }
  return batches;
}

function readBlobs(root: string, ids: readonly string[], sizes: ReadonlyMap<string, number>): Map<string, Buffer> {
  const bytes = git(root, ['cat-file', '--batch'], [...ids, ''].join('\n'));
  const blobs = new Map<string, Buffer>();
  let end = -1;
  for (const id of ids) {
    const start = bytes.indexOf('\n', end + 1) + 1;
    end = start + required(sizes.get(id));
    blobs.set(id, bytes.subarray(start, end));
  }
  return blobs;
}

/** The bytes of a file. Empty if the file is missing, is not a regular file, or is too large to hold goldens. */
export function readWorkingFile(path: string): Buffer {
  const stats = existsSync(path) ? lstatSync(path) : undefined;
  return stats?.isFile() && stats.size <= limitFor(path) ? readFileSync(path) : Buffer.alloc(0);
}

/** The text of a file, or `''` for one that cannot hold goldens. */
export const readIfGolden = (path: string): string => textIfGolden(readWorkingFile(path));

const LINK_MODE = '120000';
const SUBMODULE_MODE = '160000';

function idOf(id: string = ''): string | undefined {
  return /[^0]/.test(id) ? id : undefined;
}

const blobId = (mode?: string, id?: string): string | undefined => (mode === SUBMODULE_MODE ? undefined : idOf(id));
const commitId = (mode?: string, id?: string): string | undefined => (mode === SUBMODULE_MODE ? idOf(id) : undefined);

function changedPaths({ root, base, head }: Revisions): ChangedPath[] {
  const options = ['--raw', '-z', '--no-renames', '--no-abbrev', '--ignore-submodules=none'];
  const fields = names(git(root, ['diff', ...options, base, ...(head ? [head] : []), '--']));
  const byPath = new Map<string, ChangedPath>();
  for (const path of head ? [] : names(git(root, ['ls-files', '-z', '--others', '--exclude-standard']))) {
    byPath.set(path, { path, ids: [] });
  }
  for (let at = 0; at < fields.length; at += 2) {
    const [fromMode, toMode, from, to] = itemAt(fields, at).slice(1).split(' ');
    const path = itemAt(fields, at + 1);
    const oldId = blobId(fromMode, from);
    const id = blobId(toMode, to);
    // In a sparse checkout, git has the new side of a file that is not on the disk.
    const ids = head || !existsSync(join(root, path)) ? [oldId, id] : [oldId];
    const isNewLink = toMode === LINK_MODE && oldId !== undefined;
    const isSubmodule = fromMode === SUBMODULE_MODE || toMode === SUBMODULE_MODE;
    const commits = [commitId(fromMode, from), commitId(toMode, to)];
    byPath.set(path, isSubmodule ? { path, ids, commits } : { path, ids, isNewLink });
  }
  return [...byPath.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
}

function startOfFile(path: string): Buffer {
  const bytes = Buffer.alloc(START_BYTES);
  const file = openSync(path, 'r');
  try {
    return bytes.subarray(0, readSync(file, bytes));
  } finally {
    closeSync(file);
  }
}

function leadsToGolden(link: string): boolean {
  return existsSync(link) && statSync(link).isFile() && isGoldenFile(startOfFile(link).toString());
}

/** The first bytes of each side of a file that exceeds the size limit. */
function startsOfTooLarge(
  { root, head }: Revisions,
  { path, ids }: ChangedPath,
  sizes: ReadonlyMap<string, number>,
): Buffer[] {
  const largeIds = ids.filter((id) => id !== undefined).filter((id) => required(sizes.get(id)) > limitFor(path));
  const starts = largeIds.map((id) => startOfBlob(root, id, START_BYTES));
  const stats = head || !existsSync(join(root, path)) ? undefined : lstatSync(join(root, path));
  return stats?.isFile() && stats.size > limitFor(path) ? [...starts, startOfFile(join(root, path))] : starts;
}

function unreadFile(path: string, unread: string): ChangedFile {
  return { path, before: '', after: '', unread };
}

function filesOfSubmodule(outer: Revisions, { path, commits: [from, to] = [] }: ChangedPath): ChangedFiles {
  const root = join(outer.root, path);
  const refuse =
    (reason: string): ChangedFiles =>
    (only) =>
      only ? [] : [unreadFile(path, `this submodule has changed, and ${reason}`)];
  if (!existsSync(join(root, '.git'))) return refuse('is not checked out');
  try {
    const empty = emptyTree(root);
    const read = changedFiles({ ...outer, root, base: from ?? empty, head: outer.head && (to ?? empty) });
    return function* readInner(only) {
      const inner =
        only && [...only].flatMap((each) => (each.startsWith(`${path}/`) ? [each.slice(path.length + 1)] : []));
      for (const file of read(inner && new Set(inner))) yield { ...file, path: `${path}/${file.path}` };
    };
  } catch (error) {
    return refuse(messageOf(error));
  }
}

export function changedFiles(revisions: Revisions): ChangedFiles {
  const { root, head } = revisions;
  const all = changedPaths(revisions);
  const sizes = sizesOfBlobs(root, storedIds(all));
  const submodules = all.filter(({ commits }) => commits).map((changed) => filesOfSubmodule(revisions, changed));
  const unread: ChangedFile[] = [];
  const paths: ChangedPath[] = [];
  for (const changed of all) {
    const { path } = changed;
    if (changed.isNewLink && leadsToGolden(join(root, path))) {
      unread.push(unreadFile(path, 'this link to a golden has another target'));
      continue;
    }
    const starts = startsOfTooLarge(revisions, changed, sizes);
    const mayBeGolden = (start: Buffer): boolean => holdsCode(path) || isGoldenFile(start.toString());
    if (starts.length === 0) paths.push(changed);
    if (starts.some(mayBeGolden)) unread.push(unreadFile(path, `it is larger than ${limitFor(path) / 1e6} MB`));
  }
  return function* read(only) {
    const isWanted = ({ path }: { path: string }): boolean => !only || only.has(path);
    for (const batch of toBatches(paths.filter(isWanted), sizes)) {
      const blobs = readBlobs(root, storedIds(batch), sizes);
      for (const { path, ids } of batch) {
        const [old = NO_BYTES, stored] = ids.map((id) => blobs.get(id ?? ''));
        const current = stored ?? (head ? NO_BYTES : readWorkingFile(join(root, path)));
        // A `.snap` file with goldens on one side may have other snapshots on the other.
        const isRead = (side: Buffer): boolean => (isSnapFile(path) ? [old, current] : [side]).some(mayHoldGolden);
        const [before = '', after = ''] = [old, current].map((side) => (isRead(side) ? side.toString() : ''));
        yield { path, before, after };
      }
    }
    yield* unread.filter(isWanted);
    for (const readSubmodule of submodules) yield* readSubmodule(only);
  };
}
