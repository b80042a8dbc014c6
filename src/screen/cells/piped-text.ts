// Turns piped output into rows. Unlike a terminal, a pipe redraws and erases nothing: colour codes become styles, and
// other codes are shown as symbols.
import { codePointName, codePointOf } from '../../support/text.js';
import { charAt, makeRow, plainRow, type Row, styleAt } from './grid.js';
import type { Pen, StyledPiece } from './pen.js';
import { makeStyle, PLAIN, type Style } from './style.js';
import { rowOfPieces } from './styled-text.js';
import type { WidthModel } from './width.js';

/** Distinguishes the symbol for a control code from the same character in the program's text. */
const CONTROL: Style = makeStyle({ inverse: true });
const CONTROLS = /([\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}\ufeff]+)/u;
const FIRST_PICTURE = 0x2400;
const TAB_PICTURE = '␉';
const TAB_WIDTH = 8;

function pictureOf(char: string): string {
  const code = codePointOf(char);
  if (code < 0x20) return String.fromCodePoint(FIRST_PICTURE + code);
  return code === 0x7f ? '␡' : `<${codePointName(code)}>`;
}

function withControlsShown({ text, style }: StyledPiece): StyledPiece[] {
  return text
    .split(CONTROLS)
    .map((part, index) =>
      index % 2 === 0 ? { text: part, style } : { text: Array.from(part, pictureOf).join(''), style: CONTROL },
    );
}

/** Converts one line of piped output, without its line break, to a row. */
export function pipedRow(line: string, pen: Pen, widths: WidthModel): Row {
  if (pen.style.words === '' && !CONTROLS.test(line)) return plainRow(line, widths);
  return rowOfPieces(pen.split(line).flatMap(withControlsShown), widths);
}

const noteRow = (text: string): Row => rowOfPieces([{ text, style: CONTROL }], 'grapheme');

/** Notes added below the last line of text, unless that line ends in exactly one line break. */
export const NO_LINE_BREAK: Row = noteRow('␄ no newline at the end');
export const EXTRA_LINE_BREAK: Row = noteRow('␊');

const isControlAt = (row: Row, col: number): boolean => styleAt(row, col).words === CONTROL.words;

function isNote(row: Row): boolean {
  return (row.text === NO_LINE_BREAK.text || row.text === EXTRA_LINE_BREAK.text) && isControlAt(row, 0);
}

function withTabsAsBlanks(row: Row, widthAt: (col: number) => number): Row {
  if (!row.text.includes(TAB_PICTURE)) return row;
  const chars: string[] = [];
  const styles: Style[] = [];
  for (let col = 0; col < row.chars.length; col++) {
    const isTab = row.chars[col] === TAB_PICTURE && isControlAt(row, col);
    const cells = isTab ? Array<string>(widthAt(chars.length)).fill(' ') : [charAt(row, col)];
    chars.push(...cells);
    styles.push(...cells.map(() => (isTab ? PLAIN : styleAt(row, col))));
  }
  return makeRow(chars, styles, row.wrapped);
}

/** Replaces each tab with one blank, so that a mask can match it and no cell moves. */
export const withTabsAsOneBlank = (row: Row): Row => withTabsAsBlanks(row, () => 1);

/** The lines of a transcript for searching and reading: notes are removed, and tabs are expanded to spaces. */
export function readableLines(rows: readonly Row[]): Row[] {
  const printed = rows.filter((row) => !isNote(row));
  return printed.map((row) => withTabsAsBlanks(row, (col) => TAB_WIDTH - (col % TAB_WIDTH)));
}
