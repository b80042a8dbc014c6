import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { createEngine } from '../../src/emulator/emulator.js';
import { mountTerminal, runCommand, spawnTerminal, type TerminalOptions } from '../../src/index.js';
import { errorOf, listener, need, readsOf, run } from '../helpers/helpers.js';
import { workspace } from '../helpers/workspace.js';

test.for<[TerminalOptions, string]>([
  [{}, 'xterm-256color 256 24'],
  [{ colors: 256 }, 'xterm-256color 256 8'],
  [{ colors: 16 }, 'xterm 8 4'],
  [{ colors: 'none' }, 'xterm-mono -1 1'],
  [{ terminalType: 'xterm', colors: 256, inheritEnv: true }, 'xterm-256color 256 8'],
  [{ terminalType: 'linux' }, 'linux 8 4'],
  [{ terminalType: 'dumb' }, 'dumb -1 1'],
])('with %j, terminfo and Node both find the colours', async ([options, expected], { skip }) => {
  need(skip, 'tput');
  const depth = `"${process.execPath}" -p 'tty.WriteStream.prototype.getColorDepth()'`;
  const env = { CI: undefined, NO_COLOR: undefined };
  const term = await run(`echo $TERM $(tput colors) $(${depth})`, options.inheritEnv ? { ...options, env } : options);
  expect(term.transcript.text()).toBe(expected);
});

// prettier-ignore
const KEYS: Record<string, string> = {
  kcuu1: 'Up', kcud1: 'Down', kcub1: 'Left', kcuf1: 'Right', khome: 'Home', kend: 'End', kpp: 'PageUp', knp: 'PageDown',
  kich1: 'Insert', kdch1: 'Delete', kbs: 'Backspace', kcbt: 'Shift+Tab',
  ...Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`kf${index + 1}`, `F${index + 1}`])),
};

test.for<[TerminalOptions, string]>([
  [{ colors: 16 }, 'xterm'],
  [{ colors: 'none' }, 'xterm-mono'],
  [{ terminalType: 'linux' }, 'linux'],
])('with %j, each key is as terminfo says', async ([options, name], { skip }) => {
  need(skip, 'infocmp');
  const entry = execFileSync('infocmp', ['-1', name], { encoding: 'utf8' });
  const decoded = entry.replaceAll('\\E', '\x1b').replaceAll('^I', '\t').replaceAll('^?', '\x7f');
  const capabilities = new Map(Array.from(decoded.matchAll(/^\t(\w+)=(.*),$/gm), ([, key, value]) => [key, value]));
  const both = Object.keys(KEYS).filter((key) => capabilities.has(key));
  const term = await listener(capabilities.get('smkx'), options);
  await term.press(...both.map((key) => KEYS[key]));
  expect(both.length).toBeGreaterThan(20);
  expect((await readsOf(term)).join('')).toBe(both.map((key) => capabilities.get(key)).join(''));
});

test.each([
  ['modern', '\x1b[?1u\x1b[?2026;2$y\x1b]11;rgb:1616/1818/1d1d\x07\x1b[1;1R\x1b[?1;2c'],
  ['xterm', '\x1b[?2026;0$y\x1b]11;rgb:1616/1818/1d1d\x07\x1b[1;1R\x1b[?1;2c'],
  ['linux', '\x1b[1;1R\x1b[?6c'],
  ['dumb', ''],
] as const)('a %s terminal answers only what it knows', (terminalType, expected) => {
  let replies = '';
  const engine = createEngine({ terminalType }, (reply) => (replies += reply));
  engine.feed('\x1b[>1u\x1b[?u\x1b[?2026$p\x1b]11;?\x07\x1b[6n\x1b[c');
  expect(replies).toBe(expected);
});

test('an xterm does not take up the kitty protocol', async () => {
  const term = await listener('\x1b[>1u', { terminalType: 'xterm' });
  await term.press('Shift+Enter');
  expect(await readsOf(term)).toEqual(['\r']);
});

test('an xterm shows what is painted inside a synchronized update', () => {
  const engine = createEngine({ terminalType: 'xterm' });
  engine.feed('\x1b[?2026hhalf');
  expect(engine.screen().text()).toBe('half');
});

test('a dumb terminal has no arrow keys', async () => {
  const term = await listener('', { terminalType: 'dumb' });
  await expect(term.press('Up')).rejects.toThrow('A dumb terminal has no Up key');
});

test('a program that ignores its terminal is seen to', async () => {
  const term = await runCommand('printf', ['\\033[31mred'], { colors: 'none' });
  expect(term.transcript.toString()).toContain('‹red:red›');
});

test('colours that the type cannot have are refused', async () => {
  const error = await errorOf(() => spawnTerminal('true', { terminalType: 'linux', colors: 256 }));
  expect(error.message).toBe('With terminalType linux, colors must be 16 or none, but got 256.');
});

test.each([{ colors: 16 }, { terminalType: 'dumb' }])('a mounted terminal refuses %j', async (options) => {
  await expect(mountTerminal(() => {}, options as object)).rejects.toThrow('decide once, at import');
});

test('a tab takes both options', async () => {
  const project = workspace();
  await project.cli('open', 'poor', '--terminal-type', 'linux', '--colors', 'none');
  expect((await project.cli('exec', 'poor', '--wait', 'echo $TERM $NO_COLOR')).stdout).toBe('linux 1\n');
});
