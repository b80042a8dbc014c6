import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import {
  configure,
  listTerminals,
  mountTerminal,
  spawnTerminal,
  type TerminalOptions,
  TtysnapError,
} from '../../src/index.js';
import { errorOf, scratch, sh } from '../helpers/helpers.js';

afterEach(() => void vi.unstubAllEnvs());

async function environment(options?: TerminalOptions) {
  const term = await spawnTerminal('env', options ?? {});
  await term.waitForExit();
  return Object.fromEntries(
    term
      .fullText()
      .split('\n')
      .map((line) => line.split(/=(.*)/)),
  );
}

test('the environment is sealed', async () => {
  for (const name of ['CI', 'NO_COLOR', 'COLUMNS', 'API_KEY']) {
    vi.stubEnv(name, '1');
  }
  const env = await environment({ env: { ADDED: 'yes', HOME: undefined } });
  expect(env).toMatchObject({
    TERM: 'xterm-256color',
    COLORTERM: 'truecolor',
    TZ: 'UTC',
    ADDED: 'yes',
    PATH: process.env.PATH,
  });
  expect(
    Object.keys(env).filter((name) => /^(?:CI|NO_COLOR|COLUMNS|API_KEY|HOME|VITEST.*|NODE_ENV)$/.test(name)),
  ).toEqual([]);
  expect(process.env.ADDED).toBeUndefined();
});

test('inheritEnv lets some or all of it through', async () => {
  for (const name of ['ONE', 'TWO', 'TERM']) {
    vi.stubEnv(name, 'outer');
  }
  expect(Object.keys(await environment({ inheritEnv: ['ONE'] })).filter((name) => /^(?:ONE|TWO)$/.test(name))).toEqual([
    'ONE',
  ]);
  expect(await environment({ inheritEnv: true })).toMatchObject({ TWO: 'outer', TERM: 'xterm-256color' });
});

test('on the paths of macOS, a long TMPDIR leaves room for a socket under the home', async () => {
  const longFolder = join(scratch(), 'x'.repeat(100));
  mkdirSync(longFolder);
  vi.stubEnv('TMPDIR', longFolder);
  vi.stubEnv('TTYSNAP_PORTABLE', 'macos');
  const term = await sh('echo "length ${#HOME}"', { isolateHome: true });
  await expect(term).toContainText(/^length [1-3]\d$/m);
});

test('isolateHome gives a home that is removed on close', async () => {
  const term = await sh('touch "$XDG_CONFIG_HOME/rc"; chmod 500 "$XDG_CONFIG_HOME"', { isolateHome: true });
  await term.waitForExit();
  expect(existsSync(join(term.home!, '.config/rc'))).toBe(true);
  await term.close();
  expect(existsSync(term.home!)).toBe(false);
});

test('configure sets defaults, which a call overrides', async () => {
  configure({ cols: 33, env: { A: '1' } });
  try {
    expect([(await spawnTerminal('true')).cols, (await spawnTerminal('true', { cols: 44 })).cols]).toEqual([33, 44]);
    expect(await environment({ env: { B: '2' } })).toMatchObject({ A: '1', B: '2' });
  } finally {
    configure({ cols: undefined, env: undefined });
  }
});

test('arguments reach the program with no shell between, in its cwd', async () => {
  const cwd = scratch();
  const term = await spawnTerminal('sh', ['-c', 'echo "$0"; pwd', '$HOME *'], { cwd, cols: 200 });
  await term.waitForExit();
  expect(term.screen().text()).toBe(`$HOME *\n${cwd}`);
});

test('a signal is reported by name, with no code', async () => {
  const [killed, signalled] = [await sh('sleep 600'), await sh('echo up; exec sleep 600', { ready: 'up' })];
  await killed.kill();
  await signalled.signal('SIGTERM');
  expect([killed.exit, await signalled.waitForExit()]).toEqual([
    { code: null, signal: 'SIGKILL' },
    { code: null, signal: 'SIGTERM' },
  ]);
});

test('reads scrollback, full text, bells and the clipboard', async () => {
  const term = await sh(String.raw`printf '\a\033]52;c;aGk=\a1\n2\n123456789012\n4\a'`, { cols: 8, rows: 3 });
  await term.waitForExit();
  expect([term.scrollback(), term.fullText(), term.bells, term.clipboard]).toEqual([
    ['1', '2'],
    '1\n2\n123456789012\n4',
    2,
    'hi',
  ]);
});

test('bad input is refused at once, from the line of the call', async () => {
  const cwd = scratch();
  writeFileSync(join(cwd, 'plain'), '');
  writeFileSync(join(cwd, 'crlf'), '#!/usr/bin/env sh\r\n', { mode: 0o755 });
  const cases: [Parameters<typeof spawnTerminal> | unknown[], string, string][] = [
    [['no-such-program'], 'SPAWN_FAILED', 'not on the PATH'],
    [[''], 'SPAWN_FAILED', 'empty'],
    [['node app.js'], 'SPAWN_FAILED', 'arguments as an array'],
    [['./plain', [], { cwd }], 'SPAWN_FAILED', 'not executable'],
    [['./crlf', [], { cwd }], 'SPAWN_FAILED', 'CRLF'],
    [['sh', [], { cwd: join(cwd, 'gone') }], 'SPAWN_FAILED', 'does not exist'],
    [['sh', [], { cols: 1001 }], 'OUT_OF_RANGE', 'from 2 to 1000'],
    [['sh', [], { scrollback: 1_000_001 }], 'OUT_OF_RANGE', 'scrollback'],
    [['sh', [], { colums: 3 }], 'INVALID_OPTION', 'Did you mean "cols"?'],
    [['sh', [], { ready: '' }], 'INVALID_OPTION', 'empty'],
    [['sh', [], { env: { A: 1 } }], 'INVALID_OPTION', 'env.A'],
    [['sh', ['a\0b']], 'INVALID_OPTION', 'NUL'],
    [['sh', '-c'], 'INVALID_OPTION', 'an array'],
  ];
  for (const [args, code, words] of cases) {
    const error = await errorOf(() => spawnTerminal(...(args as [string])));
    expect(error).toBeInstanceOf(TtysnapError);
    expect(error).toMatchObject({ code, message: expect.stringContaining(words) });
    expect(/^ +at .*/m.exec(error.stack!)![0]).toContain('spawn.test.ts');
  }
  expect(listTerminals()).toEqual([]);
});

test('a program that never gets ready is closed', async () => {
  await expect(sh('sleep 600', { ready: 'x', timeout: 50 })).rejects.toMatchObject({ code: 'WAIT_TIMEOUT' });
  expect(listTerminals()).toEqual([]);
});

test('the full text of the alternate screen holds nothing of the normal one', async () => {
  const term = await sh(String.raw`seq 8; printf '\033[?1049h\033[Heditor'; read x; printf '\033[?1049lback'; read x`, {
    rows: 3,
    ready: 'editor',
  });
  expect(term.fullText()).toBe('editor');
  expect(term.screen({ scrollback: true }).rows).toBe(3);
  await expect(term.waitFor('2', { timeout: 0 })).rejects.toThrow('which the alternate screen hides');
  await term.press('Enter');
  await term.waitFor('back');
  expect(term.fullText()).toBe('1\n2\n3\n4\n5\n6\n7\n8\nback');
});

test('the message for an unknown option lists only what that call takes', async () => {
  const takenBy = async (call: () => unknown) => (await errorOf(call)).message.split('It takes ')[1];
  const term = await sh('cat');
  const unknown = { zzz: 1 } as object;
  expect(await takenBy(() => term.waitForExit(unknown))).toBe('timeout.');
  expect(await takenBy(() => term.waitForFrame('a', unknown))).toBe('timeout, wrapped.');
  expect(await takenBy(() => mountTerminal(() => {}, unknown))).not.toMatch(/cwd|stdin|colors/);
});

test("a message keeps the blanks in a predicate's source", async () => {
  const term = await sh('echo a');
  await expect(term.waitFor((screen) => screen.contains('a   b'))).rejects.toThrow('a   b');
});
