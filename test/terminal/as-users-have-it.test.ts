// Each test passes for a right program, and fails for its broken twin.
import '../../src/mount.js';
import { describe, expect, test } from 'vitest';
import {
  mountTerminal,
  parseScreen,
  renderScreen,
  spawnNode,
  spawnShell,
  spawnTerminal,
  type TerminalOptions,
} from '../../src/index.js';
import { errorOf, fixture, hasTracer, listener, readsOf, sh } from '../helpers/helpers.js';

const PROGRAMS = fixture('real-terminals.py');
type Start = (options?: TerminalOptions) => ReturnType<typeof spawnTerminal>;
const QUICKLY = { timeout: 400 };
const TIMES = [{}, ...(hasTracer ? [{ fastForward: true }, { clock: 0 }] : [])];

function pair(title: string, name: string, check: (start: Start, args: string[]) => Promise<void>, failure: string) {
  const play = (...args: string[]) =>
    check(
      (options) => spawnTerminal('/usr/bin/python3', ['-B', PROGRAMS, ...args], { cols: 40, rows: 6, ...options }),
      args,
    );
  test(title, async () => {
    await play(name);
    expect((await errorOf(() => play(name, 'broken'))).message).toContain(failure);
  });
}

describe('latency', () => {
  describe.each(TIMES)('with %j', (time) => {
    pair(
      'a late reply is typed into the shell',
      'background',
      async (_, args) => {
        const shell = await spawnShell('sh', { latency: 300, ...time });
        await shell.run(`/usr/bin/python3 -B '${PROGRAMS}' ${args.join(' ')}`);
        await expect(shell).not.toContainText('rgb:');
      },
      'rgb:1616',
    );
    pair(
      'a program that leaves before its reply has not restored the terminal',
      'background',
      async (start) => expect(await start({ latency: 1000, ...time })).toHaveRestoredTerminal(),
      'would be typed into the shell',
    );
  });

  test.for([{}, { clock: 0 }])('a screen does not settle before a reply has come, with %j', async (time) => {
    const term = await mountTerminal(
      ({ stdin, stdout }) => {
        stdin.setRawMode(true).on('data', () => stdout.write(' answered'));
        stdout.write('asked\x1b[5n');
      },
      { latency: 400, ...time },
    );
    expect(term.screen().text()).toBe('asked');
    expect((await term.waitForSettled()).text()).toBe('asked answered');
  });

  test('a call of any length is late by that much', async () => {
    const term = await spawnNode(fixture('reads.js'), [''], { latency: 300, clock: 0, ready: 'listening' });
    const before = term.clock.now();
    await term.type('abc');
    expect(term.clock.now() - before).toBe(300);
    await term.signal('SIGWINCH');
    expect(term.clock.now() - before).toBe(300);
  });
});

describe('ambiguousWidth', () => {
  pair(
    'a border moves',
    'box',
    async (start) => {
      const term = await start({ ambiguousWidth: 2, ready: 'off' });
      expect(
        term
          .screen()
          .findAll('|')
          .map(({ col }) => col)
          .join(),
      ).toBe('0,15');
    },
    '0,17',
  );

  test('a golden says so, and reads back', () => {
    const golden = String(renderScreen('\x1b[1m─é→\x1b[m¡a', { cols: 10, rows: 1, ambiguousWidth: 2 }));
    expect(golden.split('\n').slice(0, 3)).toEqual(['screen 10x1 cursor 0,9 ambiguous 2', '┌──────────┐', '│─é→¡a │*']);
    expect(String(parseScreen(golden))).toBe(golden);
  });

  test("a failure's picture keeps its columns", async () => {
    const screen = renderScreen('●漢x', { cols: 6, rows: 1, ambiguousWidth: 2 });
    expect((await errorOf(() => expect(screen).toContainText('y'))).message).toContain('│● 漢x │');
  });

  test('it goes with either rule for emoji', () => {
    const screen = renderScreen('👩‍👩‍👧●', { cols: 10, rows: 1, ambiguousWidth: 2, widths: 'codepoint' });
    expect(String(parseScreen(String(screen)))).toMatch(/^screen 10x1 cursor 0,8 widths codepoint ambiguous 2\n/);
  });
});

describe('setTheme', () => {
  pair(
    'colours stay',
    'theme',
    async (start) => {
      const term = await start({ ready: 'Inbox' });
      await term.setTheme('light');
      await expect(term).toHaveContrast(4.5, QUICKLY);
    },
    'Inbox',
  );

  test('only a program that has asked is told, and a colour that it has set stays', async () => {
    const asking = await listener('\x1b[?2031h');
    const painting = await listener('\x1b[?2031h\x1b[?2031l\x1b]11;#102030\x07');
    for (const term of [asking, painting]) {
      await term.setTheme('light');
    }
    expect(await readsOf(asking)).toEqual(['\x1b[?997;2n']);
    expect(await readsOf(painting)).toEqual([]);
    expect(painting.screen().state.theme).toMatchObject({ background: '#102030', foreground: '#22252b' });
  });
});

describe('keyDown and keyUp', () => {
  pair(
    'a held key fires twice',
    'toggle',
    async (start) => {
      const term = await start({ ready: 'toggled' });
      await term.keyDown('Space');
      await term.keyDown('Space');
      await term.keyUp('Space');
      expect((await term.waitForSettled()).text()).toBe('toggled 1');
    },
    'toggled 2',
  );

  test.for([
    ['', 'Up', ['\x1b[A', '\x1b[A']],
    ['\x1b[?8l', 'Up', ['\x1b[A']],
    ['\x1b[>1u', 'Ctrl+A', ['\x1b[97;5u', '\x1b[97;5u']],
    ['\x1b[>3u', 'Up', ['\x1b[A', '\x1b[1;1:2A', '\x1b[1;1:3A']],
    ['\x1b[>3u', 'a', ['a', 'a', '\x1b[97;1:3u']],
    ['\x1b[>3u', 'Enter', ['\r', '\r']],
    ['\x1b[>27u', 'a', ['\x1b[97;;97u', '\x1b[97;1:2;97u', '\x1b[97;1:3u']],
    ['\x1b[>11u', 'Ctrl', ['\x1b[57442;5u', '\x1b[57442;1:3u']],
    ['', 'Ctrl', []],
  ] as const)('after %j, %s is held', async ([setup, key, reads]) => {
    const term = await listener(setup);
    await term.keyDown(key);
    await term.keyDown(key);
    await term.keyUp(key);
    expect(await readsOf(term)).toEqual(reads);
  });

  test('a modifier that is down applies to keys and clicks', async () => {
    const term = await listener('\x1b[?9h\x1b[?1000h\x1b[?1006h');
    await term.keyDown('Shift');
    await term.press('Right');
    await term.mouse.down({ row: 0, col: 0 });
    await term.keyUp('Shift');
    await term.press('Right');
    expect(await readsOf(term)).toEqual(['\x1b[1;2C', '\x1b[<4;1;1M', '\x1b[C']);
  });

  test('a key that is not down cannot come up', async () => {
    await expect((await listener()).keyUp('a')).rejects.toThrow('Call keyDown first.');
  });
});

describe('modes', () => {
  pair(
    'a size that comes as input is missed',
    'size',
    async (start) => {
      const term = await start({ ready: 'width 40' });
      await term.resize(30, 6);
      expect((await term.waitForSettled()).text()).toBe('width 30');
    },
    'width 40',
  );

  test.for([
    ['\x1b[20h', 'Enter', '\r\n'],
    ['\x1b[?67h', 'Backspace', '\b'],
    ['\x1b[?1s\x1b[?1h\x1b[?1r', 'Up', '\x1b[A'],
    ['\x1b[?1h\x1b[?1s\x1b[?1l\x1b[?1r', 'Up', '\x1bOA'],
  ] as const)('after %j, %s is %j', async ([setup, key, bytes]) => {
    const term = await listener(setup);
    await term.press(key);
    expect(await readsOf(term)).toEqual([bytes]);
  });

  test('the wheel sends arrows to a program that has asked for them', async () => {
    const term = await listener('\x1b[?1049h\x1b[?1007h');
    await term.mouse.wheel({ deltaY: -2 });
    expect(await readsOf(term)).toEqual(['\x1b[A', '\x1b[A']);
  });

  test('xterm has no reports of theme or size', async () => {
    const term = await listener('\x1b[?2031;2048h\x1b[?2048$p', { terminalType: 'xterm' });
    await term.resize(90, 50);
    await term.setTheme('light');
    expect(await readsOf(term)).toEqual(['\x1b[?2048;0$y']);
  });

  pair(
    'a program that stops leaves its screen on',
    'job',
    async (start) => {
      const term = await start({ ready: 'working' });
      await term.press('Ctrl+Z');
      await term.waitFor(() => term.session.process!.isStopped);
      await expect(term).toHaveRestoredTerminal(QUICKLY);
    },
    '(stopped by a signal)',
  );

  test('the line settings of a program that stops are left to the shell', async () => {
    const term = await sh('stty -echo; echo up; read x', { ready: 'up' });
    await term.press('Ctrl+Z');
    await expect(term).toHaveRestoredTerminal();
  });
});
