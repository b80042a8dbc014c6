import fc from 'fast-check';
import { expect, test } from 'vitest';
import { anyLines, renderScreen } from '../../src/index.js';
import { sh } from '../helpers/helpers.js';
import { draw, expectToTellApart, failure, MENU, screen } from '../helpers/matchers.js';
import { rounds } from '../helpers/rounds.js';

test('a template is dedented, and keeps its inner indentation', async () => {
  await expectToTellApart(
    'toMatchScreen',
    ['\n    Pick a task\n      > Test\n  '],
    ['\n    Pick a task\n    > Test\n  '],
  );
});

test('trailing blanks do not count, and a missing row does', async () => {
  await expectToTellApart('toMatchScreen', [['Pick a task  ', /Test/, '']], [['Pick a task']]);
});

test('each pattern needs a row', async () => {
  await expectToTellApart('toMatchScreen', [[/Pick/, /Test/]], [[/Pick/, /Test/, /more/]]);
});

test('the colours of a Screen count', async () => {
  await expectToTellApart('toMatchScreen', [screen], [draw(MENU.replace('32m', '31m'))]);
});

test('the cursor of a golden counts', async () => {
  await expectToTellApart('toMatchScreen', [screen.toString()], [draw(`${MENU}\x1b[D`).toString()]);
});

test('cursor: false leaves out only the cursor', async () => {
  await expectToTellApart(
    'toMatchScreen',
    [draw(`${MENU}\x1b[D`), { cursor: false }],
    [draw(`${MENU}!`), { cursor: false }],
  );
});

test('styles: false leaves out the styles', async () => {
  await expectToTellApart(
    'toMatchScreen',
    [draw('Pick a task\n  > Test'), { styles: false }],
    [draw('Pick a task\n  > Test')],
  );
});

test('a region and a mask apply to what is received', async () => {
  await expectToTellApart(
    'toMatchScreen',
    ['> ▒▒▒▒', { region: { row: 1, col: 2 }, mask: 'Test' }],
    ['> Test', { region: { row: 1 } }],
  );
});

test('a whole Screen is cut to the same region', async () => {
  await expectToTellApart(
    'toMatchScreen',
    [draw('Pick a task'), { region: { rows: 1 }, cursor: false }],
    [draw('Pick a tusk'), { region: { rows: 1 } }],
  );
});

test('text is masked before a region cuts through it', async () => {
  await expectToTellApart(
    'toMatchScreen',
    ['▒▒', { region: { rows: 1, cols: 2 }, mask: 'Pick' }],
    ['Pi', { region: { rows: 1, cols: 2 }, mask: 'Pick' }],
  );
});

test('a string that starts with text is not dedented', async () => {
  await expectToTellApart('toMatchScreen', ['  > Test', { region: { row: 1 } }], ['  Pick a task\n    > Test']);
});

test('a screen that matches and then gets one more line does not pass', async () => {
  const term = await sh('echo one; sleep 0.05; echo two; read x', { settle: 1500 });
  await term.waitFor('one', { settle: 0 });
  expect(await failure(() => expect(term).toMatchScreen('one', { timeout: 2500 }))).toContain('"two"');
});

test('a failure names a change of colour', async () => {
  expect(await failure(() => expect(screen).toMatchScreen(draw(MENU.replace('32m', '31m'))))).toMatchSnapshot();
});

test('a failure shows the pattern that did not match', async () => {
  expect(await failure(() => expect(screen).toMatchScreen(['Pick a task', /Build/]))).toMatchSnapshot();
});

test('a failure does not blame a pattern that matches one row down', async () => {
  const message = await failure(() => expect(draw('Done\nnew\ntook 5ms')).toMatchScreen(['Done', /^took \d+ms$/]));
  expect(message.match(/^ *row .*/gm)!.map((line) => line.trim())).toEqual(['row 1 inserted: "new"']);
});

test('an expected tab is refused', async () => {
  expect(await failure(() => expect(draw('a\\tb')).toMatchScreen('a\tb'))).toContain('control character');
});

test('anyLines stands for any number of lines, and the rest is anchored', () => {
  const letters = fc.array(fc.constantFrom('a', 'b'), { maxLength: 6 });
  const pattern = fc
    .array(fc.constantFrom('a', 'b', '*'), { maxLength: 5 })
    .filter((rows) => /[ab]/.test(rows.join('')));
  fc.assert(
    fc.property(letters, pattern, (lines, rows) => {
      const isMatch = new RegExp(`^${rows.join('').replaceAll('*', '.*')}$`).test(lines.join(''));
      const assertion = expect(renderScreen(lines.join('\n'), { cols: 2, rows: 8 }));
      (isMatch ? assertion : assertion.not).toMatchScreen(rows.map((row) => (row === '*' ? anyLines : row)));
    }),
    { numRuns: rounds(1000) },
  );
});

test('with anyLines, a failure blames only the line that differs', async () => {
  const message = await failure(() =>
    expect(renderScreen('a\nx\nb\nc\ny\nd')).toMatchScreen(['a', anyLines, /b/, 'C', anyLines, 'd']),
  );
  expect(message.match(/^row .*/gm)).toEqual(['row 3, col 0: "C" → "c"']);
});

test('anyLines alone is refused', async () => {
  expect(await failure(() => expect(screen).toMatchScreen([anyLines, '']))).toContain('could never fail');
});

test('with anyLines, a line that is nowhere is told as missing', async () => {
  const message = await failure(() =>
    expect(renderScreen('a\nb\nc')).toMatchScreen(['a', anyLines, 'x', anyLines, 'c']),
  );
  expect(message.match(/^row .*/gm)).toEqual(['row 1 removed: "x"']);
});
