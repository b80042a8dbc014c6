// Screens that look the same are the same. This file decides what "look" means, for goldens and for settling.
import { itemAt } from '../../support/required.js';
import { isKnownPlain, makeRow, styleAt, visibleChars, type Cursor, type Grid, type Row } from './grid.js';
import { printImageLine } from './image-words.js';
import { imagesOf } from './images.js';
import { withTabsAsOneBlank } from './piped-text.js';
import { blankLook, PLAIN, type Style } from './style.js';

const looks = new WeakMap<Row, Row>();

/** A row without the styles that cannot be seen. Blanks between two equal runs join them where that looks the same. */
export function lookOf(row: Row): Row {
  if (isKnownPlain(row)) return row;
  let look = looks.get(row);
  if (look) return look;
  const { chars } = row;
  const styles = row.styles.map((style, col) => (chars[col] === ' ' ? blankLook(style) : style));
  for (let col = 0, left = -1; col < chars.length; col++) {
    if (chars[col] === ' ') continue;
    const style = itemAt(styles, col);
    if (left >= 0 && left < col - 1 && style.words !== '' && styles[left]?.words === style.words) {
      const { words } = blankLook(style);
      if (styles.slice(left + 1, col).every((blank) => blank.words === words)) styles.fill(style, left + 1, col);
    }
    left = col;
  }
  look = { ...row, styles };
  looks.set(row, look).set(look, look);
  return look;
}

/** Whether one cell looks the same in two rows. */
export function sameCell(a: Row, b: Row, col: number): boolean {
  const char = a.chars[col];
  if (char !== b.chars[col]) return false;
  const left = styleAt(a, col);
  const right = styleAt(b, col);
  return left.words === right.words || (char === ' ' && blankLook(left).words === blankLook(right).words);
}

export function sameRow(a: Row, b: Row): boolean {
  return (
    a === b ||
    (a.text === b.text &&
      a.opens === b.opens &&
      a.chars.length === b.chars.length &&
      a.chars.every((_, col) => sameCell(a, b, col)))
  );
}

/** The cursor as a golden's header gives it. Where a hidden cursor is, and its shape, cannot be seen. */
export function cursorWords(cursor: Cursor | undefined): string {
  if (!cursor) return '';
  if (!cursor.visible) return 'hidden';
  return `${cursor.row},${cursor.col}${cursor.shape === 'block' ? '' : ` ${cursor.shape}`}`;
}

export function sameLook(a: Grid, b: Grid): boolean {
  if (a === b) return true;
  if (a.ending !== b.ending) return false;
  if (a.rows.length !== b.rows.length || cursorWords(a.cursor) !== cursorWords(b.cursor)) return false;
  if (a.rows.every((row, index) => row === b.rows[index])) return true;
  return a.rows.every((row, index) => sameRow(row, itemAt(b.rows, index))) && sameImages(a, b);
}

function sameImages(a: Grid, b: Grid): boolean {
  const keysOf = (grid: Grid): string[] => imagesOf(grid).map(printImageLine);
  return keysOf(a).join() === keysOf(b).join();
}

/** Whether a row shows neither text nor colour. */
export function isBlankRow(row: Row): boolean {
  return row.text === '' && row.styles.every((style) => blankLook(style).words === '');
}

/** Rows as masks search them. A golden keeps concealed text, so a mask must find that too. */
export function revealed(rows: readonly Row[]): Row[] {
  return rows.map(withTabsAsOneBlank).map((row) => {
    const hasConcealed = row.styles.some((style) => style.hidden);
    return hasConcealed ? makeRow(row.chars, Array<Style>(row.chars.length).fill(PLAIN), row.wrapped) : row;
  });
}

/** The text of a grid alone. */
export function withoutStyles(grid: Grid): Grid {
  const plain = Array<Style>(grid.cols).fill(PLAIN);
  const unstyled = (row: Row): Row => makeRow(visibleChars(row), plain.slice(0, row.chars.length), row.wrapped);
  return { ...grid, rows: grid.rows.map((row) => (row.opens ? row : unstyled(row))) };
}
