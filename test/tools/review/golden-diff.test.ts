import { expect, test } from 'vitest';
import { findGoldens } from '../../../src/goldens/storage/find.js';
import { renderScreen } from '../../../src/index.js';
import { diffToMarkdown } from '../../../src/tools/review/diff/diff-markdown.js';
import { summarize } from '../../../src/tools/review/diff/golden-change.js';
import { diffOf } from '../../helpers/diff.js';

const golden = (text: string) => renderScreen(`\x1b[?25l${text}`, { cols: 10, rows: 1 }).toString();
const inline = (text: string) => `    expect(s).toMatchInlineScreenSnapshot(\`\n${golden(text)}\n    \`);\n`;
const group = (title: string, ...texts: string[]) =>
  `describe('${title}', () => {\n  test('renders', () => {\n${texts.map(inline).join('')}  });\n});\n`;
const entry = (key: string, text: string) => `exports[\`${key}\`] = \`\n${text}\n\`;\n`;

const changes = (path: string, before: string, after: string) =>
  diffOf([{ path, before, after }]).groups.flatMap(({ members }) =>
    members.map(({ status, name }) => `${status} ${name}`),
  );

test('an inline golden is the same when others come before it, or its test is renamed', () => {
  const before = group('menu', 'a', 'b') + group('help', 'c');
  expect(changes('a.js', before, group('about', 'new') + before)).toEqual(['added about > renders 1']);
  expect(changes('a.js', before, group('menu', 'a', 'new', 'b') + group('hints', 'c'))).toEqual([
    'added menu > renders 2',
  ]);
});

test('goldens that swap places have both changed', () => {
  const snap = (a: string, b: string) => entry('x 1', golden(a)) + entry('y 1', golden(b));
  expect(changes('a.snap', snap('a', 'b'), snap('b', 'a'))).toEqual(['changed x 1', 'changed y 1']);
  expect(changes('a.js', group('x', 'a', 'b'), group('x', 'b', 'a'))).toHaveLength(2);
});

test.each([
  ["test.each([[1]])('each %i', () => {", 'each %i 1'],
  ["it.skipIf(x)(\n  'wrapped',\n  () => {", 'wrapped 1'],
  ["test('own', () => {\n  /x/.test('other', y);", 'own 1'],
])('the golden under %j is named %j', (opening, name) => {
  expect(
    findGoldens('a.js', `test('earlier', () => {});\n${opening}\n${inline('a')}`).map((found) => found.name),
  ).toEqual([name]);
});

test('goldens are found under a key of two lines, in a string, and as the key of a Map', () => {
  const [plain, red] = [golden('a'), golden('\x1b[31mb')];
  const text = entry('two\nlines 1', `"${red}"`) + entry('map 1', `Map {\n  ${plain} => ${red},\n}`);
  expect(findGoldens('a.snap', text).map((found) => [found.name, found.text])).toEqual([
    ['two\nlines 1', red],
    ['map 1', plain],
    ['map 1 (2)', red],
  ]);
});

test('changes are told as one only if their styles and shifts are alike too', () => {
  const pairs = [
    ['a: 1', 'a: 2'],
    ['b: 1', 'b: 2'],
    ['c: 1', 'c: \x1b[31m2'],
    [' Save', '  Save'],
    ['  Save', ' Save'],
  ].flatMap((pair) => [pair, pair]);
  const { groups } = diffOf(pairs.map(([a, b], n) => ({ path: `${n}.screen`, before: golden(a), after: golden(b) })));
  expect(groups.flatMap(({ gist }) => gist)).toEqual([
    'row 0: "1" → "2"',
    'after "c": "1" → "2" [plain → red]',
    'at the start of a row: "Save" moved right by 1',
    'at the start of a row: "Save" moved left by 1',
  ]);
});

test.each([
  ['a.screen', golden('a'), golden('a').replace('screen', 'sceen'), 1],
  ['a.screen', golden('a'), golden('a').replace(/┌.*\n/, ''), 2],
  ['a.snap', entry('x 1', golden('a')), entry('x 1', golden('a').replace(/┌.*\n/, '')), 3],
  ['a.snap', entry('x 1', golden('a')), `\n<<<<<<< HEAD\n${entry('x 1', golden('a'))}=======\n>>>>>>> topic\n`, 2],
])('damage to %s is named, and not taken for a removal (%#)', (path, before, after, line) => {
  const diff = diffOf([{ path, before, after }]);
  expect([summarize(diff), diff.problems.map((problem) => problem.line)]).toEqual(['1 golden damaged', [line]]);
});

test('a repair is no problem, and Markdown shows the styles of a new golden', () => {
  const diff = diffOf([{ path: 'a.screen', before: golden('a').replace('a ', ''), after: golden('\x1b[31ma') }]);
  expect([diff.problems.length, diff.oldProblems.length]).toEqual([0, 1]);
  expect(diffToMarkdown(diff)).toContain('‹red:a›');
});
