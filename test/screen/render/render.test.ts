import fc from 'fast-check';
import { expect, test } from 'vitest';
import { renderScreen } from '../../../src/index.js';
import { options, output } from '../../helpers/arbitraries.js';

const withoutCursor = (golden: string) => golden.slice(golden.indexOf('\n'));

test('toAnsi paints the same screen again', () => {
  fc.assert(
    fc.property(output, options, (text, size) => {
      const screen = renderScreen(text, size);
      expect(withoutCursor(renderScreen(screen.toAnsi(), size).toString())).toBe(withoutCursor(screen.toString()));
    }),
  );
});

test('toAnsi with a theme spells out the colours', () => {
  expect(renderScreen('\x1b[31mx', { cols: 2, rows: 1 }).toAnsi({ theme: 'light' })).toContain('38;2;196;38;46');
});

test.each(['toHtml', 'toSvg'] as const)('%s keeps screen text as text, and concealed text out', (method) => {
  const markup = renderScreen('<script>"&\x1b]8;;javascript:x\x07a\x1b[8msecret')[method]();
  expect(markup).not.toMatch(/<script|javascript:|secret/);
  expect(markup).toContain('&#60;script&#62;');
});

test('toSvg pins text after a wide character to its cell, and draws box lines to the edges of theirs', () => {
  const svg = renderScreen('日x─', { cols: 4, rows: 1 }).toSvg();
  expect(svg).toMatch(/<text x="18"[^>]*>x</);
  expect(svg).toContain('M27 8h5v1h-5zM31 8h5v1h-5z');
});
