import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createEngine } from '../../src/emulator/emulator.js';
import { mountTerminal } from '../../src/index.js';
import { sh } from '../helpers/helpers.js';

/** The paint of some chunks over a screen of 6x3. */
function paintOf(before: string, chunks: (string | Buffer)[], options = {}) {
  const engine = createEngine({ cols: 6, rows: 3, ...options });
  engine.feed(before);
  const meter = engine.meter();
  for (const chunk of chunks) {
    engine.feed(Buffer.from(chunk));
  }
  return meter.read(engine.screen().grid);
}

const synchronized = (output: string) => `\x1b[?2026h${output}\x1b[?2026l`;

describe('a cell flickers', () => {
  test.for([
    ['a clear of the screen', '\x1b[2J\x1b[Hab cd', 4],
    ['an erased row', '\r\x1b[Kab cd', 4],
    ['blanks that are printed over it', '\r  \rab', 2],
    ['erased characters', '\r\x1b[1Xa', 1],
    ['a visit to the alternate screen', '\x1b[?1049h\x1b[?1049l', 4],
    ['a full reset', '\x1bcab cd', 4],
    ['an erase just before an update', `\r\x1b[K${synchronized('ab cd')}`, 4],
    ['an update that leaves it blank', `${synchronized('\r\x1b[K')}ab cd`, 4],
  ] as const)('after %s', ([, output, flickeredCells]) => {
    expect(paintOf('ab cd', [output])).toMatchObject({ flickeredCells, changedCells: 0 });
  });

  test.for([
    ['it is painted over', '\rab cd'],
    ['it is erased within an update', synchronized('\x1b[2J\x1b[Hab cd')],
    ['it gets other text', '\r\x1b[Kxy zw'],
    ['it stays blank', '\r\x1b[K'],
  ] as const)('not if %s', ([, output]) => {
    expect(paintOf('ab cd', [output]).flickeredCells).toBe(0);
  });

  test('within an update too, on a terminal that has none', () => {
    const paint = paintOf('ab', [synchronized('\r\x1b[Kab')], { terminalType: 'xterm' });
    expect(paint).toMatchObject({ flickeredCells: 2, updates: 0 });
  });
});

test('five equal repaints in one read are five updates', () => {
  const output = synchronized('\ré').repeat(5);
  expect(paintOf('é', [output])).toEqual({
    bytes: Buffer.byteLength(output),
    updates: 5,
    changedCells: 0,
    flickeredCells: 0,
    clearedScrollback: false,
  });
});

test('a new style is a change, and an erased scrollback is told', () => {
  expect(paintOf('abc', ['\r\x1b[1mab\x1b[3J'])).toMatchObject({ changedCells: 2, clearedScrollback: true });
});

test('the counts do not depend on where the output was cut', () => {
  const sequences = ['K', '2J', 'H', '2X', 'P', '@', 'L', 'M', 'S', 'T', 'A', '?2026h', '?2026l', '?1049h', '?1049l'];
  const piece = fc.constantFrom('a', 'aaaaaaaa', ' ', '漢', '\r', '\n', ...sequences.map((each) => `\x1b[${each}`));
  const property = fc.property(fc.array(piece, { maxLength: 30, size: 'max' }), (pieces) => {
    const bytes = Buffer.from(pieces.join(''));
    const singleBytes = Array.from(bytes, (byte) => Buffer.of(byte));
    expect(paintOf('a'.repeat(17), singleBytes)).toEqual(paintOf('a'.repeat(17), [bytes]));
  });
  fc.assert(property);
});

test('measure sees an erase that a paint follows at once, and not the paint before it', async () => {
  const term = await sh(String.raw`stty -echo; printf 'one\ntwo'; read x; printf '\033[2J\033[Hone\nsix'; read x`);
  const paint = await term.measure(() => term.press('Enter'));
  expect(paint).toEqual({ bytes: 15, updates: 0, changedCells: 3, flickeredCells: 3, clearedScrollback: false });
});

test('measure works on a mounted component, and across a resize', async () => {
  const term = await mountTerminal(({ stdout }) => {
    const draw = () => stdout.write(`\r\x1b[Kwidth ${stdout.columns}`);
    stdout.on('resize', draw);
    draw();
  });
  expect(await term.measure(() => term.resize(40, 5))).toMatchObject({ changedCells: 1, flickeredCells: 6 });
});

test('measure refuses an action that has already begun', async () => {
  const term = await sh('echo hi');
  await expect(term.measure(Promise.resolve() as never)).rejects.toThrow('must be a function, but got a promise');
});

test('a repaint that comes after the screen has settled counts', async () => {
  const term = await sh(String.raw`stty -echo; printf ab; read x; sleep 0.2; printf '\r\033[Kab'; read x`, {
    ready: 'ab',
  });
  expect(await term.measure(() => term.press('Enter'))).toMatchObject({ flickeredCells: 2 });
});
