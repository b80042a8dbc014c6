import { spawnSync, type SpawnSyncReturns } from 'node:child_process';
import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { holdsCode, mayHoldGolden } from '../../golden/find.js';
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

const MOST_BATCH_BYTES = 32_000_000;

function run(cwd: string, args: readonly string[], input: string): SpawnSyncReturns<Buffer> {
  const result = spawnSync('git', args, { cwd, input, maxBuffer: 2 ** 31 - 1 });
  // EPIPE only means that git has given up before reading its input, and its status says why.
  if (!result.error || errnoOf(result.error) === 'EPIPE') return result;
  throw new Error(
    `Cannot run git: ${result.error.message}.${errnoOf(result.error) === 'ENOENT' ? ' Is it installed?' : ''}`,
  );
}

function git(cwd: string, args: readonly string[], input: string = ''): Buffer {
  const { status, stdout, stderr } = run(cwd, args, input);
  if (status === 0) return stdout;
  throw new Error(`git ${args[0]} failed: ${stderr.toString().trim().split('\n').map(visible).join('\n')}`);
}

/** The answer to a question that may have none. */
function line(cwd: string, ...args: string[]): string | undefined {
  const { status, stdout } = run(cwd, args, '');
  return status === 0 ? stdout.toString().replace(/\r?\n$/, '') : undefined;
}

const historyAdvice = (root: string): string =>
  line(root, 'rev-parse', '--is-shallow-repository') === 'true'
    ? ' This clone is shallow. In CI, check out with the full history (fetch-depth: 0).'
    : '';

/** Reads `[base] [head]`, `base..head` and `base...head` as git diff does. */
export function resolveRevisions(cwd: string, first: string | undefined, second: string | undefined): Revisions {
  const root = line(cwd, 'rev-parse', '--show-toplevel');
  if (!root) {
    throw invalid(
      'This folder is not in a git repository that git will read, and ttysnap diff compares git revisions.',
    );
  }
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
    const base = lookUp('HEAD') ?? required(line(root, 'hash-object', '-t', 'tree', '--stdin'));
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

/** The text of each blob that may hold goldens. git is run once for many of them. */
function readBlobs(root: string, paths: ReadonlyMap<string, string>): Map<string, string> {
  const sizes = git(root, ['cat-file', '--batch-check'], [...paths.keys(), ''].join('\n')).toString();
  const batches: { header: string; id: string; size: number }[][] = [];
  let bytesLeftInBatch = 0;
  for (const [header, id = '', digits] of sizes.matchAll(/^(\w+) blob (\d+)$/gm)) {
    const size = Number(digits);
    if (size > limitFor(paths.get(id) ?? '')) continue;
    if (bytesLeftInBatch <= 0) {
      batches.push([]);
      bytesLeftInBatch = MOST_BATCH_BYTES;
    }
    bytesLeftInBatch -= size;
    itemAt(batches, -1).push({ header, id, size });
  }
  const texts = new Map<string, string>();
  for (const batch of batches) {
    const bytes = git(root, ['cat-file', '--batch'], batch.map(({ id }) => `${id}\n`).join(''));
    let at = 0;
    for (const { header, id, size } of batch) {
      at += header.length + 1;
      texts.set(id, textIfGolden(bytes.subarray(at, at + size)));
      at += size + 1;
    }
  }
  return texts;
}

/** The bytes of a file; none for one that is gone, is no plain file, or is too large to hold goldens. */
export function readWorkingFile(path: string): Buffer {
  const stats = existsSync(path) ? lstatSync(path) : undefined;
  return stats?.isFile() && stats.size <= limitFor(path) ? readFileSync(path) : Buffer.alloc(0);
}

/** The text of a file, or `''` for one that cannot hold goldens. */
export const readIfGolden = (path: string): string => textIfGolden(readWorkingFile(path));

const names = (output: Buffer): string[] => output.toString().split('\0').slice(0, -1);

export function changedFiles({ root, base, head }: Revisions): ChangedFile[] {
  const fields = names(git(root, ['diff', '--raw', '-z', '-M', '--no-abbrev', base, ...(head ? [head] : []), '--']));
  const entries: { path: string; from: string; to: string }[] = [];
  for (let at = 0; at < fields.length; at++) {
    const [, , from = '', to = '', status = ''] = itemAt(fields, at).split(' ');
    // A rename or a copy has the old path before the new one.
    at += /^[RC]/.test(status) ? 2 : 1;
    entries.push({ path: itemAt(fields, at), from, to });
  }
  if (!head) {
    entries.push(
      ...names(git(root, ['ls-files', '-z', '--others', '--exclude-standard'])).map((path) => ({
        path,
        from: '0',
        to: '0',
      })),
    );
  }
  const ids = entries.flatMap(({ path, from, to }) =>
    [from, ...(head ? [to] : [])].map((id): [string, string] => [id, path]),
  );
  const blobs = readBlobs(root, new Map(ids.filter(([id]) => /[^0]/.test(id))));
  return entries
    .map(({ path, from, to }) => ({
      path,
      before: blobs.get(from) ?? '',
      after: head ? (blobs.get(to) ?? '') : readIfGolden(join(root, path)),
    }))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** The files under a folder that git does not ignore. */
export function projectFiles(cwd: string): string[] {
  if (!line(cwd, 'rev-parse', '--show-toplevel')) {
    throw invalid('This folder is not in a git repository, and git is what tells its own files from others.');
  }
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
  const { stdout } = run(cwd, ['grep', '--untracked', '-I', '-l', '-z', '-E', pattern, '--', '.', ...exclusions], '');
  return names(stdout);
}
