import { describe, expect, test } from 'vitest';
import { type Mask, renderScreen } from '../../src/index.js';
import { sh } from '../helpers/helpers.js';

const size = { cols: 20, rows: 3 };
const REFUSAL = 'The masks leave nothing of the screen';

describe.each<[string, Mask]>([
  ['every line', /.+/],
  ['every word', /\S+/],
  ['every letter and digit', /\w/],
  ['the whole screen', { row: 0, col: 0 }],
  ['all rows with text', { rows: 2 }],
  ['every line, with a stand-in', { pattern: /.+/, replace: '<line>' }],
])('a mask for %s', (_, mask) => {
  const screen = renderScreen('Saved 3 files\nDone', size);
  const masked = screen.mask(mask).lines();

  test('is refused in the options', () => {
    expect(() => expect(screen).toMatchScreen(masked, { mask })).toThrow(REFUSAL);
  });

  test('is refused on the screen', () => {
    expect(() => expect(screen.mask(mask).region({ rows: 2 })).toMatchScreen(masked)).toThrow(REFUSAL);
  });

  test('is refused on the terminal', async () => {
    const term = await sh('echo Saved 3 files; echo Done; read x', { ...size, mask, ready: 'Done' });
    await expect(expect(term).toMatchScreen(masked)).rejects.toThrow(REFUSAL);
  });
});

test('a rectangle over the whole of a blank screen is refused', () => {
  const blank = renderScreen('', size);
  expect(() => expect(blank).toMatchScreen(blank, { mask: { row: 0 } })).toThrow(REFUSAL);
});

test.each<[string, Mask, string]>([
  ['12:00:05', /\d\d:\d\d:\d\d/, '▒▒▒▒▒▒▒▒'],
  ['k3j9x0qa', /[a-z\d]{8}/, '▒▒▒▒▒▒▒▒'],
  ['250ms', { pattern: /\d+ms/, replace: '<time>' }, '<time>'],
  ['[ok]', /\w+/, '[▒▒]'],
])('a mask that still says something of %s is allowed', (text, mask, expected) => {
  expect(renderScreen(text, size)).toMatchScreen([expected], { mask });
});

test.each(['', ' '])('a mask that replaces every line with %j is refused', (replace) => {
  const mask = { pattern: /.+/, replace };
  expect(() => expect(renderScreen('Saved', size)).toMatchScreen([], { mask })).toThrow(REFUSAL);
});

test('a background of one colour does not excuse a mask for every line', () => {
  const screen = renderScreen('\x1b[44m\x1b[2JSaved', size);
  expect(() => expect(screen).toMatchScreen(screen, { mask: /.+/ })).toThrow(REFUSAL);
});

test('a blank region of a screen with masks is allowed', () => {
  expect(renderScreen('Saved 3', size)).toMatchScreen([], { mask: /\d/, region: { row: 1 } });
});
