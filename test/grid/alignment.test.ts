import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseScreen, renderScreen } from '../../src/index.js';
import { describeChange } from '../../src/screen/diff/changes.js';
import { compare } from '../../src/screen/diff/compare.js';
import { rounds } from '../support/rounds.js';

const screen = (text: string) => renderScreen(`\x1b[?25l${text}`, { cols: 70, rows: 12 }).grid;
const transcript = (text: string) => parseScreen(`transcript exit 0\n${text.replace(/^/gm, '│ ')}`).grid;

test.for([screen, transcript])('a paragraph that gains a line and one that loses one are two changes: %$', (grid) => {
  const before = 'Usage\n  tool\n\nOptions\n  -a\n  -b\n\nSee the manual';
  const after = 'Usage\n  tool\n  tool FILE\n\nOptions\n  -a\n\nSee the manual';
  const comparison = compare(grid(before), grid(after));
  expect(comparison.changes.map(describeChange)).toEqual(['row 2 inserted: "  tool FILE"', 'row 5 removed: "  -b"']);
  expect([comparison.before, comparison.after].map((marks) => marks.map(({ row }) => row))).toEqual([[5], [2]]);
});

test.for([screen, transcript])('words that were only pushed along are not marked: %$', (grid) => {
  const row = (word: string) => `${`| job ${word} for one two three four five six seven`.padEnd(60)}|`;
  const comparison = compare(grid(row('pending')), grid(row('queued')));
  expect(comparison.changes.map(describeChange)).toEqual(['row 0, cols 6-11: "pending" → "queued"']);
  expect([comparison.before, comparison.after]).toEqual([
    [{ row: 0, col: 6, width: 7 }],
    [{ row: 0, col: 6, width: 6 }],
  ]);
});

test('among pushed words, a second change, a wider gap and a new colour all show', () => {
  const marked = (after: string) => compare(screen('a pending b c d e f'), screen(after)).after.map(({ col }) => col);
  expect(marked('a queued b c d X f')).toEqual([2, 15]);
  expect(marked('a queued b c d    e f')).toEqual([2, 14]);
  const { changes } = compare(screen('a pending b c d e f'), screen('a queued b c \x1b[31md\x1b[m e f'));
  expect(changes.map(describeChange).join()).toContain('red');
});

test('rows that differ always have a change and a mark', () => {
  const row = fc.array(fc.constantFrom('a ', 'bb ', 'ccc ', ' ', '日 ', '\x1b[41m', '\x1b[m'), { maxLength: 12 });
  fc.assert(
    fc.property(row, fc.nat(12), fc.constantFrom('x', ' ', 'dd ', '\x1b[1m'), (parts, at, added) => {
      const [before, after] = [parts, parts.toSpliced(at, 0, added)].map((each) =>
        renderScreen(`\x1b[?25l${each.join('')}`),
      );
      const { changes, ...marks } = compare(before.grid, after.grid);
      const differs = String(before) !== String(after);
      expect([changes.length > 0, marks.before.length + marks.after.length > 0]).toEqual([differs, differs]);
    }),
    { numRuns: rounds(2000) },
  );
});
