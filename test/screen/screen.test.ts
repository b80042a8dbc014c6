import { inspect } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { renderScreen } from '../../src/index.js';
import { options, output } from '../helpers/arbitraries.js';

const screen = renderScreen('\x1b]2;Title\x07日本 \x1b[1;31mgo\x1b[m   \n$ \ncafe\u0301 go', { cols: 10, rows: 5 });
const withCode = (code: string) => expect.objectContaining({ code });

test('reads text without trailing blanks', () => {
  expect(screen.text()).toBe('日本 go\n$\ncafe\u0301 go');
  expect(screen.lines()).toHaveLength(5);
  expect([screen.row(-4), screen.title, screen.nonBlankCells()]).toEqual(['$', 'Title', 13]);
  expect(screen.cursor).toEqual({ row: 2, col: 7, visible: true, shape: 'block' });
});

test('reads cells', () => {
  expect(screen.cell(0, 5)).toMatchObject({ char: 'g', width: 1, fg: 'red', bg: 'default', bold: true, link: null });
  expect(
    screen
      .cells()[0]
      .slice(0, 2)
      .map(({ char, width }) => [char, width]),
  ).toEqual([
    ['日', 2],
    ['', 0],
  ]);
  expect(Array.from(screen.codePoints().slice(0, 5))).toEqual([0x65e5, 0, 0x672c, 0, 32]);
});

test('finds markers in cells', () => {
  expect(screen.findAll('go')).toEqual([
    { row: 0, col: 5, width: 2, text: 'go' },
    { row: 2, col: 5, width: 2, text: 'go' },
  ]);
  expect(screen.find(/本/)).toEqual({ row: 0, col: 2, width: 2, text: '本' });
  expect([
    screen.contains('café'),
    screen.contains('\x1b[1mgo\x1b[m'),
    screen.contains('$ '),
    screen.contains('go\n$'),
  ]).toEqual([true, true, true, true]);
  expect([screen.contains(/^\$$/), screen.contains(/\$.+/), screen.rowContains(1, 'go')]).toEqual([true, false, false]);
});

test('a global RegExp gives the same answer each time', () => {
  const pattern = /caf/g;
  expect([screen.contains(pattern), screen.contains(pattern)]).toEqual([true, true]);
});

test('follows text across soft wraps, but not across line breaks', () => {
  expect(renderScreen('abc日本', { cols: 4 }).find('c日')).toEqual({ row: 0, col: 2, width: 3, text: 'c日' });
  expect(renderScreen('abcd\nef', { cols: 4 }).contains('de')).toBe(false);
});

test('concealed text cannot be found', () => {
  expect(renderScreen('\x1b[8msecret').contains('secret')).toBe(false);
});

test('each match lies on the cells that show it', () => {
  fc.assert(
    fc.property(output, options, (text, size) => {
      const each = renderScreen(text, size);
      const showing = each
        .cells()
        .flatMap((cells, row) =>
          cells.flatMap(({ char, hidden }, col) => (!hidden && /[a日]/.test(char.normalize()) ? [{ row, col }] : [])),
        );
      expect(each.findAll(/[a日]/).map(({ row, col }) => ({ row, col }))).toEqual(showing);
    }),
  );
});

test('a region is a screen of its own', () => {
  expect(screen.region({ col: 1, rows: 1, cols: 6 }).toString()).toBe(
    'screen 6x1\n┌──────┐\n│ 本 go│*\n└──────┘\n*  本 ‹bold red:go›',
  );
  expect(screen.region({ row: 2, col: 5 }).cursor).toMatchObject({ row: 0, col: 2, visible: true });
});

test("a terminal's masks apply to goldens and not to reading", () => {
  const masked = renderScreen('at 12:30', { mask: /\d+:\d+/ });
  expect(masked.row(0)).toBe('at 12:30');
  expect(masked.region({ cols: 5, rows: 1 }).toString()).toContain('│at ▒▒│');
});

test('toEqual tells screens apart', () => {
  expect(renderScreen('a')).toEqual(renderScreen('a'));
  expect(renderScreen('a')).not.toEqual(renderScreen('\x1b[1ma'));
});

test('console.log shows the picture', () => {
  expect(inspect(screen)).toContain('0 │日本 go   │');
});

test('refuses what is outside it, and markers that cannot fail or cannot match', () => {
  for (const call of [() => screen.row(5), () => screen.cell(0, -11), () => screen.region({ row: 3, rows: 3 })]) {
    expect(call).toThrow(withCode('OUT_OF_RANGE'));
  }
  for (const marker of ['', ' ', '\x1b[1m', /a*/, /\s+/, /[^x]/, /\x1b\[31m/, 'a\tb', undefined]) {
    expect(() => screen.contains(marker!)).toThrow(withCode('INVALID_OPTION'));
  }
});
