// The third and fourth rules of the verdict: a check sees all of its subject, and drops nothing that the test wrote.
import { describe, expect, test } from 'vitest';
import { anyLines, Emulator, type Mask, masks, renderScreen, type Terminal } from '../../../src/index.js';
import { run } from '../../helpers/helpers.js';
import { failure } from '../../helpers/matchers.js';

const paint = (code: number, end: number) => (text: string) => `\x1b[${code}m${text}\x1b[${end}m`;
const [red, blue, bold, onRed] = [paint(31, 39), paint(34, 39), paint(1, 22), paint(41, 49)];
const draw = (text: string) => renderScreen(text, { cols: 12, rows: 3 });

const RESTYLE = /^row \d, cols? [\d-]+ "[^"]+": fg \w+ → \w+$/m;
const NOT_IN_ITS_STYLES = /^Its text is on row 0, but not with the styles of its colour codes/m;
const FAILURES: Record<string, RegExp> = {
  toMatchScreen: RESTYLE,
  'its rows': RESTYLE,
  toContainText: NOT_IN_ITS_STYLES,
  'wrapped text': /is not on the screen\.$/m,
  toContainOnRow: /^expect\(screen\)\.toContainOnRow\(0, .*\n\n.*Pick/,
  find: /^expected undefined to be defined$/,
  waitFor: NOT_IN_ITS_STYLES,
  'a locator': /^expect\(locator\)\.toBeOnScreen|^expect\(getByText/,
  'a pipe': RESTYLE,
};

describe.each<[string, (shown: string, written: string) => unknown]>([
  ['toMatchScreen', (shown, written) => expect(draw(shown)).toMatchScreen(written)],
  ['its rows', (shown, written) => expect(draw(`${red('x')}\n${shown}\ny`)).toMatchScreen([/x/, written, anyLines])],
  ['toContainText', (shown, written) => expect(draw(shown)).toContainText(written)],
  [
    'wrapped text',
    (shown, written) => expect(draw(shown.replace(' ', '\n  '))).toContainText(written, { wrapped: true }),
  ],
  ['toContainOnRow', (shown, written) => expect(draw(shown)).toContainOnRow(0, written)],
  ['find', (shown, written) => expect(draw(shown).find(written)).toBeDefined()],
  ['waitFor', async (shown, written) => (await run(`echo '${shown}'`)).waitFor(written)],
  ['a locator', async (shown, written) => expect((await run(`echo '${shown}'`)).getByText(written)).toBeOnScreen()],
  [
    'a pipe',
    async (shown, written) => expect((await run(`echo '${shown}'`, { stdout: 'pipe' })).stdout).toMatchScreen(written),
  ],
])('a string with colour codes, in %s', (name, check) => {
  const written = `${blue('Pick')} 日本`;

  test('holds for its styles', async () => {
    await check(written, written);
  });

  test.each([`${red('Pick')} 日本`, 'Pick 日本', `${blue('Pic')}k 日本`, blue('Pick 日本')])(
    'fails for %j',
    async (shown) => {
      expect(await failure(() => check(shown, written))).toMatch(FAILURES[name]);
    },
  );

  test('a reset demands plain text', async () => {
    await check('Pick 日本', '\x1b[0mPick 日本');
    expect(await failure(() => check(written, '\x1b[0mPick 日本'))).toMatch(/Pick|to be defined/);
  });

  test('a plain string compares text', async () => {
    await check(written, 'Pick 日本');
  });
});

test('a marker leaves free what it never sets, and a whole screen does not', async () => {
  const screen = draw(bold(blue('Pick')));
  expect(screen).toContainText(blue('Pick'));
  expect(await failure(() => expect(screen).toMatchScreen(blue('Pick')))).toContain('bold');
  expect(screen).toMatchScreen(blue('Pick'), { styles: false });
});

test('a style goes on over the rows of an expected screen, and counts on blanks that show it', () => {
  expect(draw(blue('a\nb'))).toMatchScreen(blue('a\nb'));
  expect(draw(`${onRed('a')} ${onRed('b')}`)).not.toContainText(onRed('a b'));
  expect(draw(`${blue('a')} ${blue('b')}`)).toContainText(blue('a b'));
});

test('a failure shows the styles that the text has', async () => {
  expect(await failure(() => expect(draw(red('Pick'))).toContainText(blue('Pick')))).toContain('"‹red:Pick›"');
});

test.each<[string, () => unknown, string]>([
  ['a title with colour', () => expect(draw('a')).toHaveTitle(red('a')), 'only text is compared'],
  ['a mask with colour', () => draw('a').mask(red('a')), 'only text is compared'],
  ['a code that is no colour', () => expect(draw('a')).toContainText('\x1b[2Ka'), 'control character'],
])('%s is refused', async (_, use, words) => {
  expect(await failure(use)).toContain(words);
});

describe.each([
  ['on piped stderr', 'echo ok; echo Error >&2'],
  ['that has scrolled off', 'echo Error; seq 50'],
])('text %s', (_, script) => {
  const start = () => run(script, { stderr: 'pipe' });

  test('is seen in a command and in its transcript', async () => {
    const term = await start();
    for (const subject of [term, term.transcript]) {
      await expect(subject).toContainText('Error');
      expect(await failure(() => expect(subject).not.toContainText('Error'))).toContain('"Error" is in the');
    }
    expect([term.transcript.contains('Error'), term.transcript.text().includes('Error')]).toEqual([true, true]);
  });

  test.each<[string, (term: Terminal) => PromiseLike<unknown>]>([
    ['waitFor', (term) => term.waitFor('Error')],
    ['waitForFrame', (term) => term.waitForFrame('Error')],
    ['a locator', (term) => expect(term.getByText('Error')).toHaveMatchCount(1)],
    ['a style', (term) => expect(term.getByText('Error')).toHaveCellStyle({ bold: false })],
    ['a locator of a style', (term) => expect(term.getByStyle({ bold: true })).not.toBeOnScreen()],
    ['toMatchScreen', (term) => expect(term).toMatchScreen([anyLines, 'Error', anyLines])],
    ['toSatisfyScreen', (term) => expect(term).toSatisfyScreen((screen) => expect(screen.lines()).toContain('Error'))],
  ])('is seen by %s on a command', async (_, check) => {
    await check(await start());
  });

  test('has not gone from a command', async () => {
    await expect((await start()).waitForGone('Error')).rejects.toThrow('while waiting for "Error" to go');
  });

  test('is not in the last screen, which a failure says how to check', async () => {
    const term = await start();
    expect(term.screen()).not.toContainText('Error');
    for (const expected of [term.screen().text(), term.screen()]) {
      expect(await failure(() => expect(term).toMatchScreen(expected))).toContain('write: expect(run.screen())');
    }
  });

  test('counts for a whole transcript', async () => {
    await expect((await start()).transcript).not.toMatchScreen([anyLines, /^(?:ok|49)$/]);
  });
});

test('text is not known to have gone from a command that has lost lines', async () => {
  const term = await run('echo Error; seq 50', { scrollback: 10 });
  await expect(term.waitForGone('Error')).rejects.toThrow('Raise the option scrollback');
});

test('a command that ends on the alternate screen shows that too', async () => {
  await expect(await run(String.raw`printf '\033[?1049hError'`)).toContainText('Error');
});

test('the heading of a section is no text', async () => {
  await expect((await run('echo a >&2', { stderr: 'pipe' })).transcript).not.toContainText('stderr');
});

describe('a ready-made mask', () => {
  const masked = (text: string, mask: Mask) => renderScreen(text, { cols: 70, rows: 1 }).mask(mask).text();

  test('frees only the gaps beside its value', () => {
    expect(masked('build   3             12ms', masks.duration)).toBe('build   3 <duration>');
    expect(masked('build          3      12ms', masks.duration)).toBe('build          3 <duration>');
    expect(masked('12ms     a   b', masks.duration)).toBe('<duration> a   b');
  });

  test.each<[Exclude<keyof typeof masks, 'path'>, string]>([
    ['duration', '1,234.5ms'],
    ['duration', '1.234,5 ms'],
    ['duration', '1_000_000ns'],
    ['duration', '2d 3h 4m'],
    ['duration', '1.5e+3ms'],
    ['version', '1.2.3rc1'],
    ['version', '1.2.3b2.dev0'],
    ['version', '1.2.3.post1+local'],
    ['version', '19.0.0-canary-4f2a9c1e-20240101'],
    ['version', '1.2.3-4-g0abc123'],
    ['date', 'Jan  3  2020'],
    ['date', 'January 3rd, 2020'],
    ['date', '3rd May 2020'],
    ['time', '9:05 p.m.'],
  ])('masks.%s takes all of %s', (name, value) => {
    expect(masked(`a ${value} b`, masks[name])).toBe(`a <${name}> b`);
  });

  test.each(['src/app/page.tsx', './app', '~/app', '[id]/app', '日本/app', 'https://app/x', '/application', '/app@2'])(
    'masks.path leaves %s',
    (text) => {
      expect(masked(text, masks.path('/app', 'root'))).toBe(text);
    },
  );

  test.each(['/app/a', 'file:///app', '(/app/a:1)', '--in=/app', 'cc -I/app/a', 'a:/app', '>/app/log'])(
    'masks.path takes %s',
    (text) => {
      expect(masked(text, masks.path('/app', 'root'))).toBe(text.replace('/app', '<root>'));
    },
  );
});

describe("the cursor's line", () => {
  function resized(output: string, ...widths: number[]) {
    const emulator = new Emulator({ cols: 30, rows: 4 });
    emulator.feed(output);
    for (const cols of widths) {
      emulator.resize(cols, 4);
    }
    return emulator;
  }

  test.each([2, 7, 10, 11, 21, 22])('is whole after %i columns and back', (cols) => {
    const screen = resized('top\nName: abcdefghijklmn日', cols, 30).screen({ scrollback: true });
    expect([screen.text(), screen.cursor]).toMatchObject(['top\nName: abcdefghijklmn日', { row: 1, col: 22 }]);
  });

  test.each([7, 10, 11])('goes on after its last character at %i columns', (cols) => {
    const emulator = resized('Name: abcdefghijklmnop', cols);
    emulator.feed('!');
    expect(emulator.screen({ scrollback: true })).toContainText('Name: abcdefghijklmnop!');
  });
});
