import { execFileSync } from 'node:child_process';
import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { runCommand, spawnTerminal } from '../../src/index.js';
import { hasLinuxPaths, isRunning, need, run, scratch, sh, until } from '../support/helpers.js';

/** Stalls this process between the fork and the setting of the size, as a busy machine does. */
function stallBeforeSizeIsSet() {
  const native = createRequire(import.meta.url)('node-pty/lib/utils').loadNativeModule('pty').module;
  const resize = native.resize;
  const spy = vi.spyOn(native, 'resize').mockImplementation((...args) => {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300);
    resize(...args);
  });
  onTestFinished(() => spy.mockRestore());
}

test('a program gets no SIGWINCH as it starts, however late this process is', async () => {
  stallBeforeSizeIsSet();
  const script = "trap 'echo resized' WINCH; echo ready; read line; echo done";
  const term = await spawnTerminal('sh', ['-c', script], { ready: 'ready' });
  await term.press('Enter');
  await term.waitForExit();
  expect(term.screen().text()).toBe('ready\n\ndone');
});

test.runIf(hasLinuxPaths)('a program that asks at once gets the size in pixels', async ({ skip }) => {
  need(skip, 'python3');
  stallBeforeSizeIsSet();
  const script = `import fcntl, struct, termios
print(*struct.unpack('4H', fcntl.ioctl(0, termios.TIOCGWINSZ, bytes(8))))`;
  const term = await runCommand('python3', ['-c', script], { cols: 80, rows: 24 });
  expect(term.screen().text()).toBe('24 80 720 432');
});

test.runIf(hasLinuxPaths)(
  'a program gets its variables unchanged and in order, even those that shells own',
  async () => {
    const env = {
      ZEBRA: String.raw`a  b $HOME "c" \n # ${'${V0}'}`,
      'odd.name': 'x=y',
      IFS: ':',
      OPTIND: 'none',
      SHLVL: '7',
      EMPTY: '',
      LINES_OF_TEXT: 'é\n\t',
      V0: 'mine',
    };
    const term = await spawnTerminal('cat', [], { env: { ...env, PWD: undefined } });
    await term.submit('up');
    await expect(term).toContainText('up\nup');
    const given = readFileSync(`/proc/${term.pid}/environ`, 'utf8').split('\0').slice(0, -1);
    const expected = Object.entries(env).map(([name, value]) => `${name}=${value}`);
    expect(given.filter((entry) => expected.includes(entry))).toEqual(expected);
    expect(given.filter((entry) => /^(?:PWD|OLDPWD|_|V[1-9]\d*)=/.test(entry))).toEqual([]);
    expect(readFileSync(`/proc/${term.pid}/cmdline`, 'utf8')).toBe('cat\0');
  },
);

test('the first line break of a program is kept', async () => {
  const term = await run('echo; echo second');
  expect(term.screen().text()).toBe('\nsecond');
});

test('a program whose path holds an equals sign starts', async () => {
  const path = join(scratch(), 'mode=fast');
  writeFileSync(path, '#!/bin/sh\necho "got $1"\n');
  chmodSync(path, 0o755);
  const term = await runCommand(path, ['one']);
  expect(term.screen().text()).toBe('got one');
});

describe('a helper outlives its program', () => {
  test.each([{}, { stdout: 'pipe' } as const])('and passes on all its output, with %j', async (options) => {
    for (let round = 0; round < 12; round++) {
      const term = await runCommand('bash', ['-c', 'exec > >(tee /dev/null); echo one; echo two'], options);
      expect(term.transcript.text()).toBe('one\ntwo');
    }
  });

  test.each(['sleep 600', 'while sleep 0.01; do echo x; done'])(
    'but "%s" does not hold up the exit for ever',
    async (helper) => {
      const term = await run(`(${helper}) & echo $! >pid`, { files: {} });
      const pid = Number(term.files().pid);
      expect(isRunning(pid)).toBe(true);
      await term.close();
      expect(isRunning(pid)).toBe(false);
    },
  );
});

test.each<[string, object]>([
  ['exit 139', { code: 139 }],
  ['kill -SEGV $$', { signal: 'SIGSEGV' }],
  ['kill -INT $$', { signal: 'SIGINT' }],
  ['kill -PIPE $$', { signal: 'SIGPIPE' }],
  ['kill -FPE $$', { signal: 'SIGFPE' }],
  ['kill -TERM 0', { signal: 'SIGTERM' }],
])('the pid and the status of "%s" are the program\'s', async (script, status) => {
  const term = await run(`echo $$; ${script}`);
  await expect(term).toHaveExited(status);
  expect(term.transcript.text()).toBe(String(term.pid));
});

test('Ctrl+Z stops a program, and SIGCONT lets it go on', async () => {
  const term = await sh('trap "echo back" CONT; echo ready; cat', { ready: 'ready' });
  await term.press('Ctrl+Z');
  await until(() => execFileSync('ps', ['-o', 'stat=', '-p', String(term.pid)], { encoding: 'utf8' }).startsWith('T'));
  await term.signal('SIGCONT');
  await term.press('Ctrl+D');
  await expect(term).toContainText('back');
});
