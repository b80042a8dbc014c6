import stripAnsi from 'strip-ansi';
import { expect, test } from 'vitest';
import { errorOf, sh } from '../support/helpers.js';

const failure = async (call: () => unknown) => stripAnsi((await errorOf(call)).message);

test('toHaveExited', async () => {
  const term = await sh('read x; exit 2');
  await expect(term).not.toHaveExited();
  expect(await failure(() => expect(term).not.toHaveExited({ code: 2 }, { timeout: 400 }))).toContain('still running');
  await term.press('Enter');
  await expect(term).toHaveExited();
  await expect(term).not.toHaveExited({ code: 0, signal: null });
  await expect(term).toHaveExited({ code: 2, signal: null });
  await expect(term).not.toHaveExited({ code: 0 });
  expect(await failure(() => expect(term).toHaveExited({ code: 0 }))).toMatchSnapshot();
});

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
])('toHaveRestoredTerminal notices ESC %s', async (code, words) => {
  const term = await sh(`printf '\x1b${code}'`);
  expect((await failure(() => expect(term).toHaveRestoredTerminal())).split('Program:')[0]).toContain(words);
  await expect(term).not.toHaveRestoredTerminal();
});

test('toHaveRestoredTerminal holds only after exit', async () => {
  const term = await sh(`printf '\x1b[?25l\x1b[1mhi\x1b[m\x1b[?25h'; read x`, { ready: 'hi' });
  expect(await failure(() => expect(term).toHaveRestoredTerminal({ timeout: 10 }))).toContain('has not exited');
  expect(await failure(() => expect(term).not.toHaveRestoredTerminal({ timeout: 10 }))).toContain('has not exited');
  await term.press('Enter');
  await expect(term).toHaveRestoredTerminal();
});

test('a count that a list only passes through does not hold', async () => {
  const term = await sh('echo item; sleep 0.05; echo item; read x', { settle: 1500 });
  await term.waitFor('item', { settle: 0 });
  expect(await failure(() => expect(term.getByText('item')).toHaveMatchCount(1, { timeout: 2500 }))).toContain(
    'It has 2 matches',
  );
});

test('the locator matchers', async () => {
  const term = await sh(`printf 'OK \x1b[1;32mOK go\x1b[39mne'`, { cols: 16, rows: 1 });
  await term.waitForExit();
  const ok = term.getByText('OK');
  await expect(ok).toBeOnScreen();
  await expect(term.getByText('OK', { style: { fg: 'red' } })).not.toBeOnScreen();
  await expect(ok).toHaveMatchCount(2);
  await expect(ok).not.toHaveMatchCount(1);
  await expect(ok.last()).toHaveCellStyle({ bold: true, fg: 'green' });
  await expect(ok.last()).not.toHaveCellStyle({ bold: true, fg: 'red' });
  await expect(term.getByText('gone')).not.toHaveCellStyle({ fg: 'green' });
  const calls = [
    () => expect(term.getByText('gone', { style: { dim: true } })).toBeOnScreen(),
    () => expect(ok).toHaveMatchCount(3),
    () => expect(term.getByText('gone')).toHaveCellStyle({ fg: 'green' }),
    () => expect(ok).toHaveCellStyle({ bold: false }),
    () => expect(term.getByText('nowhere')).not.toHaveCellStyle({ bold: true }),
  ];
  const messages = await Promise.all(calls.map(failure));
  expect(messages.map((message) => message.split('\n\nThe program')[0]).join('\n\n========\n\n')).toMatchSnapshot();
});

test('toHaveExited takes a timeout in its first argument', async () => {
  const term = await sh('read x; exit 2');
  expect(await failure(() => expect(term).toHaveExited({ timeout: 7 }))).toContain('Timed out after 7 ms');
  await term.press('Enter');
  await expect(term).toHaveExited({ code: 2, timeout: 60_000 });
  expect(await failure(() => expect(term).toHaveExited({ code: 0, timeout: 60_000 }))).toContain(
    'Expected: { code: 0 }',
  );
});

test('a timeout among expected values is refused with the place where it goes', async () => {
  const term = await sh('read x');
  expect(await failure(() => expect(term).toHaveCursor({ row: 0, timeout: 5 } as never))).toContain(
    'Give { timeout } to the matcher as its last argument.',
  );
});

test.runIf(process.platform === 'linux').each([
  ['-echo', 'echo switched off (stty echo)'],
  ['raw', 'line editing switched off'],
  ['-isig', 'Ctrl+C and Ctrl+Z switched off'],
  ['intr undef', 'no key to interrupt with'],
  ['-icrnl', 'Enter not ending a line'],
  ['-onlcr', 'line feeds that do not return the cursor'],
])('toHaveRestoredTerminal notices stty %s, even after close', async (setting, words) => {
  const term = await sh(`stty ${setting}`);
  await term.waitForExit();
  await term.close();
  expect(await failure(() => expect(term).toHaveRestoredTerminal())).toContain(words);
});

test.each(['old=$(stty -g); stty raw -echo; stty $old', 'stty raw -echo; stty sane'])(
  'toHaveRestoredTerminal holds after %s',
  async (script) => {
    await expect(await sh(script)).toHaveRestoredTerminal();
  },
);
