import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { createEngine } from '../../src/emulator/emulator.js';
import { Emulator, renderScreen } from '../../src/index.js';
import { options, output } from '../helpers/arbitraries.js';
import { rounds } from '../helpers/rounds.js';

function framesOf(text: string) {
  const engine = createEngine({ cols: 20, rows: 3 });
  engine.feed(text);
  return engine.history.frames.map((frame) => frame.screen.text());
}

test('cutting the bytes anywhere gives the same screen', () => {
  fc.assert(
    fc.property(output, options, fc.infiniteStream(fc.integer({ min: 1, max: 6 })), (text, size, lengths) => {
      const [emulator, bytes] = [new Emulator(size), Buffer.from(text)];
      for (let at = 0; at < bytes.length;) {
        emulator.feed(bytes.subarray(at, (at += lengths.next().value)));
      }
      expect(emulator.screen().toString()).toBe(renderScreen(text, size).toString());
    }),
    { numRuns: rounds(2000) },
  );
});

test('parses at once under fake timers', () => {
  vi.useFakeTimers();
  try {
    const emulator = new Emulator({ cols: 10, rows: 2 });
    emulator.feed('abcdefgh');
    emulator.resize(4, 3);
    expect(emulator.screen().text()).toBe('abcd\nefgh');
    expect(vi.getTimerCount()).toBe(0);
  } finally {
    vi.useRealTimers();
  }
});

test('odd input logs nothing to the console', () => {
  const spies = (['log', 'warn', 'error'] as const).map((name) => vi.spyOn(console, name).mockImplementation(() => {}));
  renderScreen('\x1b[1;é\x1b[999z\x1b]9999;x\x07\x7f');
  const calls = spies.flatMap((spy) => spy.mock.calls);
  vi.restoreAllMocks();
  expect(calls).toEqual([]);
});

test('a screen never changes', () => {
  const emulator = new Emulator();
  emulator.feed('a');
  const before = emulator.screen();
  emulator.feed('\rb');
  expect([before.text(), emulator.screen().text()]).toEqual(['a', 'b']);
});

test.each([
  ['e\u0301', '\re\u0300'],
  ['\x1b[4:3ma', '\r\x1b[4:4ma'],
])('a change outside the words of a cell is seen: %j then %j', (first, second) => {
  const emulator = new Emulator();
  emulator.feed(first);
  const before = emulator.screen().toString();
  emulator.feed(second);
  expect(emulator.screen().toString()).not.toBe(before);
});

test('the inside of a synchronized update is never seen', () => {
  const emulator = new Emulator();
  emulator.feed('old\x1b[?2026h\x1b[2J\rhalf');
  expect(emulator.screen().text()).toBe('old');
  emulator.feed(' done\x1b[?2026l');
  expect(emulator.screen().text()).toBe('half done');
});

test('frames that are replaced within one chunk are kept', () => {
  expect(framesOf('\x1b[?2026hx\rA\x1b[?2026l\x1b[?2026h\rB\x1b[?2026l')).toEqual(['', 'A', 'B']);
  expect(framesOf('Saving\r\x1b[KSaved\rOK   ')).toEqual(['Saving', 'Saved', 'OK']);
  expect(framesOf('1\n2\n3\n4\n5\n6\n7\n8\n9').join()).toMatch(/1.*2.*3.*4.*5.*6.*7.*8.*9/s);
});

test('the history of frames is bounded, even while none is skipped', () => {
  const engine = createEngine({ cols: 20, rows: 3 });
  engine.history.watch(() => {});
  for (let frame = 1; frame <= 1000; frame++) {
    engine.feed(`\r${frame}`);
  }
  const texts = engine.frames().map(({ screen }) => screen.text());
  expect(texts).toEqual(Array.from({ length: 256 }, (_, index) => String(745 + index)));
});

test('the scrollback keeps its styles and its limit', () => {
  const emulator = new Emulator({ cols: 5, rows: 2, scrollback: 2 });
  emulator.feed('1\n\x1b[31m2\x1b[m\n3\n4\n5');
  const screen = emulator.screen({ scrollback: true });
  expect([screen.text(), screen.cell(0, 0).fg, screen.cursor.row]).toEqual(['2\n3\n4\n5', 'red', 3]);
});

test('tracks the cursor through a pending wrap and a reset', () => {
  expect(renderScreen('abcd', { cols: 4 }).cursor.col).toBe(3);
  expect(renderScreen('\x1b[?25l\x1b[4 q').cursor).toMatchObject({ visible: false, shape: 'underline' });
  expect(renderScreen('\x1b[?25l\x1b[4 q\x1bc').cursor).toMatchObject({ visible: true, shape: 'block' });
});

test('a link is not an underline, and does not stay on a reused cell', () => {
  const link = '\x1b]8;;https://example.com\x07ab\x1b]8;;\x07\rc';
  expect(renderScreen(link).cell(0, 1)).toMatchObject({ link: 'https://example.com', underline: false });
  expect(renderScreen(link).cell(0, 0).link).toBe(null);
});

test('tracks modes, with a kitty stack for each screen', () => {
  expect(renderScreen('\x1b[?1;1002;1006;1004;2004h\x1b=\x1b[>4;2m').modes).toMatchObject({
    applicationCursor: true,
    applicationKeypad: true,
    mouseTracking: 'drag',
    mouseEncoding: 'sgr',
    focusEvents: true,
    bracketedPaste: true,
    modifyOtherKeys: 2,
  });
  const flags = (text: string) => renderScreen(text).modes.kittyKeyboard;
  expect(
    [
      '\x1b[>1u\x1b[>3u',
      '\x1b[>1u\x1b[>3u\x1b[<u',
      '\x1b[>1u\x1b[<9u',
      '\x1b[>1u\x1b[=8;2u',
      '\x1b[>1u\x1b[?1049h',
    ].map(flags),
  ).toEqual([3, 1, 0, 9, 0]);
});

test('a sequence that is too long is dropped, and the next is not', () => {
  const screen = renderScreen(`\x1b]2;short\x07\x1b]2;${'x'.repeat(1_500_001)}\x07after`);
  expect([screen.title, screen.text()]).toEqual(['short', 'after']);
});

test('long plain text mends the wide characters that it cuts, and a reused row keeps nothing', () => {
  expect(renderScreen('日本語日本語\x1b[2G0123456789').row(0)).toBe(' 0123456789');
  const screen = renderScreen('\x1b[4:3me\u0301\x1b[m\n\n\n\nplain text here', { rows: 1, cols: 20, scrollback: 1 });
  expect(screen.toString()).toBe(renderScreen('plain text here', { rows: 1, cols: 20 }).toString());
});

test('huge counts and endless clusters are cut short', () => {
  expect(renderScreen('\x1b[2000000000S\x1b[2000000000Lx\x1b[2000000000b').row(0)).toBe('x'.repeat(80));
  expect(renderScreen(`e${'\u0301'.repeat(100_000)}`).cell(0, 0).char).toHaveLength(64);
});

test('a row whose end was erased no longer runs on into the next', () => {
  const repainted = `${'x'.repeat(25)}\x1b[HDone\x1b[K\x1b[2Hnext\x1b[K`;
  for (const more of ['', '\n\n', '\n\n\n\n']) {
    const emulator = new Emulator({ cols: 20, rows: 3 });
    emulator.feed(repainted + more);
    expect(emulator.screen({ scrollback: true }).contains('Done\nnext')).toBe(true);
  }
});

test('erasing above from the last cell clears the screen', () => {
  expect(renderScreen('a\nbcd\x1b[2;3H\x1b[1J\x1b[?1J\x1b[He', { cols: 3, rows: 2 }).lines()).toEqual(['e', '']);
});

test('no output and no resize throws, however little scrollback there is', () => {
  const step = fc.oneof(
    output,
    fc.constantFrom('x'.repeat(40), 'line of text\n'.repeat(4), '\x1b[99;99H\x1b[1J'),
    options,
  );
  fc.assert(
    fc.property(options, fc.nat(2), fc.array(step, { maxLength: 8 }), (size, scrollback, steps) => {
      const emulator = new Emulator({ ...size, scrollback });
      for (const each of steps) {
        if (typeof each === 'string') {
          emulator.feed(each);
        } else {
          emulator.resize(each.cols, each.rows * 3);
        }
        expect(emulator.screen({ scrollback: true }).rows).toBeGreaterThanOrEqual(emulator.screen().rows);
      }
    }),
    { numRuns: rounds(1500) },
  );
});

test('rapid blinking is blinking, and a 6 in a colour is not', () => {
  const cells = renderScreen('\x1b[6ma\x1b[0;38;5;6;48;2;6;6;6mb\x1b[0;38:5:6;6mc').cells()[0].slice(0, 3);
  expect(cells.map(({ blink, fg, bg }) => [blink, fg, bg])).toEqual([
    [true, 'default', 'default'],
    [false, 'cyan', '#060606'],
    [true, 'cyan', 'default'],
  ]);
});

test('rows that an open update scrolls off are not shown twice', () => {
  const emulator = new Emulator({ rows: 3 });
  emulator.feed('0\n1\n2\n3\x1b[?2026h\n4\n5');
  expect(emulator.screen({ scrollback: true }).lines()).toEqual(['0', '1', '2', '3']);
});

test('the alternate screen has no scrollback, even after a shrink', () => {
  const emulator = new Emulator({ rows: 5 });
  emulator.resize(80, 2);
  emulator.feed('\x1b[?1049h1\n2\n3');
  emulator.resize(80, 4);
  expect(emulator.screen().lines()).toEqual(['2', '3', '', '']);
});

test.each([
  ['38:2:10:20:30', { fg: '#0a141e' }],
  ['38:2::10:20:30', { fg: '#0a141e' }],
  ['38:2:0:10:20:30', { fg: '#0a141e' }],
  ['38;2;10;20;30', { fg: '#0a141e' }],
  ['48:2:10:20:30', { bg: '#0a141e' }],
  ['38:2:1:2:3;48:2:4:5:6;1', { fg: '#010203', bg: '#040506', bold: true }],
  ['4;58:2:10:20:30;1', { fg: 'default', underline: true, bold: true }],
  ['38:5:208', { fg: 'color208' }],
])('SGR %s gives the colour that other terminals show', (codes, style) => {
  expect(renderScreen(`\x1b[${codes}mx`).cell(0, 0)).toMatchObject(style);
});

test('a title is cut at its limit', () => {
  expect(renderScreen(`\x1b]2;${'x'.repeat(5000)}\x07`).title).toHaveLength(4096);
});

test('only the latest link targets are remembered', () => {
  const link = (target: number) => `\x1b]8;;u${target}\x07x\x1b]8;;\x07`;
  const later = Array.from({ length: 4096 }, (_, index) => `\r${link(index + 1)}`).join('');
  const emulator = new Emulator({ cols: 4, rows: 1 });
  emulator.feed(`${link(0)}\n${later}`);
  const screen = emulator.screen({ scrollback: true });
  expect([screen.cell(0, 0).link, screen.cell(1, 0).link]).toEqual(['', 'u4096']);
});
