import { itemAt } from '../../support/required.js';
import { isEmptyRow } from '../diff/align.js';
import {
  type Grid,
  makeSeparatedRow,
  type PipedStream,
  plainRow,
  plainStyles,
  type Row,
  styleAt,
  widestOf,
} from './grid.js';
import { blankLook, PLAIN, type Style } from './style.js';
import type { Widths } from './width.js';

// A transcript as a grid. Its rows are lines with no padding, and a heading row opens the section of each piped stream.

export const isTranscript = (grid: Grid): boolean => grid.ending !== undefined;

export function transcriptGrid(lines: readonly Row[], ending: string, widths: Widths): Grid {
  return { cols: widestOf(lines), rows: lines, widths, ending };
}

/** The row that opens the section of a stream. It has text, so that a picture shows it like any other. */
export function headingOf(stream: PipedStream): Row {
  return { ...plainRow(`── ${stream} ──`, 'grapheme'), opens: stream };
}

/** A transcript whose sections have each been changed on their own, so that nothing reaches across a heading. */
export function mapSections(grid: Grid, change: (lines: readonly Row[]) => readonly Row[]): Grid {
  const parts: (readonly Row[])[] = [];
  let start = 0;
  for (const [index, row] of grid.rows.entries()) {
    if (!row.opens) continue;
    parts.push(change(grid.rows.slice(start, index)), [row]);
    start = index + 1;
  }
  parts.push(change(grid.rows.slice(start)));
  const rows = parts.reduce((all, part) => all.concat(part));
  return { ...grid, cols: widestOf(rows), rows };
}

/** Only what the program printed. */
export function withoutHeadings(grid: Grid): Grid {
  return isTranscript(grid) ? { ...grid, rows: grid.rows.filter((row) => !row.opens) } : grid;
}

/** How many cells of a row belong to its line. A wide character that did not fit leaves a blank that is no text. */
export function lengthInLine(row: Row, next: Row | undefined): number {
  if (row.writtenCols !== undefined) return row.writtenCols;
  const endsInSpareCell = next?.chars[1] === '' && row.chars.at(-1) === ' ';
  return row.chars.length - Number(endsInSpareCell);
}

function firstStyles({ styles }: Row, length: number): readonly Style[] {
  const own = styles.slice(0, length);
  return own.every((style) => style === PLAIN) ? plainStyles(own.length) : own;
}

/** The rows over which a soft wrap has spread one line, as that line. */
export function joinRows(rows: readonly Row[], widths: Widths): Row {
  const first = itemAt(rows, 0);
  if (rows.length === 1) {
    const length = lengthInLine(first, undefined);
    return {
      chars: first.chars.slice(0, length),
      styles: firstStyles(first, length),
      text: first.text,
      wrapped: false,
    };
  }
  const chars = rows.flatMap((row, index) => row.chars.slice(0, lengthInLine(row, rows[index + 1])));
  const styles = rows.flatMap((row, index) => row.styles.slice(0, lengthInLine(row, rows[index + 1])));
  return makeSeparatedRow(chars, styles, false, widths);
}

export function withoutBlankEnd(lines: readonly Row[]): readonly Row[] {
  return lines.slice(0, lines.findLastIndex((line) => !isEmptyRow(line)) + 1);
}

function trimLine(line: Row): Row {
  const isSeen = (col: number): boolean => line.chars[col] !== ' ' || blankLook(styleAt(line, col)).words !== '';
  let length = line.chars.length;
  while (length > 0 && !isSeen(length - 1)) length--;
  if (length === line.chars.length) return line;
  return { ...line, chars: line.chars.slice(0, length), styles: line.styles.slice(0, length) };
}

/** A transcript without the blanks that cannot be seen, at the end of each line and of each section. */
export function trimTranscript(grid: Grid): Grid {
  return mapSections(grid, (lines) => withoutBlankEnd(lines).map(trimLine));
}
