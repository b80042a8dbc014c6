// Converts rows to lines. A line has no padding, and may span several soft-wrapped rows.
import { itemAt } from '../../support/collections.js';
import { mapRows, type TranscriptContent } from './content.js';
import { makeSeparatedRow, plainStyles, type Row, styleAt } from './grid.js';
import { isEmptyRow } from './look.js';
import { blankLook, PLAIN, type Style } from './style.js';
import type { WidthModel } from './width.js';

/** How many cells of a row belong to its line. Excludes the blank left when a wide character wraps to the next row. */
export function lengthInLine(row: Row, next: Row | undefined): number {
  if (row.writtenCols !== undefined) return row.writtenCols;
  const endsInSpareCell = next?.chars[1] === '' && row.chars.at(-1) === ' ';
  return row.chars.length - Number(endsInSpareCell);
}

function firstStyles({ styles }: Row, length: number): readonly Style[] {
  const own = styles.slice(0, length);
  return own.every((style) => style === PLAIN) ? plainStyles(own.length) : own;
}

/** Joins soft-wrapped rows into one line. */
export function joinRows(rows: readonly Row[], widths: WidthModel): Row {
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

/** Removes a line's trailing blanks, unless their style makes them visible. */
export function trimLine(line: Row): Row {
  const isSeen = (col: number): boolean => line.chars[col] !== ' ' || blankLook(styleAt(line, col)).words !== '';
  let length = line.chars.length;
  while (length > 0 && !isSeen(length - 1)) length--;
  if (length === line.chars.length) return line;
  return { ...line, chars: line.chars.slice(0, length), styles: line.styles.slice(0, length) };
}

/** Removes invisible trailing blanks from each line, and trailing blank lines from each section. */
export function trimTranscript(transcript: TranscriptContent): TranscriptContent {
  return mapRows(transcript, (lines) => withoutBlankEnd(lines).map(trimLine));
}
