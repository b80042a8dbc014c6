import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runCommand, spawnTerminal } from '../../src/index.js';
import { hasLinuxPaths, need, run, scratch } from '../support/helpers.js';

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
