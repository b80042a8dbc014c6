import { expect, test } from 'vitest';
import { parseGhosttyTheme, renderScreen } from '../../../src/index.js';

const FILE =
  '# A theme\npalette = 1=#CC0000\npalette = 20=#010203\nbackground = fafafa\nforeground = #123\ncursor-color = #ff00ff\nselection-background = #000000\n';

test('reads a Ghostty theme, however it was saved', () => {
  const theme = parseGhosttyTheme(FILE);
  expect(theme).toMatchObject({ background: '#fafafa', foreground: '#112233', cursor: '#ff00ff' });
  expect([theme.palette[1], theme.palette[20], theme.palette[16]]).toEqual(['#cc0000', '#010203', '#000000']);
  expect(parseGhosttyTheme(`\ufeff${FILE.toUpperCase().replaceAll('\n', '\r\n\r\n')}`)).toEqual(theme);
});

test.each([
  ['themes/nord', 'not its path'],
  ['\nbackground = plumb', 'Line 2'],
  ['palette = 300=#000000', 'up to 255'],
  ['# nothing', 'sets no colour'],
])('refuses %j', (text, reason) => {
  expect(() => parseGhosttyTheme(text)).toThrow(reason);
});

test('a theme changes pictures and leaves goldens alone', () => {
  const themed = renderScreen('\x1b[31mx', { theme: parseGhosttyTheme(FILE) });
  expect(themed.toSvg()).toContain('#cc0000');
  expect(themed.toString()).toBe(renderScreen('\x1b[31mx').toString());
});

test('a Ghostty theme may name X11 colours', () => {
  const theme = parseGhosttyTheme(
    'background = black\nforeground = "Alice Blue"\npalette = 1=red3\ncursor-color = teal',
  );
  expect(theme).toMatchObject({ background: '#000000', foreground: '#f0f8ff', cursor: '#008080' });
  expect(theme.palette[1]).toBe('#cd0000');
});
