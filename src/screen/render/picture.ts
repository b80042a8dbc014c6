import { getOrCreate, itemAt } from '../../support/collections.js';
import { count, trimBlanks } from '../../support/text.js';
import { type Content, endingWords, layOut, type TranscriptContent } from '../cells/content.js';
import { type Grid, makeRow, type Row, type Span, visibleChars } from '../cells/grid.js';
import { isBlankRow } from '../cells/look.js';
import { optionsOf, toColumns, widensAmbiguous, widthsOf } from '../cells/width.js';
import { rowToAnsi } from './ansi.js';
import type { Theme } from './theme.js';

export interface PictureOptions {
  readonly color?: boolean;
  /** Cells to mark with `^` on the line below. */
  readonly marks?: readonly Span[];
  /** Shows every row, however many. */
  readonly isWhole?: boolean;
  readonly theme?: Theme | undefined;
  /** The width of the window. A wider screen loses as many of its blank columns on the right as it takes to fit. */
  readonly mostCols?: number | undefined;
}

/** A tall screen is shown only around its first marks, or else at its end. */
export const MOST_PICTURE_ROWS = 60;

/** A long line of a transcript is shown only around its first mark, or else at its start. */
export const MOST_LINE_CELLS = 400;

/** Returns the picture's line for one row, and the column of the row at which that line starts. */
type RowDrawer = (row: Row, firstMarkedCol: number) => { readonly text: string; readonly firstCol: number };

function drawCells(row: Row, { color, theme }: PictureOptions): string {
  return color ? rowToAnsi(row, theme) : visibleChars(row).join('');
}

function drawPointer(marks: readonly Span[], firstCol: number, mostCells: number, color: boolean | undefined): string {
  let pointer = '';
  for (const { col, width } of marks.toSorted((a, b) => a.col - b.col)) {
    const start = Math.min(col - firstCol, mostCells);
    pointer = pointer.padEnd(start).padEnd(Math.min(start + width, mostCells), '^');
  }
  return color ? `\x1b[1;31m${pointer.trimEnd()}\x1b[0m` : pointer.trimEnd();
}

const gutterFor = (rowCount: number): string => ' '.repeat(String(Math.max(rowCount - 1, 0)).length);

/** Draws numbered rows, with a line of `^` below each row that has marks. */
function drawRows(rows: readonly Row[], draw: RowDrawer, mostCells: number, options: PictureOptions): string[] {
  const marksByRow = new Map<number, Span[]>();
  for (const mark of options.marks ?? []) getOrCreate(marksByRow, mark.row, () => []).push(mark);
  const markedRows = [...marksByRow.keys()].slice(0, MOST_PICTURE_ROWS);
  const around = new Set(markedRows.flatMap((row) => [row - 2, row - 1, row, row + 1, row + 2]));
  function isShown(row: number): boolean {
    if (rows.length <= MOST_PICTURE_ROWS || options.isWhole) return true;
    return around.size > 0 ? around.has(row) : row >= rows.length - MOST_PICTURE_ROWS;
  }
  const gutter = gutterFor(rows.length);
  const lines: string[] = [];
  for (let index = 0; index < rows.length; index++) {
    const from = index;
    while (index < rows.length && !isShown(index)) index++;
    if (index > from) lines.push(`${gutter} ┆ ${count(index - from, 'row')} not shown`);
    if (index === rows.length) break;
    const marks = marksByRow.get(index);
    const { text, firstCol } = draw(itemAt(rows, index), marks?.[0]?.col ?? 0);
    lines.push(`${String(index).padStart(gutter.length)} ${text}`);
    if (marks) lines.push(`${gutter}  ${drawPointer(marks, firstCol, mostCells, options.color)}`);
  }
  return lines;
}

/** How many of a screen's columns to draw in the room that there is. No text and no mark is left out. */
function colsToDraw({ cols, rows }: Grid, marks: readonly Span[], room: number): number {
  if (cols <= room) return cols;
  const textEnds = rows.map((row) => visibleChars(row).findLastIndex((char) => char !== ' ') + 1);
  const markStarts = marks.map(({ col }) => col + 1);
  return [...textEnds, ...markStarts].reduce((most, end) => Math.max(most, end), Math.max(room, 1));
}

/** Gives a blank second cell to each character that is wide only by `ambiguousWidth`, so that the columns line up here. */
function inOrdinaryWidths(grid: Grid): Grid {
  if (!widensAmbiguous(grid.widths)) return grid;
  const widths = widthsOf({ ...optionsOf(grid.widths), ambiguousWidth: 1 });
  const padded = ({ chars, styles }: Row): Row => {
    const isSpare = (col: number): boolean => chars[col] === '' && toColumns(chars[col - 1] ?? '', widths).length === 1;
    return makeRow(
      chars.map((char, col) => (isSpare(col) ? ' ' : char)),
      styles,
    );
  };
  return { ...grid, widths, rows: grid.rows.map(padded) };
}

function drawScreen(grid: Grid, options: PictureOptions): string[] {
  const markedRows = new Set(options.marks?.map((mark) => mark.row));
  const lastShown = grid.rows.findLastIndex((row, index) => !isBlankRow(row) || markedRows.has(index));
  const last = Math.max(lastShown, 0);
  const end = grid.rows.length - last > 3 ? last + 1 : grid.rows.length;
  const gutter = gutterFor(end);
  const cols = colsToDraw(grid, options.marks ?? [], (options.mostCols ?? Infinity) - `${gutter} ││`.length);
  const isCut = cols < grid.cols;
  const cut = (row: Row): Row => (isCut ? makeRow(row.chars.slice(0, cols), row.styles.slice(0, cols)) : row);
  const draw: RowDrawer = (row) => ({ text: `│${drawCells(cut(row), options)}${isCut ? '┆' : '│'}`, firstCol: 0 });
  const edge = '─'.repeat(cols);
  return [
    `${gutter} ┌${edge}┐`,
    ...drawRows(grid.rows.slice(0, end), draw, cols, options),
    ...(end < grid.rows.length ? [`${gutter} ┆ ${count(grid.rows.length - end, 'blank row')}`] : []),
    `${gutter} └${edge}┘`,
    ...(isCut ? [`${gutter} ${count(grid.cols - cols, 'blank column')} on the right not shown`] : []),
  ];
}

/** A line with a blank before it, or with `…` on each side where it is cut. */
function drawLine(line: Row, firstMarkedCol: number, options: PictureOptions): ReturnType<RowDrawer> {
  const mostCells = options.isWhole ? Infinity : MOST_LINE_CELLS;
  const start = firstMarkedCol < mostCells * 0.75 ? 0 : firstMarkedCol - mostCells / 4;
  const end = start + mostCells;
  const cells = drawCells(makeRow(line.chars.slice(start, end), line.styles.slice(start, end)), options);
  const text = `│${start > 0 ? '…' : ' '}${cells}${end < line.chars.length ? '…' : ''}`;
  return { text: trimBlanks(text), firstCol: start - 1 };
}

function drawTranscript(transcript: TranscriptContent, options: PictureOptions): string[] {
  const { rows } = layOut(transcript);
  const draw: RowDrawer = (line, firstMarkedCol) => drawLine(line, firstMarkedCol, options);
  const header = `${gutterFor(rows.length)} transcript ${endingWords(transcript.ending)}`;
  return [rows.length === 0 ? `${header} (no lines)` : header, ...drawRows(rows, draw, MOST_LINE_CELLS + 1, options)];
}

/**
 * Draws a screen or a transcript for a message, with row numbers. A screen gets a frame, and trailing blank rows are
 * collapsed.
 */
export function drawPicture(content: Content, options: PictureOptions = {}): string {
  const lines =
    content.kind === 'screen' ? drawScreen(inOrdinaryWidths(content), options) : drawTranscript(content, options);
  // Runners paint a whole message red, which would hide the screen's own colours.
  return lines.map((line) => (options.color ? `\x1b[0m${line}` : line)).join('\n');
}
