// What a test must not reach, leak or leave behind, under each runner.
import { expect } from 'vitest';
import { cases } from '../../../helpers/batch/cases.js';
import { isRunning } from '../../../helpers/helpers.js';
import { Project } from '../../../helpers/project.js';

const TOKEN = 'ghp_0123456789abcdefghijklmn';

cases('sealed', (test) => {
  test('the real command and the real module are not reached', async ({ newProject }) => {
    const project = newProject({
      'cli.cjs': `const { execFileSync, fork } = require('child_process');
        execFileSync('git', ['push'], { env: { A: '1' } });
        execFileSync('bash', ['-lc', 'git push']);
        execFileSync('/usr/bin/git', ['push']);
        new (require('worker_threads').Worker)('./part.cjs').on('exit', () => fork('./part.cjs'));`,
      'part.cjs': `console.log(require('./api.cjs'));`,
      'api.cjs': `module.exports = 'real';`,
      'fake.cjs': `module.exports = 'fake';`,
      'a.test.js': `test('a', async () => {
          const git = vi.fn();
          const modules = { [__dirname + '/api.cjs']: __dirname + '/fake.cjs' };
          const term = await ttysnap.spawnNode(__dirname + '/cli.cjs', { cwd: __dirname, commands: { git }, modules });
          await term.waitForExit();
          expect([git.mock.calls.length, term.fullText()]).toEqual([3, 'fake\\nfake']);
        });`,
    });
    expect((await project.test()).passed).toEqual(['a']);
  });

  test("a commit in a copy of a worktree stays off the user's branch", async ({ newProject }) => {
    const repository = new Project({ 'a.txt': 'a' });
    await repository.commit();
    await repository.git('worktree', 'add', '-b', 'mine', 'tree');
    const project = newProject({
      'a.test.js': `test('a', async () => {
          const script = 'git -c user.name=a -c user.email=a@b.c commit -q --allow-empty -m New; git --no-pager log --format=%s';
          const run = await ttysnap.runCommand('sh', ['-c', script], { copyFrom: process.env.TREE });
          expect(run.fullText()).toBe('New\\nSave');
        });`,
    });
    expect((await project.test([], { TREE: repository.path('tree') })).passed).toEqual(['a']);
    expect((await repository.git('log', '--all', '--format=%s')).stdout).toBe('Save\n');
  });

  test('no snapshot is written with a secret, and the mask that is named does', async ({ newProject }) => {
    const project = newProject({
      'a.test.js': `const { GITHUB_TOKEN } = process.env;
        const show = (text, options) => ttysnap.runCommand('echo', ['is', text], { cols: 20, rows: 4, ...options });
        const declared = { secrets: ['s3ssion'] };
        test('declared', async () => { await expect(await show('s3ssion', declared)).toMatchScreenSnapshot(); });
        test('a screen', async () => { expect((await show('s3ssion', declared)).screen()).toMatchScreenSnapshot(); });
        test('plain', async () => { expect((await show('s3ssion', declared)).fullText()).toMatchSnapshot(); });
        test('wrapped', async () => { expect((await show(GITHUB_TOKEN)).screen()).toMatchScreenSnapshot(); });
        test('a file', async () => {
          const run = await ttysnap.runCommand('sh', ['-c', 'echo $T >a'], { files: {}, env: { T: GITHUB_TOKEN } });
          expect(run.files()).toMatchSnapshot();
        });
        test('text', async () => { expect((await show(GITHUB_TOKEN)).transcript.text()).toMatchSnapshot(); });
        test('masked', async () => {
          const mask = { pattern: process.env.GITHUB_TOKEN, replace: '<GITHUB_TOKEN>', flow: true };
          expect((await show(GITHUB_TOKEN, { mask })).screen()).toMatchScreenSnapshot();
        });
        test('compared', async () => {
          await expect((await show('s3ssion', declared)).transcript).toMatchInlineScreenSnapshot(\`
            transcript exit 0
            │ is s3ssion
          \`);
        });`,
    });
    const { passed, out } = await project.test([], { GITHUB_TOKEN: TOKEN });
    expect(passed).toEqual(['compared', 'masked']);
    expect(out).toContain("mask: { pattern: process.env.GITHUB_TOKEN, replace: '<GITHUB_TOKEN>', flow: true }");
    expect(project.read('__snapshots__/a.test.js.snap')).not.toMatch(/s3ssion|ghp_/);
  });

  test("a mount's children end with it", async ({ newProject }) => {
    const project = newProject({
      'a.test.js': `require('ttysnap/mount');
        test('a', async () => {
          const term = await ttysnap.mountTerminal(({ stdout }) => {
            const { execSync, spawn } = require('child_process');
            const own = [spawn('sleep', ['999']), spawn('sleep', ['999'], { detached: true, env: {}, stdio: 'ignore' })];
            const orphan = execSync('sleep 999 >/dev/null 2>&1 & echo $!');
            fs.writeFileSync(__dirname + '/pids', [...own.map(({ pid }) => pid), orphan].join(' '));
            stdout.write('started');
          });
          await expect(term).toContainText('started');
        });`,
    });
    expect((await project.test()).passed).toEqual(['a']);
    expect(project.read('pids').trim().split(' ').map(Number).map(isRunning)).toEqual([false, false, false]);
  });
});
