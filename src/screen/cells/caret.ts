// Detects a caret that a program blinks by itself: the cursor, or one cell that it paints in the cursor's place.
import { itemAt } from '../../support/collections.js';
import { type Content, exitIn, layOut } from './content.js';
import { charAt, type Grid, type Row, styleAt } from './grid.js';
import { cursorWords, sameCell, sameRow } from './look.js';
import { blankLook } from './style.js';

const CARET_CHARACTER = /^[ _|│┃\u2581-\u2590]$/;

function isCaretCell(a: Row, b: Row, col: number): boolean {
  const chars = [charAt(a, col), charAt(b, col)];
  return chars[0] === chars[1] || (chars.includes(' ') && chars.every((char) => CARET_CHARACTER.test(char)));
}

function rowsDifferInCaret(a: Row, b: Row): boolean {
  const cols = Array.from({ length: Math.max(a.chars.length, b.chars.length) }, (_, col) => col);
  const changed = cols.filter((col) => charAt(a, col) !== '' && !sameCell(a, b, col));
  return changed.length === 1 && isCaretCell(a, b, itemAt(changed, 0));
}

/** Whether the only difference between two grids is a caret blinking on or off. */
export function differInCaret(first: Content, second: Content): boolean {
  const a = layOut(first);
  const b = layOut(second);
  if (a.rows.length !== b.rows.length || exitIn(first) !== exitIn(second)) return false;
  const hasCursorChanged = cursorWords(a.cursor) !== cursorWords(b.cursor);
  if (hasCursorChanged && a.cursor?.visible === b.cursor?.visible) return false;
  const [index, another] = a.rows.flatMap((row, at) => (sameRow(row, itemAt(b.rows, at)) ? [] : [at]));
  if (index === undefined) return hasCursorChanged;
  return another === undefined && rowsDifferInCaret(itemAt(a.rows, index), itemAt(b.rows, index));
}

function marksIn(row: Row): number {
  const paperAt = (col: number): string => blankLook(styleAt(row, col)).words;
  const marksAt = (col: number): number => Number(row.chars[col] !== ' ') + Number(paperAt(col) !== paperAt(col - 1));
  return row.chars.reduce((sum, _, col) => sum + marksAt(col), 0);
}

/** Counts visible marks: characters, edges of backgrounds and lines, and the cursor. A caret raises the count. */
export function countMarks(content: Content): number {
  const { rows, cursor } = layOut(content);
  return rows.reduce((sum, row) => sum + marksIn(row), Number(cursor?.visible === true));
}

const cellKey = (row: Row, col: number): string => {
  const char = charAt(row, col);
  return `${CARET_CHARACTER.test(char) ? char.trim() : ''} ${blankLook(styleAt(row, col)).words}`;
};

const cellKeysOf = ({ rows }: Grid): string[] => rows.flatMap((row) => row.chars.map((_, col) => cellKey(row, col)));

/** Whether `grid` is known to show the caret. `first` and `second` are the two phases of an earlier blink. */
export function showsCaret(grid: Grid, [first, second]: readonly [Grid, Grid]): boolean {
  if (first.cursor?.visible !== second.cursor?.visible) return grid.cursor?.visible === true;
  const isFirstOn = countMarks(first) > countMarks(second);
  const otherCells = new Set(cellKeysOf(isFirstOn ? second : first));
  const caret = cellKeysOf(isFirstOn ? first : second).find((key) => !otherCells.has(key));
  return caret !== undefined && cellKeysOf(grid).includes(caret);
}
