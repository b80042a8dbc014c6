import { itemAt } from '../../support/collections.js';
import { TtysnapError } from '../../support/errors.js';
import { codePointOf, trimBlanks } from '../../support/text.js';
import { assertInteger, between, type Rule } from '../../support/validate.js';
import { PLAIN, type Style } from './style.js';
import { advance, isAscii, joined, stateAfter, toColumns, type WidthModel } from './width.js';

/** The shape of the cursor. */
export type CursorShape = 'block' | 'underline' | 'bar';

/** Where the cursor is, and how it looks. */
export interface Cursor {
  readonly row: number;
  readonly col: number;
  readonly visible: boolean;
  readonly shape: CursorShape;
}

export interface Row {
  /** One entry a cell: `' '` for a blank, `''` for the second cell of a wide character. */
  readonly chars: readonly string[];
  readonly styles: readonly Style[];
  /** What a person can read: concealed text is blank, and trailing blanks are gone. */
  readonly text: string;
  /** Whether this row continues the one above. */
  readonly wrapped: boolean;
  /** How many cells the program wrote; the rest were only erased. Set only on a row read directly from a terminal. */
  readonly writtenCols?: number;
}

/**
 * The format of the golden that content was read from, or has been prepared for by `golden/details.ts`. What comes
 * straight from a terminal has none, and is printed in format 1.
 */
export type GoldenFormat = 1 | 2;

/** The colours that a program has redefined, as `#rrggbb`: `foreground`, `background`, and names such as `red`. */
export type RedefinedColors = Readonly<Record<string, string>>;

/** A screen: a rectangle of cells. */
export interface Grid {
  readonly kind: 'screen';
  readonly cols: number;
  readonly rows: readonly Row[];
  /** Absent when the cursor is left out, which is not the same as hidden. */
  readonly cursor?: Cursor | undefined;
  readonly widths: WidthModel;
  /** On the alternate screen, a full-width row often wraps into the next although they are separate lines. */
  readonly isAlternate?: boolean;
  /** The screen grows to fit its output, so trailing blank rows are ignored. */
  readonly isOpenEnded?: boolean;
  readonly format?: GoldenFormat | undefined;
  /** These count only in format 2. */
  readonly colors?: RedefinedColors | undefined;
}

/** The redefined colours that a screen's golden holds. */
export const keptColors = ({ format, colors = {} }: Grid): RedefinedColors => (format === 2 ? colors : {});

/** Neighbouring cells of one row. */
export interface Span {
  readonly row: number;
  readonly col: number;
  readonly width: number;
}

/** Neighbouring cells with one style. */
export interface Run {
  readonly col: number;
  readonly width: number;
  readonly text: string;
  readonly style: Style;
}

export const MAX_SIZE = 1000;

/** A wide character needs two columns. */
export const assertCols: Rule = between(2, MAX_SIZE);
export const assertRows: Rule = between(1, MAX_SIZE);

/** The characters of a row as they are seen, with concealed ones blank. */
export function visibleChars(row: Pick<Row, 'chars' | 'styles'>): readonly string[] {
  const { chars, styles } = row;
  return !isKnownPlain(row) && styles.some((style) => style.hidden)
    ? chars.map((char, col) => (styleAt(row, col).hidden ? ' ' : char))
    : chars;
}

export function makeRow(chars: readonly string[], styles: readonly Style[], wrapped: boolean = false): Row {
  return { chars, styles, wrapped, text: trimBlanks(visibleChars({ chars, styles }).join('')) };
}

function wouldFuse(left: string, right: string, widths: WidthModel): boolean {
  const code = codePointOf(right);
  return code >= 0xa9 && joined(advance(code, stateAfter(left, widths), widths));
}

/**
 * Like `makeRow`, for cells that were written one at a time. Neighbours that would form one character, such as two
 * halves of a flag, are merged or kept apart here, so that laying out the row's text always yields the same cells.
 */
export function makeSeparatedRow(chars: string[], styles: Style[], wrapped: boolean, widths: WidthModel): Row {
  for (let col = 1, left = 0; col < chars.length; col++) {
    const char = itemAt(chars, col);
    if (char === '') continue;
    if (wouldFuse(itemAt(chars, left), char, widths)) chars[left] = itemAt(chars, left).replace(/\u200d$/, '');
    if (wouldFuse(itemAt(chars, left), char, widths)) {
      const width = chars[col + 1] === '' ? 2 : 1;
      const fused = itemAt(chars, left) + char;
      if (toColumns(fused, widths).length === col - left + width) {
        chars[left] = fused;
        chars[col] = '';
        styles[col] = itemAt(styles, left);
        continue;
      }
      chars.fill('\ufffd', col, col + width);
    }
    left = col;
  }
  return makeRow(chars, styles, wrapped);
}

function blankRow(cols: number): Row {
  return makeRow(Array<string>(cols).fill(' '), Array<Style>(cols).fill(PLAIN));
}

/** A row of at least `cols` cells. */
export function padRow(row: Row, cols: number): Row {
  if (row.chars.length >= cols) return row;
  const blanks = blankRow(cols - row.chars.length);
  return { ...row, chars: row.chars.concat(blanks.chars), styles: row.styles.concat(blanks.styles) };
}

/** A grid grown with blanks to the given size. */
export function padGrid(grid: Grid, cols: number, rows: number): Grid {
  const blank = blankRow(cols);
  return { ...grid, cols, rows: Array.from({ length: rows }, (_, index) => padRow(grid.rows[index] ?? blank, cols)) };
}

/** A grid as wide as its longest row. Shorter rows count as blank past their ends. */
export const gridOfRows = (rows: readonly Row[], widths: WidthModel): Grid => ({
  kind: 'screen',
  cols: widestOf(rows),
  rows,
  widths,
});

/** An unstyled grid just large enough for `lines`. */
export function gridOfLines(lines: readonly string[], widths: WidthModel): Grid {
  const rows = lines.map((line) => plainRow(line, widths));
  const cols = widestOf(rows);
  return padGrid(gridOfRows(rows, widths), cols, rows.length);
}

/** The length of the longest row, and at least 1. */
export function widestOf(rows: readonly Row[]): number {
  return rows.reduce((widest, { chars }) => Math.max(widest, chars.length), 1);
}

const plainStylesByLength: (readonly Style[])[] = [];
const longPlainStyles = new WeakSet<readonly Style[]>();

/** Most lines are unstyled, so short lines of the same length share one array of styles. */
export function plainStyles(length: number): readonly Style[] {
  const styles = plainStylesByLength[length] ?? Array<Style>(length).fill(PLAIN);
  if (length <= MAX_SIZE) plainStylesByLength[length] = styles;
  else longPlainStyles.add(styles);
  return styles;
}

/** A fast check for an unstyled row. It can return false for a row that has no styles. */
export function isKnownPlain({ styles }: Pick<Row, 'styles'>): boolean {
  return styles.length <= MAX_SIZE ? styles === plainStylesByLength[styles.length] : longPlainStyles.has(styles);
}

/** A row of cells that are all unstyled. */
export function plainRow(text: string, widths: WidthModel): Row {
  const chars = toColumns(text, widths);
  const laidOutText = isAscii(text) ? text : chars.join('');
  return { chars, styles: plainStyles(chars.length), wrapped: false, text: trimBlanks(laidOutText) };
}

/** Joins lines, dropping trailing blank ones. */
export function joinLines(lines: readonly string[]): string {
  return lines.slice(0, lines.findLastIndex((line) => line !== '') + 1).join('\n');
}

function resolveIndex(index: number, size: number, noun: string): number {
  assertInteger(index, `The ${noun}`);
  if (index >= -size && index < size) return index < 0 ? index + size : index;
  const range = `${noun}s go from 0 to ${size - 1}, or from -1 to -${size} counted from the end`;
  throw new TtysnapError('OUT_OF_RANGE', `There is no ${noun} ${index} on this screen: ${range}.`);
}

/** Checks a row number; a negative one counts from the bottom. */
export const resolveRow = (row: number, rows: number): number => resolveIndex(row, rows, 'row');

/** Checks a column number; a negative one counts from the right. */
export const resolveCol = (col: number, cols: number): number => resolveIndex(col, cols, 'column');

/** Splits a row where its style changes. With `byLink`, links with different targets are different styles. */
export function runsOf(row: Row, byLink: boolean = false): Run[] {
  const runs: Run[] = [];
  for (let col = 0, start = 0; col < row.chars.length; col++) {
    const style = styleAt(row, start);
    const next = row.styles[col + 1];
    if (next?.words === style.words && (!byLink || next.link === style.link)) continue;
    runs.push({ col: start, width: col + 1 - start, text: row.chars.slice(start, col + 1).join(''), style });
    start = col + 1;
  }
  return runs;
}

/** The spans of one row in which the predicate `test` is true for every column. */
export function spansWhere(row: number, cols: number, test: (col: number) => boolean): Span[] {
  const spans: Span[] = [];
  for (let col = 0; col < cols; col++) {
    const start = col;
    while (col < cols && test(col)) col++;
    if (col > start) spans.push({ row, col: start, width: col - start });
  }
  return spans;
}

/** The character in a cell, or a space past the end of the row. */
export const charAt = (row: Pick<Row, 'chars'>, col: number): string => row.chars[col] ?? ' ';

export const styleAt = (row: Pick<Row, 'styles'>, col: number): Style => row.styles[col] ?? PLAIN;

export function textOfSpan(rows: readonly Row[], { row, col, width }: Span): string {
  return itemAt(rows, row)
    .chars.slice(col, col + width)
    .join('');
}

/** Yields the range of rows that each line takes up after soft wrapping. `end` is exclusive. */
export function* lineRanges(rows: readonly Row[]): Generator<{ top: number; end: number }> {
  let top = 0;
  while (top < rows.length) {
    let end = top + 1;
    while (rows[end]?.wrapped) end++;
    yield { top, end };
    top = end;
  }
}
