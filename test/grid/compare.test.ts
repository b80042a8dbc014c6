import fc from 'fast-check';
import { expect, test } from 'vitest';
import { renderScreen } from '../../src/index.js';
import { sameLook } from '../../src/screen/cells/look.js';
import { describeChange } from '../../src/screen/diff/changes.js';
import { compare } from '../../src/screen/diff/compare.js';
import { options, output } from '../support/arbitraries.js';
import { rounds } from '../support/rounds.js';

const grid = (text: string) => renderScreen(`\x1b[?25l${text}`, { cols: 20, rows: 6 }).grid;

test.each([
  ['  \x1b[32m> Test', '  \x1b[31m> Test', ['row 0, cols 2-7 "> Test": fg green → red']],
  ['\x1b[1ma', '\x1b[4:3;44ma', ['row 0, col 0 "a": bg default → blue, bold removed, underline added']],
  ['one two three', 'one tWo three', ['row 0, cols 4-6: "two" → "tWo"']],
  ['a\nb\nc\nd', 'a\nnew\nb\nc\nd', ['row 1 inserted: "new"']],
  ['a\nb', 'new\na\nb', ['row 0 inserted: "new"']],
  ['a\nb\nc\nd', 'a\n\nb\nc\nd', ['row 1 inserted: ""']],
  ['a\nb\nc\nd', 'a\nc\nd', ['row 1 removed: "b"']],
  ['> a\n  b', '  a\n> b', ['row 0, col 0: ">" → ""', 'row 1, col 0: "" → ">"']],
  ['a b', 'a\u00a0b', ['row 0, cols 0-2: "a b" → "a\u00a0b" (U+0020 → U+00A0)']],
  ['é', 'e\u0301', ['row 0, col 0: "é" → "e\u0301" (U+00E9 → U+0065 U+0301)']],
  ['\x1b[32mPASS', '\x1b[31mFAIL', ['row 0, cols 0-3: "PASS" → "FAIL" [green → red]']],
  ['\x1b[31m日', '\x1b[32m本', ['row 0, cols 0-1: "日" → "本" (U+65E5 → U+672C) [red → green]']],
  ['\x1b[31m日', '\x1b[32m日', ['row 0, cols 0-1 "日": fg red → green']],
  ['\x1b[1;31ma b', '\x1b[1;31ma\x1b[44m \x1b[49mb', ['row 0, col 1 " ": bg default → blue']],
  ['\x1b[8mab', '\x1b[8mcd', ['row 0, cols 0-1: "ab" → "cd" [hidden]']],
  ['a\nb', '\x1b[1mnew\x1b[m\na\nb', ['row 0 inserted: "new" [bold]']],
  ['a', 'a\x1b[?25h', ['cursor hidden → 0,1']],
])('%j against %j', (before, after, lines) => {
  expect(compare(grid(before), grid(after)).changes.map(describeChange)).toEqual(lines);
});

test('a screen with more rows does not look the same', () => {
  const [short, tall] = [2, 3].map((rows) => renderScreen('a', { rows }).grid);
  expect([sameLook(short, tall), compare(short, tall).changes.map(describeChange)]).toEqual([
    false,
    ['size 80x2 → 80x3'],
  ]);
});

test('the comparison, settling and the golden agree on what differs', () => {
  fc.assert(
    fc.property(output, output, fc.nat(12), options, (base, extra, length, size) => {
      const [a, b] = [renderScreen(base, size), renderScreen(base + extra.slice(0, length).toWellFormed(), size)];
      const isSame = a.toString() === b.toString();
      expect(compare(a.grid, b.grid).changes.length === 0).toBe(isSame);
      expect(sameLook(a.grid, b.grid)).toBe(isSame);
    }),
    { numRuns: rounds(2000) },
  );
});
