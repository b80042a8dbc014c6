import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { renderScreen, spawnTerminal } from '../../src/index.js';
import { need, scratch, until } from '../helpers/helpers.js';

const size = { cols: 50, rows: 14 };
const SOURCE = Array.from({ length: 40 }, (_, n) => `int f${n}(void) { return ${n}; } /* 日本 é */\n`).join('');

// The bytes that the program wrote to us are replayed into tmux, so that the two emulators read the same input.
test.for([
  {
    command: 'vim',
    args: ['--clean', '-n', '-c', 'set number cursorline', 'a.c'],
    ready: 'f1(',
    keys: ['Ctrl+F', 'j', 'V', 'j'],
    last: 'VISUAL',
  },
  { command: 'less', args: ['-N', '-p', 'return', 'a.c'], ready: 'f1(', keys: ['Down', 'Space'], last: 'f20(' },
  { command: 'dialog', args: ['--yesno', 'Go on?', '7', '30'], ready: 'Yes', keys: ['Right'], last: 'No' },
])(
  '$command has the same text, colours and cursor as in tmux',
  async ({ command, args, ready, keys, last }, { skip }) => {
    need(skip, command, 'tmux');
    const cwd = scratch();
    writeFileSync(join(cwd, 'a.c'), SOURCE);
    const term = await spawnTerminal(command, args, {
      ...size,
      cwd,
      ready,
      isolateHome: true,
      env: { NCURSES_NO_UTF8_ACS: '1' },
    });
    await term.press(...keys);
    await term.waitFor(last);
    await term.close();
    writeFileSync(join(cwd, 'bytes'), `${term.output()}\x1b]2;replayed\x07`);

    const tmux = (...words: string[]) =>
      execFileSync('tmux', ['-u', '-S', 'socket', '-f', '/dev/null', ...words], {
        cwd,
        encoding: 'utf8',
        env: { PATH: process.env.PATH, LANG: 'C.UTF-8' },
      });
    tmux(
      'new-session',
      '-d',
      '-x',
      String(size.cols),
      '-y',
      String(size.rows),
      'stty raw -echo; cat bytes; exec sleep 600',
    );
    try {
      await until(() => tmux('display', '-p', '#{pane_title}').trim() === 'replayed');
      const cursor = tmux('display', '-p', '#{e|+:#{cursor_y},1};#{e|+:#{cursor_x},1}H #{?cursor_flag,h,l}')
        .trim()
        .split(' ');
      const theirs = renderScreen(
        `${tmux('capture-pane', '-p', '-e', '-N').slice(0, -1)}\x1b[${cursor[0]}\x1b[?25${cursor[1]}`,
        size,
      );
      // capture-pane leaves out erased cells at the end of a row, so their background cannot be compared.
      const uncaptured = tmux('capture-pane', '-p', '-N')
        .split('\n')
        .slice(0, size.rows)
        .flatMap((line, row) => {
          const { col } = renderScreen(line, { cols: 200 }).cursor;
          return col < size.cols ? [{ row, col, rows: 1 }] : [];
        });
      expect(term.screen().lines()).toEqual(theirs.lines());
      expect(
        term
          .screen()
          .mask(...uncaptured)
          .toString(),
      ).toBe(theirs.mask(...uncaptured).toString());
      expect(theirs.toString()).toContain('‹');
    } finally {
      tmux('kill-server');
    }
  },
);
