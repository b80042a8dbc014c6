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
  [']8;;x\x07', 'open link'],
  ['[1;31m', 'open style "bold red"'],
])('it notices ESC %s', async (code, words) => {
  const term = await sh(`printf '\x1b${code}'`);
  expect((await failure(() => expect(term).toHaveRestoredTerminal())).split('Program:')[0]).toContain(words);
  await expect(term).not.toHaveRestoredTerminal();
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
