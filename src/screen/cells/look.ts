// Two screens are equal if they look the same. This file defines that comparison, for goldens and for settling.
import { itemAt } from '../../support/collections.js';
import { type Content, endingWords, mapRows, rowsOf } from './content.js';
import {
  type Cursor,
  type Grid,
  isKnownPlain,
  keptColors,
  makeRow,
  plainStyles,
  type Row,
  styleAt,
  visibleChars,
} from './grid.js';
import { imagesOf, printImageLine } from './images.js';
import { withTabsAsOneBlank } from './piped-text.js';
import { blankLook, PLAIN, type Style } from './style.js';

const looks = new WeakMap<Row, Row>();

/** Removes a row's invisible styles. Blanks between two runs of one style take that style if it looks the same. */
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
    (a.text === b.text && a.chars.length === b.chars.length && a.chars.every((_, col) => sameCell(a, b, col)))
  );
}

/** The cursor as written in a golden's header. A hidden cursor's position and shape are invisible, so are omitted. */
export function cursorWords(cursor: Cursor | undefined): string {
  if (!cursor) return '';
  if (!cursor.visible) return 'hidden';
  return `${cursor.row},${cursor.col}${cursor.shape === 'block' ? '' : ` ${cursor.shape}`}`;
}

/** The colours that the program has redefined, as written in a golden's header. */
export const colorWords = (grid: Grid): string => Object.entries(keptColors(grid)).flat().join(' ');

/** Everything in a golden except its rows: a screen's header, or a transcript's ending and section sizes. */
function outlineOf(content: Content): string {
  if (content.kind === 'screen') return `${content.rows.length} ${cursorWords(content.cursor)} ${colorWords(content)}`;
  return [
    endingWords(content.ending),
    ...content.sections.map(({ stream, lines }) => `${stream} ${lines.length}`),
  ].join();
}

export function sameLook(a: Content, b: Content): boolean {
  if (a === b) return true;
  if (outlineOf(a) !== outlineOf(b)) return false;
  const left = rowsOf(a);
  const right = rowsOf(b);
  if (left.every((row, index) => row === right[index])) return true;
  const imageLines = (rows: readonly Row[]): string => imagesOf({ rows }).map(printImageLine).join();
  return left.every((row, index) => sameRow(row, itemAt(right, index))) && imageLines(left) === imageLines(right);
}

/** Whether a row shows neither text nor colour. */
export function isBlankRow(row: Row): boolean {
  return row.text === '' && row.styles.every((style) => blankLook(style).words === '');
}

/** Whether a row holds nothing, not even concealed text. */
export const isEmptyRow = (row: Row): boolean => isBlankRow(row) && row.chars.every((char) => char === ' ');

/** Reveals concealed text for masks to search. A golden stores concealed text, so a mask must find it too. */
export function revealed(rows: readonly Row[]): Row[] {
  return rows.map((whole) => {
    if (isKnownPlain(whole)) return whole;
    const row = withTabsAsOneBlank(whole);
    const hasConcealed = row.styles.some((style) => style.hidden);
    return hasConcealed ? makeRow(row.chars, Array<Style>(row.chars.length).fill(PLAIN), row.wrapped) : row;
  });
}

export function withoutStyles<Kind extends Content>(content: Kind): Kind {
  const unstyled = (row: Row): Row => makeRow(visibleChars(row), plainStyles(row.chars.length), row.wrapped);
  return mapRows({ ...content, format: undefined }, (rows) => rows.map(unstyled));
}
