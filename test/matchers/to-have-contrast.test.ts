import fc from 'fast-check';
import { expect, test } from 'vitest';
import { renderScreen } from '../../src/index.js';
import { contrastOf } from '../../src/screen/render/contrast.js';
import { sh } from '../helpers/helpers.js';
import { failure } from '../helpers/matchers.js';

const light = (output: string) => renderScreen(output, { cols: 16, rows: 2, theme: 'light' });

test('ratios are those of WCAG', () => {
  expect(contrastOf('#000000', '#ffffff')).toBeCloseTo(21);
  expect(contrastOf('#767676', '#ffffff')).toBeCloseTo(4.54);
  expect(contrastOf('#0000ff', '#ffffff')).toBeCloseTo(8.59);
});

test('a ratio lies from 1 to 21, whichever colour is the text', () => {
  const color = fc.nat(0xffffff).map((value) => `#${value.toString(16).padStart(6, '0')}`);
  const property = fc.property(color, color, (a, b) => {
    expect(contrastOf(a, b)).toBe(contrastOf(b, a));
    expect(contrastOf(a, b)).toBeGreaterThanOrEqual(1);
    expect(contrastOf(a, b)).toBeLessThanOrEqual(21);
  });
  fc.assert(property);
});

test('white text passes on the dark theme, and is named on the light one', async () => {
  const output = 'Pick \x1b[97m a task\n\x1b[90;2mq quits';
  expect(renderScreen('\x1b[97mPick')).toHaveContrast();
  expect(await failure(() => expect(light(output)).toHaveContrast(4.5))).toMatchInlineSnapshot(`
    "expect(screen).toHaveContrast(4.5)

    The text that is hardest to read:
      row 0, cols 6-11 "a task": #f4f5f7 on #ffffff has a contrast of 1.09

      ┌────────────────┐
    0 │Pick  a task    │
             ^^^^^^
    1 │q quits         │
       ^^^^^^^
      └────────────────┘"
  `);
});

test.for([
  ['faint', '\x1b[2;33mx'],
  ['inverse', '\x1b[7;97mx'],
  ['on a background of its own', '\x1b[40mx'],
  ['just short of the ratio', '\x1b[38;2;119;119;119mx'],
  ['on a background that the program has set', '\x1b]11;#222222\x07x'],
] as const)('text that is %s counts as it looks', ([, output]) => {
  expect(light(output)).not.toHaveContrast();
});

test('lines, blocks, emoji and concealed text are not judged', () => {
  expect(light('ok \x1b[97m─▀ 🎉 \x1b[8msecret')).toHaveContrast();
});

test('a screen with no text passes neither way', () => {
  expect(() => expect(light('───')).toHaveContrast()).toThrow('There is no text to judge.');
  expect(() => expect(light('')).not.toHaveContrast()).toThrow('There is no text to judge.');
});

test('a ratio that every screen has is refused', () => {
  expect(() => expect(light('x')).toHaveContrast(1)).toThrow('must be above 1');
});

test('on a terminal, it judges the whole paint', async () => {
  const term = await sh(String.raw`printf 'fine '; printf '\033[30mlost'`);
  expect(await failure(() => expect(term).toHaveContrast())).toContain('"lost": #23262d on #16181d');
});
