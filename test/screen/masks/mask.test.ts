import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseScreen, renderScreen } from '../../../src/index.js';
import { options, output } from '../../helpers/arbitraries.js';
import { rounds } from '../../helpers/rounds.js';

const screen = (text: string) => renderScreen(text, { cols: 20, rows: 2 });
const TIME = { pattern: /\d+ms/, replace: '<time>' };

test('a marker masks each cell of each match, and its style', () => {
  const masked = screen('at \x1b[31m12:30\x1b[m 日本 12:31').mask(/\d\d:\d\d/, '日');
  expect(masked.row(0)).toBe('at ▒▒▒▒▒ ▒▒本 ▒▒▒▒▒');
  expect(masked.cell(0, 3).fg).toBe('default');
});

test('a rectangle reaches to the edge, and takes no half characters', () => {
  expect(screen('a日b\nxyz').mask({ row: 0, rows: 1, col: 2 }).lines()).toEqual([`a ${'▒'.repeat(18)}`, 'xyz']);
  expect(screen('a\nxyz').mask({ row: -1, cols: 2 }).lines()).toEqual(['a', '▒▒z']);
});

test('text of any length gives the same golden once replaced, and borders keep their column', () => {
  const goldens = ['9ms', '10ms', '123456ms'].map((time) =>
    screen(`${`│in ${time} ok`.padEnd(19)}│\n> ${time} `).mask(TIME),
  );
  expect(goldens[0].row(0)).toBe('│in <time> ok      │');
  expect(new Set(goldens.map(String)).size).toBe(1);
});

test("a stand-in never pushes the program's text off the row", () => {
  expect(screen('1ms abcdefghijklmnop').mask(TIME).row(0)).toBe('<ti abcdefghijklmnop');
});

test('a masked screen still has a golden that reads back', () => {
  const mask = fc.constantFrom(
    'a',
    /\S/u,
    '日',
    { col: 1, cols: 2 },
    { pattern: /[aH本]/, replace: '語x' },
    { pattern: /\S+/u, replace: '' },
  );
  fc.assert(
    fc.property(output, options, mask, (text, size, each) => {
      const golden = renderScreen(text, size).mask(each).toString();
      expect(parseScreen(golden).toString()).toBe(golden);
    }),
    { numRuns: rounds(2000) },
  );
});

test.each([[''], [/x*/], [{}], [{ pattern: 'a' }], [{ row: 0, width: 3 }], [7]])('refuses the mask %j', (mask) => {
  expect(() => screen('a').mask(mask as never)).toThrow(expect.objectContaining({ code: 'INVALID_OPTION' }));
});

test('concealed text is masked too', () => {
  for (const mask of [TIME, TIME.pattern]) {
    expect(screen('\x1b[8m1234ms').mask(mask).toString()).not.toContain('1234');
  }
});

test('a replaced match leaves nothing on the row that it wraps into', () => {
  const masked = screen('Saved as /tmp/abcdefghijklm').mask({ pattern: /\/tmp\S+/, replace: '<path>' });
  expect(masked.lines()).toEqual(['Saved as <path>', '']);
});
