import { expect, test } from 'vitest';
import { run } from '../../helpers/helpers.js';
import { Project } from '../../helpers/project.js';

const COMMIT = 'echo b >a.txt; git -c user.name=a -c user.email=a@b.c commit -qam New; git --no-pager log --format=%s';

/** Each gives the folder to copy, and where in it to commit. */
const LAYOUTS: Record<string, (repository: Project) => Promise<[string, string]>> = {
  async 'a worktree'(repository) {
    await repository.git('worktree', 'add', '-b', 'mine', 'tree');
    return ['tree', '.'];
  },
  async 'a repository with a worktree in it'(repository) {
    await repository.git('worktree', 'add', '-b', 'mine', 'tree');
    return ['.', 'tree'];
  },
  async 'a worktree of a bare repository'(repository) {
    await repository.git('clone', '--bare', '.', 'bare');
    await repository.git('-C', 'bare', 'worktree', 'add', '-b', 'mine', '../tree');
    return ['tree', '.'];
  },
  async 'a submodule'(repository) {
    await repository.git('-c', 'protocol.file.allow=always', 'submodule', 'add', repository.dir, 'sub');
    return ['sub', '.'];
  },
  async 'a repository with a submodule'(repository) {
    await repository.git('-c', 'protocol.file.allow=always', 'submodule', 'add', repository.dir, 'sub');
    return ['.', 'sub'];
  },
  async 'a checkout whose repository is elsewhere'(repository) {
    await repository.git('clone', '--separate-git-dir', repository.path('store'), '.', 'tree');
    return ['tree', '.'];
  },
  async 'a repository that names its files by their path'(repository) {
    await repository.git('config', 'core.worktree', repository.dir);
    return ['.', '.'];
  },
};

test.each(Object.entries(LAYOUTS))('a commit in a copy of %s changes nothing of the original', async (_, prepare) => {
  const repository = new Project({ 'a.txt': 'a' });
  await repository.commit();
  const [source, place] = await prepare(repository);
  const contents = async () => (await repository.exec('sh', ['-c', 'find . -type f | sort | xargs cksum'])).stdout;
  const before = await contents();
  const term = await run(`cd ${place}; ${COMMIT}`, { copyFrom: repository.path(source) });
  expect(term.fullText()).toBe('New\nSave');
  expect(await contents()).toBe(before);
});

test('a named pipe is left out of a copy', async () => {
  const source = new Project({ file: '' });
  await source.exec('mkfifo', ['pipe']);
  const term = await run('ls -d file pipe 2>/dev/null; true', { copyFrom: source.dir, copyExcept: ['node_modules'] });
  expect(term.fullText()).toBe('file');
});

test('copyExcept leaves paths out', async () => {
  const source = new Project({ 'a/b': '', 'a/c': '', 'big/d': '' });
  const term = await run('echo */*', { copyFrom: source.dir, copyExcept: ['big', 'a/c', 'missing'] });
  expect(term.fullText()).toBe('a/b');
});
