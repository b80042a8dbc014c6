import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseScreen, renderScreen } from '../../../src/index.js';
import { marksOf } from '../../../src/screen/diff/describe.js';
import { diff } from '../../../src/screen/diff/diff.js';
import { lineOf } from '../../helpers/diff.js';
import { rounds } from '../../helpers/rounds.js';

const screen = (text: string) => renderScreen(`\x1b[?25l${text}`, { cols: 70, rows: 12 }).grid;
const transcript = (text: string) => parseScreen(`transcript exit 0\n${text.replace(/^/gm, '│ ')}`).content;

test.for([screen, transcript])('a paragraph that gains a line and one that loses one are two changes: %$', (grid) => {
  const before = 'Usage\n  tool\n\nOptions\n  -a\n  -b\n\nSee the manual';
  const after = 'Usage\n  tool\n  tool FILE\n\nOptions\n  -a\n\nSee the manual';
  const changes = diff(grid(before), grid(after));
  expect(changes.map(lineOf)).toEqual(['row 2 inserted: "  tool FILE"', 'row 5 removed: "  -b"']);
  expect([marksOf(changes, 'before'), marksOf(changes, 'after')].map((marks) => marks.map(({ row }) => row))).toEqual([
    [5],
    [2],
  ]);
});

test.for([screen, transcript])('words that were only pushed along are not marked: %$', (grid) => {
  const row = (word: string) => `${`| job ${word} for one two three four five six seven`.padEnd(60)}|`;
  const changes = diff(grid(row('pending')), grid(row('queued')));
  expect(changes.map(lineOf)).toEqual(['row 0, cols 6-11: "pending" → "queued"']);
  expect([marksOf(changes, 'before'), marksOf(changes, 'after')]).toEqual([
    [{ row: 0, col: 6, width: 7 }],
    [{ row: 0, col: 6, width: 6 }],
  ]);
});

test('among pushed words, a second change, a wider gap and a new colour all show', () => {
  const marked = (after: string) =>
    marksOf(diff(screen('a pending b c d e f'), screen(after)), 'after').map(({ col }) => col);
  expect(marked('a queued b c d X f')).toEqual([2, 15]);
  expect(marked('a queued b c d    e f')).toEqual([2, 18]);
  const changes = diff(screen('a pending b c d e f'), screen('a queued b c \x1b[31md\x1b[m e f'));
  expect(changes.map(lineOf).join()).toContain('red');
});

test('rows that differ always have a change and a mark', () => {
  const row = fc.array(fc.constantFrom('a ', 'bb ', 'ccc ', ' ', '日 ', '\x1b[41m', '\x1b[m'), { maxLength: 12 });
  fc.assert(
    fc.property(row, fc.nat(12), fc.constantFrom('x', ' ', 'dd ', '\x1b[1m'), (parts, at, added) => {
      const [before, after] = [parts, parts.toSpliced(at, 0, added)].map((each) =>
        renderScreen(`\x1b[?25l${each.join('')}`),
      );
      const changes = diff(before.grid, after.grid);
      const differs = String(before) !== String(after);
      expect([changes.length > 0, marksOf(changes, 'before').length + marksOf(changes, 'after').length > 0]).toEqual([
        differs,
        differs,
      ]);
    }),
    { numRuns: rounds(2000) },
  );
});
