// The ways by which a program might pass by a stub or a stand-in.
import { describe, expect, test, vi } from 'vitest';
import { type CommandHandler, runCommand, spawnNode, spawnShell, type TerminalOptions } from '../../../src/index.js';
import { nodeFile } from '../../helpers/helpers.js';
import { Project } from '../../helpers/project.js';

const IMPORTS = `import { exec, execFile, execFileSync, execSync, fork, spawn, spawnSync } from 'node:child_process';
  import { Worker } from 'node:worker_threads';`;

const stub = () => vi.fn<CommandHandler>(() => 'stub');

describe('a stub is called', () => {
  test.each([
    `execFileSync('git', ['--version'], { env: { A: '1' } })`,
    `execFile('git', ['--version'], { env: { PATH: '/usr/bin' } })`,
    `execSync('git --version', { env: {} })`,
    `spawn('/usr/bin/git', ['--version'])`,
    `spawnSync('/usr/bin/git', ['--version'])`,
    `spawnSync('/usr/bin/git --version', { shell: true })`,
    `exec('cd / && A=1 "/usr/bin/git" --version')`,
    `spawn('sh', ['-lc', 'git --version'])`,
    `execSync('export PATH=/usr/bin:$PATH; git --version')`,
    `execSync('PATH="/usr/bin:$PATH" git --version')`,
    `spawn('env', ['-i', 'A=1', '/usr/bin/git', '--version'])`,
    `spawnSync('bash', ['-l'], { input: 'git --version' })`,
    `process.env.PATH = '/usr/bin'; spawn('git', ['--version'])`,
    `new Worker("require('child_process').spawnSync('/usr/bin/git', ['--version'])", { eval: true, env: {} })`,
    `spawn(process.execPath, ['-e', "child_process.spawnSync('/usr/bin/git', ['--version'])"], { env: {} })`,
  ])('by %s', async (call) => {
    const git = stub();
    await (await nodeFile(`${IMPORTS} ${call};`, { commands: { git } })).waitForExit();
    expect(git.mock.calls.map(([{ args }]) => args)).toEqual([['--version']]);
  });

  const files = {
    'package.json': JSON.stringify({ scripts: { go: 'git --version' } }),
    'node_modules/.bin/git': '#!/bin/sh\necho local',
    'login.sh': 'git --version',
    'path.sh': '/usr/bin/git --version',
    'own-path.sh': 'set -eu; main() { export PATH=/usr/bin:$PATH; env git --version; }; main',
  };
  test.each([
    ['npm', 'run', '--silent', '--no-update-notifier', 'go'],
    ['bash', '-l', 'login.sh'],
    ['bash', 'path.sh'],
    ['bash', 'own-path.sh'],
    ['sh', '-lc', 'git --version'],
    ['node', '-e', `child_process.spawn('git', [], { env: {}, stdio: 'inherit' })`],
  ])('under %s %s %s', async (command, ...args) => {
    const run = await runCommand(command, args, { files, commands: { git: stub() } });
    expect(run.fullText()).toBe('stub');
  });

  test('in a login shell that a shell starts', async () => {
    const shell = await spawnShell('bash', { commands: { git: stub() } });
    expect((await shell.run(`bash -lc 'git --version'`)).output).toBe('stub');
  });
});

test('a path that is an argument stays, and so does the command that the test names', async () => {
  const options: TerminalOptions = { commands: { git: stub() } };
  expect((await runCommand('sh', ['-c', 'echo /usr/bin/git'], options)).fullText()).toBe('/usr/bin/git');
  expect((await runCommand('/usr/bin/git', ['--version'], options)).fullText()).toMatch(/^git version/);
});

test('a bash script behaves as it does without stubs', async () => {
  const script =
    'set -eu; false | true; echo ${PIPESTATUS[*]}; set -x; mkdir a; cd $_; false || echo $?; [[ ab =~ b ]]; echo $BASH_REMATCH';
  const plain = await runCommand('bash', ['-c', script], { files: {} });
  const stubbed = await runCommand('bash', ['-c', script], { files: {}, commands: { git: stub() } });
  expect(stubbed.fullText()).toBe(plain.fullText());
});

test('the program sees nothing of the guard', async () => {
  const script = `${IMPORTS} console.log(process.env.NODE_OPTIONS, process.execArgv, spawnSync('true', { shell: false }).status);`;
  const term = await nodeFile(script, { commands: { git: stub() }, env: { NODE_OPTIONS: '--no-warnings' } });
  await term.waitForExit();
  expect(term.fullText()).toBe('--no-warnings [] 0');
});

describe('a stand-in', () => {
  async function printedBy(start: string) {
    const project = new Project({
      'main.mjs': `${IMPORTS} import 'api'; ${start};`,
      'part.mjs': `import api from 'api'; console.log(api);`,
      'part.cjs': `console.log(require('api'));`,
      'node_modules/api/index.js': `module.exports = 'real';`,
      'node_modules/tool/index.js': `console.log(require('api'));`,
      'fake.cjs': `module.exports = 'fake';`,
    });
    const term = await spawnNode(project.path('main.mjs'), {
      cwd: project.dir,
      modules: { api: project.path('fake.cjs') },
    });
    await term.waitForExit();
    return term.fullText();
  }

  test.each([
    `new Worker('./part.mjs')`,
    `new Worker('./part.cjs', { execArgv: [] })`,
    `new Worker('./part.mjs', { env: {} })`,
    `fork('./part.mjs')`,
    `fork('./part.cjs', { env: {}, execArgv: [] })`,
    `fork('./node_modules/tool/index.js')`,
    `execSync('node part.mjs', { stdio: 'inherit' })`,
  ])('reaches %s', async (start) => {
    expect(await printedBy(start)).toBe('fake');
  });

  test('does not reach an installed tool that is run as a command', async () => {
    expect(await printedBy(`execSync('node node_modules/tool/index.js', { stdio: 'inherit' })`)).toBe('real');
  });
});
