import { spawnSync, type SpawnSyncReturns } from 'node:child_process';
import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { holdsCode, isSnapFile, mayHoldGolden } from '../../goldens/find.js';
import { errnoOf } from '../../support/errors.js';
import { itemAt, required } from '../../support/required.js';
import { quote, visible } from '../../support/text.js';
import { invalid } from '../../support/validate.js';

/** A file that differs between two revisions. A side is `''` where the file does not exist or holds no golden. */
export interface ChangedFile {
  readonly path: string;
  readonly before: string;
  readonly after: string;
}

/** What is compared. Without `head`, it is the working tree. */
export interface Revisions {
  readonly root: string;
  readonly base: string;
  readonly head: string | undefined;
  readonly labels: readonly [string, string];
}

/** A golden of 1,000 by 1,000 cells is smaller. */
const MOST_GOLDEN_BYTES = 16_000_000;
const MOST_CODE_BYTES = 256_000_000;

/** git is run once for as many files as fill this. */
const MOST_BATCH_BYTES = 4_000_000;

const NO_BYTES = Buffer.alloc(0);

function run(cwd: string, args: readonly string[], input: string): SpawnSyncReturns<Buffer> {
  const result = spawnSync('git', args, {
    cwd,
    input,
    env: { ...process.env, LANGUAGE: 'en' },
    maxBuffer: 2 ** 31 - 1,
  });
  // EPIPE only means that git has given up before reading its input, and its status says why.
  if (!result.error || errnoOf(result.error) === 'EPIPE') return result;
  throw new Error(
    `Cannot run git: ${result.error.message}.${errnoOf(result.error) === 'ENOENT' ? ' Is it installed?' : ''}`,
  );
}

function failure(args: readonly string[], { stderr, signal }: SpawnSyncReturns<Buffer>): Error {
  const cause = signal ? `it was ended by ${signal}` : stderr.toString().trim().split('\n').map(visible).join('\n');
  return new Error(`git ${args[0]} failed: ${cause}`);
}

function git(cwd: string, args: readonly string[], input: string = ''): Buffer {
  const result = run(cwd, args, input);
  if (result.status === 0) return result.stdout;
  throw failure(args, result);
}

/** The answer to a question that may have none, which git tells by the status 1. */
function line(cwd: string, ...args: string[]): string | undefined {
  const result = run(cwd, args, '');
  if (result.status === 0) return result.stdout.toString().replace(/\r?\n$/, '');
  if (result.status === 1) return undefined;
  throw failure(args, result);
}

/** The root of the repository that a folder is in. `need` says what git is needed for. */
function rootOf(cwd: string, need: string): string {
  const { status, stdout, stderr } = run(cwd, ['rev-parse', '--show-toplevel'], '');
  if (status === 0) return stdout.toString().replace(/\r?\n$/, '');
  const [cause = ''] = stderr.toString().split('\n');
  throw invalid(`This folder is not in a git repository that git will read, and ${need}. git says: ${visible(cause)}`);
}

const historyAdvice = (root: string): string =>
  line(root, 'rev-parse', '--is-shallow-repository') === 'true'
    ? ' This clone is shallow. In CI, check out with the full history (fetch-depth: 0).'
    : '';

/** Reads `[base] [head]`, `base..head` and `base...head` as git diff does. */
export function resolveRevisions(cwd: string, first: string | undefined, second: string | undefined): Revisions {
  const root = rootOf(cwd, 'ttysnap diff compares git revisions');
  const verify = (name: string): string | undefined =>
    line(root, 'rev-parse', '--verify', '--quiet', '--end-of-options', name);
  const lookUp = (name: string): string | undefined => verify(`${verify(name) ?? name}^{commit}`);
  const commit = (name: string): string => {
    const id = lookUp(name);
    if (id) return id;
    const advice = existsSync(join(cwd, name)) ? ' ttysnap diff takes no paths.' : historyAdvice(root);
    throw invalid(`git does not know the revision ${quote(name)}.${advice}`);
  };
  if (first === undefined) {
    const base = verify('HEAD') ? commit('HEAD') : required(line(root, 'hash-object', '-t', 'tree', '--stdin'));
    return { root, base, head: undefined, labels: ['HEAD', 'the working tree'] };
  }
  const [, left, dots, right] = /^(.*?)(\.{2,3})(.*)$/.exec(first) ?? [];
  if (!dots) {
    return { root, base: commit(first), head: second && commit(second), labels: [first, second ?? 'the working tree'] };
  }
  if (second !== undefined) {
    throw invalid(`${quote(first)} already names both sides, so ${quote(second)} is one too many.`);
  }
  const labels = [left || 'HEAD', right || 'HEAD'] as const;
  const from = commit(labels[0]);
  const head = commit(labels[1]);
  const base = dots === '..' ? from : line(root, 'merge-base', from, head);
  if (!base) throw invalid(`${labels.join(' and ')} have no common ancestor here.${historyAdvice(root)}`);
  return { root, base, head, labels };
}

const limitFor = (path: string): number => (holdsCode(path) ? MOST_CODE_BYTES : MOST_GOLDEN_BYTES);

/** Most files hold no golden, and are neither decoded nor kept. */
const textIfGolden = (bytes: Buffer): string => (mayHoldGolden(bytes) ? bytes.toString() : '');

/** A path that differs, with the ids of its blobs. A side that git does not store has none. */
interface ChangedPath {
  readonly path: string;
  readonly ids: readonly (string | undefined)[];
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

/** Splits the paths into batches that are small enough to hold, and drops the blobs that cannot be goldens. */
function toBatches(paths: readonly ChangedPath[], sizes: ReadonlyMap<string, number>): ChangedPath[][] {
  const batches: ChangedPath[][] = [];
  let bytesLeft = 0;
  for (const { path, ids } of paths) {
    if (bytesLeft <= 0) {
      batches.push([]);
      bytesLeft = MOST_BATCH_BYTES;
    }
    const readable = ids.map((id) => ((sizes.get(id ?? '') ?? Infinity) <= limitFor(path) ? id : undefined));
    for (const id of readable) bytesLeft -= sizes.get(id ?? '') ?? 0;
    itemAt(batches, -1).push({ path, ids: readable });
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

/** The bytes of a file; none for one that is gone, is no plain file, or is too large to hold goldens. */
export function readWorkingFile(path: string): Buffer {
  const stats = existsSync(path) ? lstatSync(path) : undefined;
  return stats?.isFile() && stats.size <= limitFor(path) ? readFileSync(path) : Buffer.alloc(0);
}

/** The text of a file, or `''` for one that cannot hold goldens. */
export const readIfGolden = (path: string): string => textIfGolden(readWorkingFile(path));

const names = (output: Buffer): string[] => output.toString().split('\0').slice(0, -1);

const SUBMODULE_MODE = '160000';

function blobId(mode: string | undefined, id: string = ''): string | undefined {
  return mode !== SUBMODULE_MODE && /[^0]/.test(id) ? id : undefined;
}

function changedPaths({ root, base, head }: Revisions): ChangedPath[] {
  const revisions = head ? [base, head] : [base];
  const fields = names(git(root, ['diff', '--raw', '-z', '--no-renames', '--no-abbrev', ...revisions, '--']));
  const byPath = new Map<string, ChangedPath>();
  for (const path of head ? [] : names(git(root, ['ls-files', '-z', '--others', '--exclude-standard']))) {
    byPath.set(path, { path, ids: [] });
  }
  for (let at = 0; at < fields.length; at += 2) {
    const [fromMode, toMode, from, to] = itemAt(fields, at).slice(1).split(' ');
    const path = itemAt(fields, at + 1);
    const ids = head ? [blobId(fromMode, from), blobId(toMode, to)] : [blobId(fromMode, from)];
    byPath.set(path, { path, ids });
  }
  return [...byPath.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** Gives a function that reads the files that differ, one at a time, or only those of some paths. */
export function changedFiles(revisions: Revisions): (only?: ReadonlySet<string>) => Generator<ChangedFile> {
  const { root, head } = revisions;
  const paths = changedPaths(revisions);
  const sizes = sizesOfBlobs(root, storedIds(paths));
  return function* read(only) {
    const wanted = paths.filter(({ path }) => !only || only.has(path));
    for (const batch of toBatches(wanted, sizes)) {
      const blobs = readBlobs(root, storedIds(batch), sizes);
      for (const { path, ids } of batch) {
        const [old = NO_BYTES, stored = NO_BYTES] = ids.map((id) => blobs.get(id ?? ''));
        const current = head ? stored : readWorkingFile(join(root, path));
        // A `.snap` file with goldens on one side may have other snapshots on the other.
        const isRead = (side: Buffer): boolean => (isSnapFile(path) ? [old, current] : [side]).some(mayHoldGolden);
        const [before = '', after = ''] = [old, current].map((side) => (isRead(side) ? side.toString() : ''));
        yield { path, before, after };
      }
    }
  };
}

/** The files under a folder that git does not ignore. */
export function projectFiles(cwd: string): string[] {
  rootOf(cwd, 'git is what tells its own files from others');
  const output = git(cwd, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  return [...new Set(names(output))].filter((path) => !/(?:^|\/)node_modules\//.test(path));
}

/** The files under a folder that git could bring back as they are now. */
export function restorableFiles(cwd: string): Set<string> {
  const modified = new Set(names(git(cwd, ['ls-files', '-z', '--modified'])));
  return new Set(names(git(cwd, ['ls-files', '-z', '--cached'])).filter((path) => !modified.has(path)));
}

/** The text files under a folder, other than Markdown, that match a POSIX extended regular expression. */
export function filesMatching(cwd: string, pattern: string): string[] {
  const exclusions = [':!*.md', ':!*node_modules/*'];
  const args = ['grep', '--no-recurse-submodules', '--untracked', '-I', '-l', '-z', '-E', pattern];
  const result = run(cwd, [...args, '--', '.', ...exclusions], '');
  // The status 1 means no match. A file that cannot be read changes no status.
  const hasFailed = (result.status !== 0 && result.status !== 1) || /^error:/m.test(result.stderr.toString());
  if (hasFailed) throw failure(args, result);
  return names(result.stdout);
}
