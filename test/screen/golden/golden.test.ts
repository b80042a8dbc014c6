import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseScreen, renderScreen } from '../../../src/index.js';
import { options, output } from '../../helpers/arbitraries.js';
import { errorOf } from '../../helpers/helpers.js';
import { rounds } from '../../helpers/rounds.js';

const GOLDEN = `screen 20x4 cursor 2,7
┌────────────────────┐
│Files               │*
│> 日本.txt          │*
│  b.txt             │
│                    │
└────────────────────┘
* ‹bold blue:Files›
* > ‹inverse:日本.txt›`;

const golden = (text: string) => renderScreen(`\x1b[?25l${text}`, { cols: 12, rows: 1 }).toString();
const styleLine = (text: string) => golden(text).split('\n')[4];

test('prints text, styles and cursor', () => {
  expect(
    renderScreen('\x1b[1;34mFiles\x1b[m\n> \x1b[7m日本.txt\x1b[m\n  b.txt', { cols: 20, rows: 4 }).toString(),
  ).toBe(GOLDEN);
});

test('printing, parsing and printing gives the same golden and the same text', () => {
  fc.assert(
    fc.property(output, options, (text, size) => {
      const screen = renderScreen(text, size);
      const parsed = parseScreen(screen.toString());
      expect(parsed.toString()).toBe(screen.toString());
      expect(parsed.lines()).toEqual(screen.lines());
      expect(parsed.codePoints()).toEqual(screen.codePoints());
    }),
    { numRuns: rounds(2000) },
  );
});

test.each([
  [
    '\x1b[1;2;3;4;53;9;5;7;38;5;161;48;2;32;32;32mx',
    '* ‹bold dim italic underline overline strikethrough blink inverse color161 on #202020:x›',
  ],
  ['\x1b[4:3;91mx', '* ‹underline-curly bright-red:x›'],
  ['\x1b]8;;https://example.com\x07x', '* ‹link:x›'],
  ['‹\x1b[1m›', '* ‹U+2039›‹bold:‹U+203A››'],
  ['\x1b[8msecret', '* ‹hidden:secret›'],
  ['\x1b[31ma\x1b[m \x1b[31mb', '* ‹red:a b›'],
  ['\x1b[41ma\x1b[m \x1b[41mb', '* ‹on red:a› ‹on red:b›'],
  ['\x1b[1;7;31;44m ', '* ‹inverse red: ›'],
  ['\x1b[1;4;31m ', '* ‹underline red: ›'],
])('the style line of %j', (text, line) => {
  expect(styleLine(text)).toBe(line);
});

test.each([
  ['a\x1b[1;31m   ', 'a'],
  ['\x1b[38;5;1ma', '\x1b[31ma'],
  ['\x1b[31ma b', '\x1b[31ma\x1b[Cb'],
  ['a\x1b[5 q\x1b[3C', 'a'],
])('%j looks like %j, so their goldens are equal', (a, b) => {
  expect(golden(a)).toBe(golden(b));
});

test('concealed text is blank in the picture', () => {
  expect(golden('\x1b[8msecret').split('\n')[2]).toBe('│            │*');
});

test('the header names the cursor shape and the widths', () => {
  expect(renderScreen('a\x1b[6 q', { widths: 'codepoint' }).toString().split('\n')[0]).toBe(
    'screen 80x24 cursor 0,1 bar widths codepoint',
  );
});

test.each([
  ['CRLF', GOLDEN.replaceAll('\n', '\r\n')],
  ['a BOM and blank lines', `\ufeff\n${GOLDEN}\n\n`],
  ['indentation', GOLDEN.replace(/^/gm, '\t  ')],
  ['trailing blanks', GOLDEN.replace(/$/gm, ' ')],
])('a golden saved with %s reads the same', (_, text) => {
  expect(parseScreen(text).toString()).toBe(GOLDEN);
});

describe('a damaged golden is refused with its line', () => {
  test.each([
    ['screen 20x4', 'screen 20', 1, 'expected a header'],
    ['screen 20x4', 'screen v3 20x4', 1, 'newer format'],
    ['screen 20x4', 'screen 99999999x4', 1, 'cannot be'],
    ['screen 20x4', 'screen 20x99999999999', 7, 'expected row 4'],
    ['cursor 2,7', 'cursor 4,7', 1, 'outside'],
    ['b.txt ', 'b.txt', 5, '19 cells wide'],
    ['blue:Files', 'blue:Filez', 8, 'differs from row 0'],
    ['bold blue', 'blue bold', 8, 'not a style'],
    ['Files›', 'Files', 8, 'must read'],
    ['\n* > ‹inverse:日本.txt›', '', 9, 'style line is missing'],
    ['.txt›', '.txt›\n* ‹bold:x›', 10, 'nothing in the picture'],
    ['* ‹bold', '<<<<<<< HEAD\n* ‹bold', 8, 'merge conflict'],
  ])('%j → %j', async (from, to, line, reason) => {
    const error = await errorOf(() => parseScreen(GOLDEN.replace(from, to)));
    expect(error.code).toBe('INVALID_GOLDEN');
    expect(error.message).toMatch(new RegExp(`^Line ${line} .*${reason}`));
  });
});
