import fc from 'fast-check';
import { expect, test } from 'vitest';
import { renderScreen } from '../../../src/index.js';
import { notesOn } from '../../../src/screen/render/notes.js';
import { resolveTheme } from '../../../src/screen/render/theme.js';

const styled = (code: string, text: string) => `\x1b[${code}m${text}\x1b[m`;
const notesOf = (lines: string[], theme?: 'light') =>
  notesOn(renderScreen(lines.join('\n'), { cols: 20, rows: lines.length }).grid, resolveTheme(theme));

test('a plain screen has only its cursor', () => {
  expect(notesOf(['one', 'two'])).toEqual(['Cursor: row 1, col 3']);
  expect(notesOf(['one\x1b[?25l'])).toEqual(['Cursor: hidden']);
});

test.each([
  ['inverse', styled('7', 'Test'), 'Highlighted (inverse): row 1 "Test"'],
  ['a background', styled('30;46', 'Te') + styled('1;30;46', 'st'), 'Highlighted (on cyan): row 1 "Test"'],
  ['a colour', styled('32', 'Test'), 'Styled: row 1 "Test" green'],
  ['a drawn caret', `Name${styled('7', ' ')}`, 'Highlighted (inverse): row 1, col 4 (blank)'],
])('a choice that is marked by %s is told', (_, line, note) => {
  expect(notesOf(['Build', line, 'Deploy'])[0]).toBe(note);
});

test('a choice is told where all else is dim', () => {
  expect(notesOf([styled('2', 'Build'), 'Test', styled('2', 'Deploy')])[0]).toBe('Styled: row 1 "Test" plain');
});

test("a dialog's choice is told, though it has the colour that lies around the dialog", () => {
  const around = styled('97;44', '      ');
  const inDialog = (text: string, code = '30;47') => around + styled(code, text.padEnd(8)) + around;
  const rows = ['Pick', 'Apple', 'Banana', 'Cherry', 'Date', 'Elder'].map((text) =>
    inDialog(text, text === 'Banana' ? '1;97;44' : undefined),
  );
  expect(notesOf(rows).slice(0, 2)).toEqual([
    'Highlighted (on blue): row 2 "Banana"',
    'Background (on white): 5 rows from 0 to 5',
  ]);
});

test('text that cannot be read is told, by the theme', () => {
  const lines = [styled('30', 'black'), styled('97', 'white'), styled('90', 'grey'), styled('32;42', '[')];
  expect(notesOf(lines)).toContain('Unreadable: row 0 "black" #23262d on #16181d');
  expect(notesOf(lines, 'light')).toContain('Unreadable: row 1 "white" #f4f5f7 on #ffffff');
});

test('any screen gets a few short lines', () => {
  const piece = fc.tuple(fc.integer({ min: 0, max: 107 }), fc.stringMatching(/^[a-z ]{1,6}$/));
  const line = fc
    .array(piece, { maxLength: 3 })
    .map((all) => all.map(([code, text]) => styled(`${code}`, text)).join(''));
  fc.assert(
    fc.property(fc.array(line, { minLength: 1, maxLength: 30 }), (lines) => {
      const notes = notesOf(lines);
      return notes.length <= 7 && notes.every((note) => note.length < 400);
    }),
  );
});
