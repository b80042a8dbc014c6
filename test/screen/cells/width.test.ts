import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Emulator, renderScreen } from '../../../src/index.js';
import { need } from '../../helpers/helpers.js';

const EMOJI_TEST = '/usr/share/unicode/emoji/emoji-test.txt';

test('every fully qualified emoji takes two cells', ({ skip }) => {
  need(skip, EMOJI_TEST);
  const emoji = Array.from(readFileSync(EMOJI_TEST, 'utf8').matchAll(/^([\dA-F ]+); fully-qualified/gm), (match) =>
    String.fromCodePoint(
      ...match[1]
        .trim()
        .split(' ')
        .map((hex) => parseInt(hex, 16)),
    ),
  );
  expect(emoji.length).toBeGreaterThan(3500);
  const emulator = new Emulator({ cols: 10, rows: 1 });
  const wrong = emoji.filter((text) => {
    emulator.feed(`\r\x1b[K${text}|`);
    return emulator.screen().find('|')?.col !== 2 || emulator.screen().cell(0, 0).char !== text;
  });
  expect(wrong).toEqual([]);
});

test.each([
  ['日本', 4, 4],
  ['e\u0301', 1, 1],
  ['e\x1b[1m\u0301', 1, 1],
  ['\u0301', 0, 0],
  ['\u1112\u1161\u11ab', 2, 2],
  ['❤️', 2, 1],
  ['👍🏽', 2, 4],
  ['👩‍👩‍👧', 2, 6],
  ['🇯🇵🇫🇷', 4, 4],
])('%j takes %i cells by grapheme and %i by code point', (text, byGrapheme, byCodePoint) => {
  expect(renderScreen(text).cursor.col).toBe(byGrapheme);
  expect(renderScreen(text, { widths: 'codepoint' }).cursor.col).toBe(byCodePoint);
});
