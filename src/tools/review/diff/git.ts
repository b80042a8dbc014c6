import { spawnSync, type SpawnSyncReturns } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { required } from '../../../support/collections.js';
import { errnoOf } from '../../../support/errors.js';
import { quote, visible } from '../../../support/text.js';
import { invalid } from '../../../support/validate.js';

/** The revisions to compare. Without `head`, `base` is compared with the working tree. */
export interface Revisions {
  readonly root: string;
  readonly base: string;
  readonly head: string | undefined;
  readonly labels: readonly [string, string];
}

function run(cwd: string, args: readonly string[], input: string): SpawnSyncReturns<Buffer> {
  const result = spawnSync('git', args, {
    cwd,
    input,
    env: { ...process.env, LANGUAGE: 'en' },
    maxBuffer: 2 ** 31 - 1,
  });
  // EPIPE only means that git exited before reading its input, and its exit code says why.
  if (!result.error || errnoOf(result.error) === 'EPIPE') return result;
  throw new Error(
    `Cannot run git: ${result.error.message}.${errnoOf(result.error) === 'ENOENT' ? ' Is it installed?' : ''}`,
  );
}

function failure(args: readonly string[], { stderr, signal }: SpawnSyncReturns<Buffer>): Error {
  const cause = signal ? `it was ended by ${signal}` : stderr.toString().trim().split('\n').map(visible).join('\n');
  return new Error(`git ${args[0]} failed: ${cause}`);
}

export function git(cwd: string, args: readonly string[], input: string = ''): Buffer {
  const result = run(cwd, args, input);
  if (result.status === 0) return result.stdout;
  throw failure(args, result);
}

/** Runs a git query and returns its output, or undefined if git exits with code 1 to say that there is no result. */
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
    const base = verify('HEAD') ? commit('HEAD') : emptyTree(root);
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

export const names = (output: Buffer): string[] => output.toString().split('\0').slice(0, -1);

export const emptyTree = (root: string): string => required(line(root, 'hash-object', '-t', 'tree', '--stdin'));

/** The first bytes of a blob, or a few more. */
export function startOfBlob(root: string, id: string, length: number): Buffer {
  return spawnSync('git', ['cat-file', 'blob', id], { cwd: root, maxBuffer: length }).stdout;
}

/** The files under a folder that git does not ignore. */
export function projectFiles(cwd: string): string[] {
  rootOf(cwd, 'git is what tells its own files from others');
  const output = git(cwd, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  return [...new Set(names(output))].filter((path) => !/(?:^|\/)node_modules\//.test(path));
}

/** The files under a folder that git could restore with their current contents. */
export function restorableFiles(cwd: string): Set<string> {
  const modified = new Set(names(git(cwd, ['ls-files', '-z', '--modified'])));
  return new Set(names(git(cwd, ['ls-files', '-z', '--cached'])).filter((path) => !modified.has(path)));
}

/** The text files under a folder, other than Markdown, that match a POSIX extended regular expression. */
export function filesMatching(cwd: string, pattern: string): string[] {
  const exclusions = [':!*.md', ':!*node_modules/*'];
  const args = ['grep', '--no-recurse-submodules', '--untracked', '-I', '-l', '-z', '-E', pattern];
  const result = run(cwd, [...args, '--', '.', ...exclusions], '');
  // Exit code 1 means no match. An unreadable file does not change the exit code, so stderr is checked too.
  const hasFailed = (result.status !== 0 && result.status !== 1) || /^error:/m.test(result.stderr.toString());
  if (hasFailed) throw failure(args, result);
  return names(result.stdout);
}
