import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findGoldens } from '../../../src/goldens/storage/find.js';
import { toTemplate } from '../../../src/goldens/storage/inline-source.js';
import { parseScreen, renderScreen } from '../../../src/index.js';
import { diff } from '../../../src/screen/diff/diff.js';
import { parseGolden } from '../../../src/screen/golden/parse.js';
import { printGolden } from '../../../src/screen/golden/print.js';
import { options, output } from '../../helpers/arbitraries.js';
import { lineOf } from '../../helpers/diff.js';
import { failure } from '../../helpers/matchers.js';
import { rounds } from '../../helpers/rounds.js';
import { transcriptOf } from '../../helpers/scripted.js';

const goldens = fc.tuple(output, options).map(([text, size]) => String(transcriptOf(text, size)));

test('printing, parsing and printing gives the same golden and the same text', () => {
  fc.assert(
    fc.property(output, options, (text, size) => {
      const transcript = transcriptOf(text, size);
      const parsed = parseScreen(String(transcript));
      expect(String(parsed)).toBe(String(transcript));
      expect(parsed.lines()).toEqual(transcript.lines());
    }),
    { numRuns: rounds(1000) },
  );
});

test('a golden is found again in a test, whatever it holds', () => {
  fc.assert(
    fc.property(goldens, (golden) => {
      const source = `test('a', () => {\n  expect(t).toMatchInlineScreenSnapshot(${toTemplate(golden, '  ')});\n});`;
      expect(findGoldens('a.test.js', source).map(({ text }) => text)).toEqual([golden]);
    }),
  );
});

test('two goldens have changes exactly when they differ', () => {
  fc.assert(
    fc.property(goldens, goldens, (first, second) => {
      expect(diff(parseGolden(first), parseGolden(second)).length > 0).toBe(first !== second);
    }),
    { numRuns: rounds(500) },
  );
});

test('a line that is inserted into a long transcript is one change', () => {
  const numbers = Array.from({ length: 5000 }, (_, index) => `│ ${index}`);
  const parse = (lines: string[]) => parseGolden(['transcript exit 0', ...lines].join('\n'));
  const changes = diff(parse(numbers), parse(['│ new', ...numbers.slice(0, -1), '│ last']));
  expect(changes.map(lineOf)).toEqual(['row 0 inserted: "new"', 'row 5000, cols 0-3: "4999" → "last"']);
});

test('a BOM, CRLF, indentation and trailing blanks do not count', () => {
  const golden = 'transcript exit 1\n│ a\n│\n│ b\n├ stderr\n│ c';
  expect(printGolden(parseGolden(`\ufeff\r\n  ${golden.replaceAll('\n', ' \r\n  ')}\r\n\r\n`))).toBe(golden);
});

test('a line that ends in a no-break space spells it out', () => {
  expect(String(transcriptOf('a\u00a0'))).toBe('transcript running\n│ a‹U+00A0›');
});

test.each([
  ['transcript exit', 1, 'expected a header'],
  ['TRANSCRIPT EXIT 0', 1, 'expected a header'],
  ['transcript v3 exit 0', 1, 'newer format'],
  ['transcript exit 0\n│ a\nb', 3, 'must start with'],
  ['transcript exit 0\n├ stderr\n├ stdout', 3, 'in that order'],
  ['transcript exit 0\n│ ‹bolt:a›', 2, 'not a style'],
  ['transcript exit 0\n<<<<<<< ours\n│ a', 2, 'merge conflict'],
])('%j is damaged at line %i', (golden, line, words) => {
  expect(() => parseGolden(golden)).toThrow(new RegExp(`Line ${line} .*${words}`));
});

const linkTo = (target: string) => renderScreen(`\x1b]8;;${target}\x07a\x1b]8;;\x07`, { cols: 2, rows: 1 });

test('links: true keeps a target in the golden of a screen, however odd it is', () => {
  expect(linkTo('x:a b(‹›)')).toMatchInlineScreenSnapshot(
    { links: true },
    `
    screen 2x1 cursor 0,1
    ┌──┐
    │a │*
    └──┘
    * ‹link(x:a%20b%28%E2%80%B9%E2%80%BA%29):a›
  `,
  );
});

test('two targets differ unless links is false, and the failure names both', async () => {
  expect(linkTo('https://a')).toMatchScreen(linkTo('https://b'), { links: false });
  const message = await failure(() => expect(linkTo('https://a')).toMatchScreen(linkTo('https://b')));
  expect(message).toContain('link "https://b" → "https://a"');
});

test('the link to a file does not name the machine', () => {
  expect(String(transcriptOf('\x1b]8;;file://laptop.local/a\x07a'))).toContain('link(file:///a)');
});

test('a line that moves to another stream is told with both streams', () => {
  const changes = diff(
    parseGolden('transcript exit 0\n├ stdout\n│ a\n├ stderr'),
    parseGolden('transcript exit 0\n├ stdout\n├ stderr\n│ a'),
  );
  expect(changes.map(lineOf)).toEqual(['row 1 removed in stdout: "a"', 'row 2 inserted in stderr: "a"']);
});

test('a parsed transcript refuses a rectangle and a region, and takes a mask for text', async () => {
  const parsed = parseScreen('transcript exit 0\n│ a 12\n├ stdout\n│ b 345');
  const refusal = 'takes no region and no rectangle for a transcript';
  expect(() => parsed.mask({ row: 0, rows: 1 })).toThrow(refusal);
  expect(() => parsed.region({ row: 0, rows: 1 })).toThrow(refusal);
  expect(() => expect(parsed).toMatchScreen(parsed, { mask: { row: 0, rows: 1 } })).toThrow(refusal);
  expect(String(parsed.mask({ pattern: /\d+/, replace: 'N' }))).toBe('transcript exit 0\n│ a N\n├ stdout\n│ b N');
  expect(parsed.lines()).toEqual(['a 12', 'b 345']);
});
