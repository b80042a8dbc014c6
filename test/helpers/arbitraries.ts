import fc from 'fast-check';

// prettier-ignore
const TEXT = [
  'a', 'Hi', 'plain text', ' ', '   ', '`', '${x}', '\\', '‹', '›', '‹U+2039›', '‹bold:x›', '*', '* ', '│', '┌─┐', '└', ':', '▒', '<b>&"\'',
  '日本', 'é', 'e\u0301', '\u0301', '👍', '👍🏽', '🏽', '👩‍👩‍👧', '\u200d', '❤', '❤️', '\ufe0f', '🇯', '🇯🇵', '1️⃣', '\u1112\u1161\u11ab',
  '\u00a0', '\u3000', '\u202e', '\u2028', '\ufeff', '\r', '\n', '\r\n', '\t', '\b',
];

// prettier-ignore
const CODES = [
  'm', '1m', '2m', '3m', '4m', '4:3m', '21m', '5m', '7m', '8m', '9m', '53m', '22m', '24m', '27m', '31m', '92m', '44m', '38;5;208m',
  '48;2;1;2;3m', 'K', '1K', 'J', '2J', 'A', 'B', 'C', 'D', 'H', '2;3H', 'P', '@', 'X', 'L', 'M', '2b', '?25l', '?25h', '5 q', '3 q', '?7l', '?7h',
  '?1049h', '?1049l',
].map((code) => `\x1b[${code}`);

/** Output that is hard on goldens: awkward text among styles, moves and erases. */
export const output = fc
  .array(
    fc.constantFrom(...TEXT, ...TEXT, ...CODES, '\x1b]8;;https://example.com\x07', '\x1b]8;;\x1b\\', '\x1b]2;t\x07'),
    { maxLength: 40, size: 'max' },
  )
  .map((parts) => parts.join(''));

export const options = fc.record({
  cols: fc.integer({ min: 2, max: 14 }),
  rows: fc.integer({ min: 1, max: 5 }),
  widths: fc.constantFrom('grapheme' as const, 'codepoint' as const),
});
