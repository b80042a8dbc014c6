import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { type ShellName, spawnShell } from '../../src/index.js';
import { locate, need, scratch } from '../helpers/helpers.js';

/** The path of a bash 3.2, which macOS ships and no package source has. */
const oldBash = process.env.TTYSNAP_TEST_OLD_BASH;
const SHELLS: { name: ShellName; title: string; linkTo?: string }[] = [
  ...(['bash', 'zsh', 'fish', 'sh'] as const).map((name) => ({ name, title: name })),
  { name: 'sh', title: 'bash as sh', linkTo: locate('bash') },
  ...(oldBash
    ? (['bash', 'sh'] as const).map((name) => ({ name, title: `old bash as ${name}`, linkTo: oldBash }))
    : []),
];

afterEach(() => void vi.unstubAllEnvs());

describe.each(SHELLS)('$title', ({ name, linkTo }) => {
  beforeEach(() => {
    if (!linkTo) {
      return;
    }
    const folder = scratch();
    symlinkSync(linkTo, join(folder, name));
    vi.stubEnv('PATH', `${folder}:${process.env.PATH}`);
  });

  test('the prompt takes two columns, at any length of the line', async ({ skip }) => {
    need(skip, name);
    const shell = await spawnShell(name, { isolateHome: true });
    await shell.run('echo hi');
    await expect(shell).toMatchScreen(['$ echo hi', 'hi', '$']);
    for (const length of [71, 72, 73, 74, 153]) {
      expect((await shell.run(`echo ${'x'.repeat(length)}`)).output).toBe('x'.repeat(length));
    }
  });

  test.runIf(name !== 'fish')('a tab in the line is a tab, also without bracketed paste', async ({ skip }) => {
    need(skip, name);
    const shell = await spawnShell(name, { isolateHome: true });
    const count = async () => (await shell.run("printf %s 'a\tb' | wc -c")).output.trim();
    expect(await count()).toBe('3');
    const line = name === 'zsh' ? 'unset zle_bracketed_paste' : "bind 'set enable-bracketed-paste off'";
    // sh has neither that mode nor, unless it is bash, that command.
    await shell.run(line, { expectExit: name === 'sh' ? 'any' : { code: 0 } });
    expect(shell.screen().modes.bracketedPaste).toBe(false);
    expect(await count()).toBe('3');
  });

  test('a command that cannot start rejects, unless the call expects that', async ({ skip }) => {
    need(skip, name);
    const shell = await spawnShell(name, { isolateHome: true, files: { plain: '' } });
    await expect(shell.run('no-such-tool build')).rejects.toMatchObject({
      code: 'SPAWN_FAILED',
      message: expect.stringMatching(/a command was not found\.\n.*pass \{ expectExit: \{ code: 127 \} \} to run/),
    });
    await expect(shell.run('./plain')).rejects.toThrow(
      'code 126, by which the shell says that a command cannot be run',
    );
    expect(await shell.run('no-such-tool', { expectExit: { code: 127 } })).toMatchObject({ exitCode: 127 });
    expect(await shell.run('./plain', { expectExit: 'any' })).toMatchObject({ exitCode: 126 });
    await expect(shell.run('true', { expectExit: { code: 127 } })).rejects.toThrow('code 0, but 127 was expected');
  });

  test('run gives the output and the status, and never the echo', async ({ skip }) => {
    need(skip, name);
    const shell = await spawnShell(name, { cols: 30, rows: 5, isolateHome: true });
    await expect(shell).toMatchScreen('$');
    expect(await shell.run('echo hi; sh -c "exit 3"')).toEqual({ output: 'hi', exitCode: 3 });
    expect(await shell.run('true')).toEqual({ output: '', exitCode: 0 });
    expect((await shell.run(`printf '$ '; sleep 0.3; printf 'late!'`)).output).toBe('$ late!');
    expect((await shell.run(`echo ${'x'.repeat(200)}`)).output).toBe('x'.repeat(200));
    expect((await shell.run('seq 100')).output.split('\n')).toHaveLength(100);
    expect(await shell.run(String.raw`printf '\033]133;D;9\007\033[31mred\033[m'`)).toEqual({
      output: 'red',
      exitCode: 0,
    });
    await expect(shell.run('echo "open')).rejects.toThrow('whole command');
    expect((await shell.run('echo again')).output).toBe('again');
    await expect(shell.run('exit 4')).rejects.toMatchObject({ code: 'PROCESS_EXITED' });
    await expect(shell).toHaveExited({ code: 4 });
  });

  test('marks from the environment or a nested shell do not count', async ({ skip }) => {
    need(skip, name);
    const shell = await spawnShell(name, { isolateHome: true, scrollback: 0 });
    expect(await shell.run('env; seq 100; sh -c "exit 5"')).toEqual({
      output: expect.stringMatching(/TERM=xterm[^]*\n100$/),
      exitCode: 5,
    });
    expect(
      await shell.run(
        `echo 'exit 3' | ${name} ${{ bash: '--norc', zsh: '-f +Z -s', fish: '-N', sh: '' }[name]} -i; echo after`,
      ),
    ).toEqual({ output: expect.stringMatching(/after$/), exitCode: 0 });
  });

  test('run comes after lines that were typed ahead, and its timeout covers the queue', async ({ skip }) => {
    need(skip, name);
    const shell = await spawnShell(name, { isolateHome: true });
    for (const line of ['sleep 0.5', 'sleep 0.3; echo wrong; false', 'sleep 0.3; false']) {
      await shell.submit(line);
    }
    expect(await Promise.all([shell.run('echo one'), shell.run('echo two')])).toEqual(
      ['one', 'two'].map((output) => ({ output, exitCode: 0 })),
    );
    shell.run('sleep 600').catch(() => {});
    await expect(shell.run('true', { timeout: 50 })).rejects.toThrow('an earlier command');
  });

  test('text that stands at the prompt does not become part of the command', async ({ skip }) => {
    need(skip, name);
    const shell = await spawnShell(name, { isolateHome: true });
    await shell.type('echo draft ');
    expect([(await shell.run('echo own')).output, shell.bells]).toEqual(['own', 0]);
  });

  test('keys reach a running command', async ({ skip }) => {
    need(skip, name);
    const shell = await spawnShell(name, { isolateHome: true });
    const running = shell.run(`sh -c 'echo "na""me?"; read x; echo "[$x]"'`);
    await shell.waitFor('name?');
    await shell.submit('me');
    expect((await running).output).toBe('name?\nme\n[me]');
  });

  test('it reads no rc file and writes no history', async ({ skip }) => {
    need(skip, name);
    const HOME = scratch();
    mkdirSync(join(HOME, '.config/fish'), { recursive: true });
    for (const file of ['.bashrc', '.zshrc', '.profile', '.config/fish/config.fish']) {
      writeFileSync(join(HOME, file), 'echo from-rc');
    }
    const shell = await spawnShell(name, { env: { HOME } });
    await shell.run('echo one');
    await shell.submit('exit');
    await shell.waitForExit();
    expect(shell.fullText()).not.toContain('from-rc');
    expect(readdirSync(HOME, { recursive: true }).filter((file) => String(file).includes('history'))).toEqual([]);
  });
});

test('output past the limit is an error, not a shorter result', async () => {
  await expect((await spawnShell('sh', { cols: 8 })).run('seq 100100')).rejects.toMatchObject({ code: 'OUT_OF_RANGE' });
});

test.for(['bash', 'zsh'] as const)('%s goes on after a command has replaced its prompt', async (name, { skip }) => {
  need(skip, name);
  const shell = await spawnShell(name, { isolateHome: true });
  expect((await shell.run("PS1='new> '; false")).exitCode).toBe(1);
  expect(await shell.run('echo next')).toEqual({ output: 'next', exitCode: 0 });
});

test('a tab character, which fish would drop, is refused', async ({ skip }) => {
  need(skip, 'fish');
  await expect((await spawnShell('fish', { isolateHome: true })).run('echo "a\tb"')).rejects.toThrow('Write it as \\t');
});
