import { expect, test } from 'vitest';
import { platform } from '../../src/support/platform.js';
import { hasLinuxPaths, sh } from '../helpers/helpers.js';
import { failure } from '../helpers/matchers.js';
import { scripted } from '../helpers/scripted.js';

test.each([
  ['[?1049h', 'alternate screen'],
  ['[?25l', 'hidden cursor'],
  ['[?1002h', 'mouse'],
  ['[?2004h', 'bracketed paste'],
  ['[?1004h', 'focus'],
  ['[?1h', 'cursor keys'],
  ['=', 'keypad'],
  ['[>1u', 'kitty'],
  ['[>4;2m', 'modifyOtherKeys'],
  ['[?7l', 'wrapping'],
  ['[5 q', 'cursor shape "bar"'],
  ['(0', 'character set'],
  ['[2;3r', 'scroll region'],
  ['[4h', 'insert mode'],
  ['[?5h', 'reverse video'],
  ['[?2031h', 'reports of the theme'],
  ['[?2048h', 'reports of the size'],
  ['[?2026h', 'open synchronized update'],
  ['[?1006h', 'mouse encoding "sgr" (\\x1b[?1006l)'],
  ['[?1007h', 'arrow keys for the wheel'],
  ['[?8l', 'do not repeat'],
  ['[20h', 'line feed after each Enter'],
  ['[?67h', 'Ctrl+H for Backspace'],
  ['[2h', 'locked keyboard'],
  ['[12l', 'local echo (\\x1b[12h)'],
  ['[?3h', '132 columns'],
  ['[?4h', 'smooth scrolling'],
  ['[?6h', 'origin mode'],
  ['[?12h', 'blinking cursor'],
  ['[?45h', 'reverse wrapping'],
  ['[?69h', 'left and right margins'],
  [']10;#123456\x07', 'another text colour'],
  [']11;#123456\x07', 'another background'],
  [']12;#123456\x07', 'another cursor colour'],
  [']4;200;#123456\x07', 'another palette'],
  [']9;4;1;50\x07', 'a progress bar'],
  [']8;;x\x07', 'open link'],
  ['[1;31m', 'open style "bold red"'],
])('it notices ESC %s', async (code, words) => {
  const term = await sh(`printf '\x1b${code}'`);
  expect((await failure(() => expect(term).toHaveRestoredTerminal())).split('Program:')[0]).toContain(words);
  await expect(term).not.toHaveRestoredTerminal();
});

test.each([
  '[?1000;1006s\x1b[?1000;1006h\x1b[?1000;1006r',
  '[?1016h\x1b[?1006l',
  '[?6;69h\x1b[!p',
  '[?2031h\x1bc',
  ']11;#123456\x07\x1b]111\x07',
  ']11;#123456\x07\x1b]11;rgb:1616/1818/1d1d\x07',
  ']9;4;3\x07\x1b]9;4;0\x07',
  ']9;Done\x07',
])('it holds after ESC %j', async (codes) => {
  await expect(await sh(`printf '\x1b${codes}'`)).toHaveRestoredTerminal();
});

test('it holds only after exit', async () => {
  const term = await sh(`printf '\x1b[?25l\x1b[1mhi\x1b[m\x1b[?25h'; read x`, { ready: 'hi' });
  expect(await failure(() => expect(term).toHaveRestoredTerminal({ timeout: 10 }))).toContain('has not exited');
  expect(await failure(() => expect(term).not.toHaveRestoredTerminal({ timeout: 10 }))).toContain('has not exited');
  await term.press('Enter');
  await expect(term).toHaveRestoredTerminal();
});

test.runIf(hasLinuxPaths).each([
  ['-echo', 'echo switched off (stty echo)'],
  ['raw', 'line editing switched off'],
  ['-isig', 'Ctrl+C and Ctrl+Z switched off'],
  ['intr undef', 'the key for intr set to <undef> (stty intr ^C)'],
  ['erase x', 'the key for erase set to x (stty erase ^?)'],
  ['tostop', 'background jobs stopped'],
  ['-icrnl', 'Enter not ending a line'],
  ['-onlcr', 'line feeds that do not return the cursor'],
])('it notices stty %s, even after close', async (setting, words) => {
  const term = await sh(`stty ${setting}`);
  await term.waitForExit();
  await term.close();
  expect(await failure(() => expect(term).toHaveRestoredTerminal())).toContain(words);
});

test.each(['old=$(stty -g); stty raw -echo; stty $old', 'stty raw -echo; stty sane'])(
  'it holds after %s',
  async (script) => {
    await expect(await sh(script)).toHaveRestoredTerminal();
  },
);

test('under ConPTY, the program is blamed only for what it did itself', async ({ onTestFinished }) => {
  const { isWindows } = platform();
  onTestFinished(() => void Object.assign(platform(), { isWindows }));
  Object.assign(platform(), { isWindows: true });
  const endUnderConPty = (output: string) => {
    const { term, program } = scripted();
    Object.assign(program, { process: {} });
    program.print(`\x1b[?9001h\x1b[?1004h\x1b[c\x1b]0;C:\\node.exe\x07${output}`);
    program.exit({ code: 0, signal: null });
    return term;
  };
  await expect(endUnderConPty('hi')).toHaveRestoredTerminal();
  expect(await failure(() => expect(endUnderConPty('\x1b[?25l')).toHaveRestoredTerminal())).toContain('hidden cursor');
  expect(await failure(() => expect(endUnderConPty('')).toHaveMode('focusEvents'))).toContain('always on');
});
