import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { spawnTerminal, type TerminalOptions } from '../../src/index.js';
import { fixture, need, scratch } from '../helpers/helpers.js';

function start(command: string, args: string[], options: TerminalOptions) {
  const cwd = scratch();
  writeFileSync(join(cwd, 'lines'), Array.from({ length: 60 }, (_, n) => `line ${n + 1}.\n`).join(''));
  return spawnTerminal(command, args, { cwd, cols: 60, rows: 12, isolateHome: true, ...options });
}

test('vim: edit, click, save and quit', async ({ skip }) => {
  need(skip, 'vim');
  const file = join(scratch(), 'note');
  const term = await start('vim', ['--clean', '-n', '-c', 'set mouse=a', file], { ready: '~' });
  await term.type('i日本 👍 one two');
  await term.press('Escape');
  await term.getByText('one').click();
  await term.type('dawZZ');
  await expect(term).toHaveRestoredTerminal();
  expect(readFileSync(file, 'utf8')).toBe('日本 👍 two\n');
});

test('less: Down and the wheel scroll', async ({ skip }) => {
  need(skip, 'less');
  const term = await start('less', ['--mouse', 'lines'], { ready: 'line 1.' });
  await term.press('Down', 'Down');
  await expect(term).toContainOnRow(0, 'line 3.');
  await term.mouse.wheel({ deltaY: 2 });
  await expect(term).toContainOnRow(0, 'line 5.');
});

test('nano: click, type and save', async ({ skip }) => {
  need(skip, 'nano');
  const term = await start('nano', ['--ignorercfiles', '--mouse', 'lines'], { ready: 'line 1.' });
  await term.getByText('3.').click();
  await term.type('#');
  await expect(term).toContainText('line #3.');
  await term.press('Ctrl+O', 'Enter');
  await expect(term).toContainText('Wrote 60 lines');
});

test('htop: function keys and the mouse', async ({ skip }) => {
  need(skip, 'htop');
  const term = await start('htop', ['--readonly'], { cols: 100, rows: 30, ready: 'F10' });
  await term.press('F6');
  await expect(term).toContainText('Sort by');
  await term.press('Enter');
  await term.getByText('Quit').click();
  await expect(term).toHaveExited({ code: 0 });
});

test.for([[''], ['--height=8']])('fzf %s: filter, click and choose', async ([flag], { skip }) => {
  need(skip, 'fzf');
  const term = await start('sh', ['-c', `echo "chose $(fzf --exact ${flag} < lines)"`], { ready: '60/60' });
  await term.type('7');
  await term.waitFor('6/60');
  await term.getByText('line 27.').click();
  await expect(term).toContainText(/[>▌] line 27\./);
  await term.press('Enter');
  await expect(term).toContainText('chose line 27.');
});

test('dialog: arrows and a click', async ({ skip }) => {
  need(skip, 'dialog');
  const term = await start(
    'sh',
    ['-c', 'dialog --menu Fruit 10 30 3 a Apple b Pear 2>out; clear; echo "chose $(cat out)"'],
    { ready: 'Pear' },
  );
  await term.press('Down');
  await expect(term.getByText('Pear')).toHaveCellStyle({ bg: 'blue' });
  await term.getByText('OK').click();
  await expect(term).toContainText('chose b');
});

test('tmux: split, and choose a pane with the mouse', async ({ skip }) => {
  need(skip, 'tmux');
  const config = join(scratch(), 'conf');
  // The server ends with its client, since the stand-in for macOS hides the environment by which a daemon is found.
  const settings = [
    'mouse on',
    'default-command cat',
    'status-right "pane #P"',
    'assume-paste-time 0',
    'exit-unattached on',
  ];
  writeFileSync(config, settings.map((setting) => `set -g ${setting}\n`).join(''));
  const term = await start('tmux', ['-S', 'socket', '-f', config], { ready: 'pane 0' });
  await term.press('Ctrl+B', '%');
  await expect(term).toContainText('pane 1');
  await term.mouse.click({ row: 2, col: 2 });
  await expect(term).toContainText('pane 0');
});

test('an Inquirer prompt', async () => {
  const term = await start(process.execPath, [fixture('inquirer-app.js')], { ready: 'Project name' });
  await term.submit('demo');
  await term.waitFor('Rust');
  await term.press('Down');
  await expect(term).toMatchScreenSnapshot({ after: '❯ TypeScript' });
  await term.press('Enter');
  await term.waitFor('lint');
  await term.press('Space', 'Down', 'Space', 'Enter');
  await expect(term).toContainText('Created demo in TypeScript with lint and test');
});

test('Python curses: named keys, and a click after wide text', async ({ skip }) => {
  need(skip, 'python3');
  const term = await start('python3', [fixture('curses-app.py')], { ready: 'target' });
  for (const [key, name] of Object.entries({
    Up: 'KEY_UP',
    F5: 'KEY_F(5)',
    'Shift+Tab': 'KEY_BTAB',
    'Ctrl+Right': 'kRIT5',
    End: 'KEY_END',
  })) {
    await term.press(key);
    await expect(term).toContainText(`[${name}]`);
  }
  await term.getByText('target').click();
  await expect(term).toContainText('[click 1,12]');
});
