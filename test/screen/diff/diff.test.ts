import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseScreen, renderScreen } from '../../../src/index.js';
import { sameLook } from '../../../src/screen/cells/look.js';
import { drawChanges, listChanges } from '../../../src/screen/diff/describe.js';
import { diff } from '../../../src/screen/diff/diff.js';
import { options, output } from '../../helpers/arbitraries.js';
import { lineOf } from '../../helpers/diff.js';
import { rounds } from '../../helpers/rounds.js';

const grid = (text: string) => renderScreen(`\x1b[?25l${text}`, { cols: 20, rows: 6 }).grid;

test.each([
  ['  \x1b[32m> Test', '  \x1b[31m> Test', ['row 0, cols 2-7 "> Test": fg green → red']],
  ['\x1b[1ma', '\x1b[4:3;44ma', ['row 0, col 0 "a": bg default → blue, bold removed, underline added']],
  ['one two three', 'one tWo three', ['row 0, cols 4-6: "two" → "tWo"']],
  ['a\nb\nc\nd', 'a\nnew\nb\nc\nd', ['row 1 inserted: "new"']],
  ['a\nb', 'new\na\nb', ['row 0 inserted: "new"']],
  ['a\nb\nc\nd', 'a\n\nb\nc\nd', ['row 1 inserted: ""']],
  ['a\nb\nc\nd', 'a\nc\nd', ['row 1 removed: "b"']],
  ['> a\n  b', '  a\n> b', ['row 0, col 0: ">" removed', 'row 1, col 0: ">" added']],
  ['a b', 'a\u00a0b', ['row 0, col 1: "\u00a0" (U+00A0) added']],
  ['é', 'e\u0301', ['row 0, col 0: "é" → "e\u0301" (U+00E9 → U+0065 U+0301)']],
  ['\x1b[32mPASS', '\x1b[31mFAIL', ['row 0, cols 0-3: "PASS" → "FAIL" [green → red]']],
  ['\x1b[31m日', '\x1b[32m本', ['row 0, cols 0-1: "日" → "本" (U+65E5 → U+672C) [red → green]']],
  ['\x1b[31m日', '\x1b[32m日', ['row 0, cols 0-1 "日": fg red → green']],
  ['\x1b[1;31ma b', '\x1b[1;31ma\x1b[44m \x1b[49mb', ['row 0, col 1 " ": bg default → blue']],
  ['\x1b[8mab', '\x1b[8mcd', ['row 0, cols 0-1: "ab" → "cd" [hidden]']],
  ['a\nb', '\x1b[1mnew\x1b[m\na\nb', ['row 0 inserted: "new" [bold]']],
  ['a b c', 'a   b     c', ['row 0, col 4: "b" moved right by 2', 'row 0, col 10: the gap before "c" grew by 4']],
  ['a', 'a\x1b[?25h', ['cursor hidden → 0,1']],
])('%j against %j', (before, after, lines) => {
  expect(diff(grid(before), grid(after)).map(lineOf)).toEqual(lines);
});

test('a screen with more rows does not look the same', () => {
  const [short, tall] = [2, 3].map((rows) => renderScreen('a', { rows }).grid);
  expect([sameLook(short, tall), diff(short, tall).map(lineOf)]).toEqual([false, ['size 80x2 → 80x3']]);
});

test('the comparison, settling and the golden agree on what differs', () => {
  fc.assert(
    fc.property(output, output, fc.nat(12), options, (base, extra, length, size) => {
      const [a, b] = [renderScreen(base, size), renderScreen(base + extra.slice(0, length).toWellFormed(), size)];
      const isSame = a.toString() === b.toString();
      expect(diff(a.grid, b.grid).length === 0).toBe(isSame);
      expect(sameLook(a.grid, b.grid)).toBe(isSame);
    }),
    { numRuns: rounds(2000) },
  );
});

test('a new background is one line, above one picture', () => {
  const rows = Array.from({ length: 24 }, (_, row) => `\x1b[3${row % 2}mfile ${row}\x1b[39m   ${row * 7} kB`);
  const [before, after] = [44, 41].map((color) => renderScreen(`\x1b[${color}m\x1b[2J${rows.join('\n')}`).content);
  const changes = diff(before, after);
  expect(listChanges(changes)).toEqual([
    expect.stringMatching(/^bg blue → red, in 48 places: "file 0", .* and 44 more$/),
  ]);
  expect(drawChanges([before, after], changes, ['Old', 'New'], false).split('\n')).toHaveLength(28);
});

test.each([
  ['in its middle', (line: string) => line.replace('needle', 'pin'), /^row 0, cols \d+-\d+: "needle" → "pin"$/],
  [
    'at both ends',
    (line: string) => `x${line.slice(1, -1)}y`,
    /^row 0, cols 0-1000005: 1000006 cells → 1000006, which start so: "word .*" → "xord /,
  ],
])('a line of a million cells that changed %s is one change', (_, edit, words) => {
  const line = `${'word '.repeat(100_000)}needle${' word'.repeat(100_000)}`;
  const [before, after] = [line, edit(line)].map((text) => parseScreen(`transcript exit 0\n│ ${text}`).content);
  expect(listChanges(diff(before, after))).toEqual([expect.stringMatching(words)]);
});

test('long lines that differ have a change, and equal ones have none', () => {
  const piece = fc.constantFrom('a', 'b ', ' ', '日', '‹red:x›', '‹inverse: ›', '─');
  const ending = fc.array(piece, { maxLength: 6 }).map((pieces) => pieces.join(''));
  const lineOfEnds = (start: string, end: string) =>
    parseScreen(`transcript exit 0\n│ ${start}${'ab '.repeat(700)}c${end}`);
  fc.assert(
    fc.property(ending, ending, ending, fc.boolean(), (start, end, other, isAtStart) => {
      const [before, after] = [lineOfEnds(start, end), isAtStart ? lineOfEnds(other, end) : lineOfEnds(start, other)];
      expect(diff(before.content, after.content).length > 0).toBe(String(before) !== String(after));
    }),
    { numRuns: rounds(500) },
  );
});
