import stripAnsi from 'strip-ansi';
import { describe, expect, test } from 'vitest';
import { renderScreen } from '../../src/index.js';
import { errorOf, sh } from '../support/helpers.js';

const draw = (text: string) => renderScreen(text, { cols: 16, rows: 3 });
const MENU = '\x1b]2;Tasks\x07\x1b[?2004hPick a task\n  \x1b[32m> Test\x1b[m';
const screen = draw(MENU);
const failure = async (call: () => unknown) => stripAnsi((await errorOf(call)).message);

// Each expectation is tried with and without `.not`, on a screen and on a terminal.
describe.each([
  ['toContainText', ['> Test'], ['> Tests']],
  ['toContainText', [/^Pick/], [/^task/]],
  ['toContainOnRow', [1, 'Test'], [0, 'Test']],
  ['toContainOnRow', [-2, /Test$/], [-1, /Test$/]],
  ['toMatchScreen', ['\n    Pick a task\n      > Test\n  '], ['\n    Pick a task\n    > Test\n  ']],
  ['toMatchScreen', [['Pick a task  ', /Test/, '']], [['Pick a task']]],
  ['toMatchScreen', [[/Pick/, /Test/]], [[/Pick/, /Test/, /more/]]],
  ['toMatchScreen', [screen], [draw(MENU.replace('32m', '31m'))]],
  ['toMatchScreen', [screen.toString()], [draw(`${MENU}\x1b[D`).toString()]],
  ['toMatchScreen', [draw(`${MENU}\x1b[D`), { cursor: false }], [draw(`${MENU}!`), { cursor: false }]],
  ['toMatchScreen', [draw('Pick a task\n  > Test'), { styles: false }], [draw('Pick a task\n  > Test')]],
  ['toMatchScreen', ['> ▒▒▒▒', { region: { row: 1, col: 2 }, mask: 'Test' }], ['> Test', { region: { row: 1 } }]],
  [
    'toMatchScreen',
    [draw('Pick a task'), { region: { rows: 1 }, cursor: false }],
    [draw('Pick a tusk'), { region: { rows: 1 } }],
  ],
  [
    'toMatchScreen',
    ['▒▒', { region: { rows: 1, cols: 2 }, mask: 'Pick' }],
    ['Pi', { region: { rows: 1, cols: 2 }, mask: 'Pick' }],
  ],
  ['toMatchScreen', ['  > Test', { region: { row: 1 } }], ['  Pick a task\n    > Test']],
  ['toHaveCursor', [{ row: -2, col: 8, visible: true, shape: 'block' }], [{ row: 1, col: 7 }]],
  ['toHaveTitle', ['Tasks'], ['Task']],
  ['toHaveTitle', [/^Task/], [/^ask/]],
  ['toHaveMode', ['bracketedPaste'], ['alternateScreen']],
] as [string, any[], any[]][])('%s, case %#', (name, right, wrong) => {
  test('on a screen', () => {
    const on = (isNot: boolean, args: unknown[]) => () =>
      (isNot ? expect(screen).not : (expect(screen) as any))[name](...args);
    on(false, right)();
    on(true, wrong)();
    expect(on(false, wrong)).toThrow(`expect(screen).${name}(`);
    expect(on(true, right)).toThrow(`expect(screen).not.${name}(`);
  });

  test('on a terminal', async () => {
    const term = await sh(`stty -echo; echo boot; read x; printf '\x1b[H\x1b[J${MENU}'; read x; read x`, {
      cols: 16,
      rows: 3,
      ready: 'boot',
    });
    const on = (isNot: boolean, args: unknown[]) => (isNot ? expect(term).not : (expect(term) as any))[name](...args);
    await term.press('Enter');
    await on(false, right);
    await on(true, wrong);
    await term.press('Enter', 'Enter');
    expect(await failure(() => on(false, wrong))).toContain('The program exited with code 0.');
    expect(await failure(() => on(true, right))).toContain(`expect(terminal).not.${name}(`);
  });
});

test('failures read well', async () => {
  const calls = [
    () => expect(screen).toContainText('Pick a tusk'),
    () => expect(screen).not.toContainText('Test'),
    () => expect(screen).toContainOnRow(0, '> Test'),
    () => expect(screen).toMatchScreen(draw(MENU.replace('32m', '31m'))),
    () => expect(screen).toMatchScreen(['Pick a task', /Build/]),
    () => expect(screen).toHaveCursor({ row: 0 }),
    () => expect(screen).toHaveTitle('Jobs'),
    () => expect(screen).toHaveMode('mouse'),
  ];
  expect((await Promise.all(calls.map(failure))).join('\n\n========\n\n')).toMatchSnapshot();
});

test('.not waits for a settled screen, so text that is about to come is not missed', async () => {
  const term = await sh('echo Working; sleep 0.05; echo Error; read x', { settle: 1500 });
  await term.waitFor('Working', { settle: 0 });
  expect(await failure(() => expect(term).not.toContainText('Error', { timeout: 2500 }))).toContain(
    '"Error" is on the screen',
  );
});

test('a screen that matches and then gets one more line does not pass', async () => {
  const term = await sh('echo one; sleep 0.05; echo two; read x', { settle: 1500 });
  await term.waitFor('one', { settle: 0 });
  expect(await failure(() => expect(term).toMatchScreen('one', { timeout: 2500 }))).toContain('"two"');
});

test.each([
  [
    () => expect('text').toContainText('t'),
    'needs a Screen or a Terminal, but expect() was given "text". To turn output',
  ],
  [() => expect(Promise.resolve(screen)).toMatchScreenSnapshot(), 'is an await missing?'],
  [() => expect(screen).toHaveExited(), 'needs a Terminal, but expect() was given a Screen'],
  [() => expect(screen).toBeOnScreen(), 'needs a locator'],
  [() => expect(screen).toBeIdle(), 'needs an agent'],
  [() => expect(screen).toContainText(''), 'any screen would match'],
  [() => expect(screen).not.toContainOnRow(3, 'x'), 'There is no row 3'],
  [() => expect(screen).not.toContainOnRow(0, 'a\nb'), 'line break'],
  [() => expect(draw('a\\tb')).toMatchScreen('a\tb'), 'control character'],
  [() => expect(screen).toHaveCursor({}), 'could never fail'],
  [() => expect(screen).not.toHaveMode('alternativeScreen' as never), 'Did you mean "alternateScreen"?'],
  [() => expect(screen).toMatchScreenSnapshot({ style: false } as never), 'Did you mean "styles"?'],
  [() => expect(screen).not.toMatchScreenSnapshot(), 'cannot be used with .not'],
  [() => expect(screen).toMatchScreenFile('a.snap'), 'cannot end in .snap'],
  [() => expect.poll(() => screen, { timeout: 1 }).toMatchScreenSnapshot(), 'expect.poll'],
])('a wrong call is refused, case %#', async (call, words) => {
  const error = await errorOf(call);
  expect(error.message + String((error.cause as Error)?.message)).toContain(words);
});

test('cursor: false leaves the cursor out of a golden', () => {
  expect(renderScreen('a', { cols: 2, rows: 1 })).toMatchInlineScreenSnapshot(
    { cursor: false },
    'screen 2x1\n┌──┐\n│a │\n└──┘',
  );
});

test('the serializer stores goldens inside objects, and refuses a terminal', async () => {
  expect({ menu: screen, list: [draw('a')] }).toMatchSnapshot();
  const term = await sh('true');
  expect(() => expect(term).toMatchSnapshot()).toThrow('toMatchScreenSnapshot');
});

test('a marker is found with the bidirectional controls that a screen drops', () => {
  expect(draw('Hi \u2068Bob\u2069!')).toContainText('Hi \u2068Bob\u2069!');
});

test('a failure blames neither a pattern that matches one row down, nor a row that holds half the text', async () => {
  const shifted = await failure(() => expect(draw('Done\nnew\ntook 5ms')).toMatchScreen(['Done', /^took \d+ms$/]));
  expect(shifted.match(/^ *row .*/gm)!.map((line) => line.trim())).toEqual(['row 1 inserted: "new"']);
  expect(await failure(() => expect(draw(`${' '.repeat(13)}hello`)).toContainOnRow(0, 'hello'))).toContain(
    'goes on in the next',
  );
});
