// Fourteen programs that we did not write, each with a short session. `golden` takes the next golden.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { installed } from './install.js';

const NOTES = { 'notes.txt': 'alpha one\nbeta two\ngamma three\n' };
const SHELL = { SHELL: '/bin/sh', PS1: '$ ' };

/** Makes a repository with three commits, whose ids and dates are always the same. */
export function makeRepository(folder) {
  const date = '2020-01-01T00:00:00Z';
  const env = { PATH: process.env.PATH, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  const git = (...args) => execFileSync('git', [...identity, ...args], { cwd: folder, env });
  mkdirSync(folder, { recursive: true });
  git('init', '--quiet', '--initial-branch=main');
  for (const name of ['first', 'second', 'third']) {
    writeFileSync(join(folder, `${name}.txt`), `${name} line\n`);
    git('add', '.');
    git('commit', '--quiet', '--message', `Add ${name}`);
  }
  return folder;
}

/** For the benchmark, `steps` are two keys that undo each other, and `hasTicker` marks a program that wakes on a timer and
 * survives Escape. */
export const programs = (repository) => ({
  ncdu: {
    command: ['ncdu', '--apparent-size'],
    options: { files: { 'big/a.txt': 'x'.repeat(9000), 'big/b.txt': 'x', 'small.txt': 'x' }, ready: 'Total' },
    steps: ['down', 'up'],
    async session(term, golden) {
      await term.press('Down', 'Up', 'Enter');
      await golden('a.txt');
      await term.type('jn');
      await term.resize(70, 18);
      await golden('b.txt');
      await term.press('q');
    },
  },
  tig: {
    command: ['tig'],
    options: { copyFrom: repository, homeFiles: { '.tigrc': 'set mouse = yes\n' }, ready: 'commit 1 of 3' },
    steps: ['down', 'up'],
    async session(term, golden) {
      await term.press('Down');
      await golden('commit 2 of 3');
      await term.submit('/first');
      await golden('commit 3 of 3');
      await term.getByText('Add third').click();
      await term.resize(70, 12);
      await golden('commit 1 of 3');
      await term.press('Q');
    },
  },
  micro: {
    command: [installed('micro'), 'notes.txt'],
    options: { files: NOTES, ready: 'gamma' },
    steps: ['down', 'up'],
    async session(term, golden) {
      await term.press('Down', 'End');
      await term.type(' and more');
      await golden('beta two and more');
      await term.getByText('gamma').click();
      await term.resize(60, 12);
      await golden('(3,3)');
      await term.press('Ctrl+Q', 'n');
    },
  },
  lazygit: {
    command: [installed('lazygit')],
    options: {
      copyFrom: repository,
      homeFiles: {
        '.config/lazygit/config.yml':
          'disableStartupPopups: true\nupdate:\n  method: never\ngit:\n  autoFetch: false\ngui:\n  showRandomTip: false\n',
      },
      ready: 'Add third',
    },
    before: ['4'],
    steps: ['down', 'up'],
    async session(term, golden) {
      await term.press('4', 'Down');
      await golden('+second line');
      // Enter would start two redraws of the patch, and lazygit shows whichever thread it has scheduled last.
      await term.type('/first');
      await golden('Search: first');
      await term.press('Escape');
      await term.waitForGone('Search: first');
      await term.getByText('Add third').click();
      await term.resize(100, 30);
      await golden('+third line');
      await term.press('q');
    },
  },
  Helix: {
    command: [installed('hx'), 'notes.txt'],
    options: { files: NOTES, ready: 'gamma' },
    steps: ['j', 'k'],
    async session(term, golden) {
      await term.press('j', 'A');
      // A slash opens a list of files, after a short delay.
      await term.type(' and ./no');
      await golden('notes.txt file');
      await term.type(' some more words');
      await golden('beta two and ./no some more words');
      await term.press('Escape');
      await term.getByText('gamma').click();
      await term.resize(60, 12);
      await golden('3:3');
      await term.submit(':q!');
    },
  },
  nushell: {
    command: [
      installed('nu'),
      '--no-config-file',
      '--no-history',
      '--execute',
      '$env.config.show_banner = false; $env.PROMPT_COMMAND = ""; $env.PROMPT_COMMAND_RIGHT = ""',
    ],
    options: { files: NOTES, ready: '>' },
    steps: ['a', 'backspace'],
    async session(term, golden) {
      await term.type('open notes.txt | linez');
      await term.press('Backspace', 's', 'Enter');
      await golden('gamma three');
      await term.resize(60, 12);
      await term.submit('6 * 7');
      await golden('42');
      await term.submit('exit');
    },
  },
  IPython: {
    command: [installed('ipython'), '--no-banner'],
    options: { ready: 'In [1]' },
    steps: ['a', 'backspace'],
    async session(term, golden) {
      await term.type('6 * 8');
      await term.press('Backspace', '7', 'Enter');
      await golden('In [2]');
      await term.resize(60, 12);
      await term.submit('"abc".upper()');
      await golden('In [3]');
      await term.submit('exit');
    },
  },
  Neovim: {
    command: ['nvim', '--cmd', 'set mouse=a', 'notes.txt'],
    options: { files: NOTES, ready: 'gamma' },
    steps: ['j', 'k'],
    async session(term, golden) {
      await term.press('j', 'A');
      await term.type(' and more');
      await term.press('Escape');
      await golden('beta two and more');
      await term.getByText('gamma').click();
      await term.resize(60, 12);
      await golden('3,3');
      await term.submit(':q!');
    },
  },
  tmux: {
    command: ['tmux', '-S', 'socket'],
    options: {
      expectExit: { code: 1 },
      files: {},
      env: SHELL,
      homeFiles: {
        '.tmux.conf':
          'set -g mouse on\nset -g status-right ""\nset -g automatic-rename off\nset -g default-command sh\n',
      },
      ready: '$',
    },
    hasTicker: true,
    steps: ['a', 'backspace'],
    async session(term, golden) {
      await term.submit('echo $((6 * 7))');
      await golden('42');
      await term.press('Ctrl+B', '%');
      await term.waitFor(/│\$/);
      await term.getByText('42').click();
      await term.resize(60, 12);
      await golden('42');
      await term.submit('tmux kill-server');
    },
  },
  zellij: {
    command: [installed('zellij'), '--session', 'test'],
    options: {
      files: {},
      env: SHELL,
      homeFiles: {
        '.config/zellij/config.kdl': 'show_startup_tips false\nshow_release_notes false\nsession_serialization false\n',
      },
      ready: /Tab #1[^]*│\$/,
    },
    steps: ['a', 'backspace'],
    async session(term, golden) {
      await term.submit('echo $((6 * 7))');
      // With one pane, the bar names a layout only if zellij counted the panes before its bars had loaded.
      await golden('42', { mask: { row: 0, col: 40, rows: 1 } });
      await term.press('Alt+n');
      await term.waitFor(/││\$/);
      await term.getByText('42').click();
      await term.resize(100, 20);
      await golden('42');
      await term.press('Ctrl+Q');
    },
    // It sets both at its start, and its output never resets them.
    leaves: /left behind:\n  bracketed paste.*\n  the application keypad.*\n\n/,
  },
  fzf: {
    command: ['fzf'],
    options: { stdin: 'apple\nbanana\nblueberry\ncherry\n', ready: '4/4' },
    steps: ['up', 'down'],
    async session(term, golden) {
      await term.press('Up', 'Up');
      await golden('> blueberry');
      await term.type('err');
      await term.waitFor('2/4');
      await term.getByText('cherry').click();
      await term.resize(60, 12);
      await golden('> cherry');
      await term.press('Enter');
    },
  },
  bottom: {
    command: [installed('btm'), '--default_widget_type', 'proc', '--expanded'],
    options: { ready: 'PID' },
    before: ['/', 'z', 'q', 'z'],
    hasTicker: true,
    steps: ['a', 'backspace'],
    async session(term, golden) {
      await term.press('/');
      await term.type('no-such-process');
      await golden('no-such-process');
      await term.getByText('Name').click();
      await term.resize(100, 20);
      await golden(/Name\S*[▲▼]/);
      await term.press('Ctrl+C');
    },
  },
  Textual: {
    command: [installed('python'), fileURLToPath(new URL('apps/textual_app.py', import.meta.url))],
    options: { ready: 'Nobody yet' },
    hasTicker: true,
    steps: ['tab', 'tab'],
    async session(term, golden) {
      await term.press('Tab');
      await term.type('Ada');
      await golden('Ada');
      await term.getByText('Greet').click();
      await golden('Hello, Ada');
      await term.resize(60, 12);
      await golden('Hello, Ada');
      await term.press('Ctrl+Q');
    },
  },
  'Bubble Tea': {
    command: [installed('tea')],
    options: { ready: 'Width: 80' },
    hasTicker: true,
    steps: ['down', 'down'],
    async session(term, golden) {
      await term.press('Down');
      await term.type('soon');
      await golden('Note: soon');
      await term.getByText('Deploy').click();
      await term.resize(60, 12);
      await golden('Width: 60');
      await term.press('Ctrl+C');
    },
  },
});

/** Two programs that never stand still, for `clock` and `seed`. */
export const movingPrograms = {
  'Bubble Tea on a clock': { command: [installed('moving')], quit: 'q' },
  'Textual on a clock': {
    command: [installed('python'), fileURLToPath(new URL('apps/moving.py', import.meta.url))],
    quit: 'Ctrl+Q',
  },
};
