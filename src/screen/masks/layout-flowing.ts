// The layouts in which a replacement shifts the text after it. All replacements are applied together, so that no layout
// depends on the length of another mask's value.
import { itemAt } from '../../support/collections.js';
import { type Cursor, type Grid, padGrid, type Row, styleAt } from '../cells/grid.js';
import { joinRows, lengthInLine, withoutBlankEnd } from '../cells/lines.js';
import { blankLook, type Style } from '../cells/style.js';
import type { WidthModel } from '../cells/width.js';
import { fixGaps, isBar } from './layout-fixed-gaps.js';
import {
  cutsInLines,
  type EditedCell,
  type LineEdit,
  type LinePosition,
  rowOfCells,
  splice,
  type TextReplacement,
} from './splice.js';

type Position = Pick<Cursor, 'row' | 'col'>;

function editsOf(lines: readonly Row[], replacements: readonly TextReplacement[], widths: WidthModel): LineEdit[] {
  return fixGaps(lines, splice(lines, cutsInLines(lines, replacements), widths));
}

export function flowInLines(
  lines: readonly Row[],
  replacements: readonly TextReplacement[],
  widths: WidthModel,
): readonly Row[] {
  const parts: (readonly Row[])[] = [];
  let next = 0;
  for (const { firstLine, lastLine, cells } of editsOf(lines, replacements, widths)) {
    parts.push(lines.slice(next, firstLine), [rowOfCells(cells, false, widths)]);
    next = lastLine + 1;
  }
  return [...parts, lines.slice(next)].flat();
}

/** Groups rows into lines. In a full-screen program, a padded row that wraps into the next is still its own line. */
function rowsByLine({ rows, isAlternate }: Grid): Row[][] {
  const lines: Row[][] = [];
  for (const [index, row] of rows.entries()) {
    const above = rows[index - 1]?.chars ?? [];
    const isPadded = isBar(above.at(-1)) || (above.at(-1) === ' ' && above.at(-2) === ' ');
    const line = row.wrapped && !(isAlternate && isPadded) ? lines.at(-1) : undefined;
    if (line) line.push(row);
    else lines.push([row]);
  }
  return lines;
}

/** How many cells a line has up to its last character. */
const textLength = (cells: readonly { char: string }[]): number => cells.findLastIndex(({ char }) => char !== ' ') + 1;

/** The cursor's offset in its line. In the last column of a full row, a wrap is pending, so it is one cell further. */
function cursorOffset(rows: readonly Row[], { row, col }: Position): number {
  const rowsAbove = rows.slice(0, row);
  const start = rowsAbove.reduce((sum, each, index) => sum + lengthInLine(each, rows[index + 1]), 0);
  const { chars, writtenCols } = itemAt(rows, row);
  const isFull = writtenCols === chars.length || chars.at(-1) !== ' ';
  const isWrapPending = row === rows.length - 1 && col === chars.length - 1 && isFull;
  return start + col + Number(isWrapPending);
}

/** Maps a position in the old lines to the new line. A position past the text keeps its distance from the end. */
function followCell(cells: readonly EditedCell[], old: Row, { line, col }: LinePosition): number {
  const oldLength = old.chars.findLastIndex((char) => char !== ' ') + 1;
  const index = cells.findIndex(({ from }) => from && (from.line > line || (from.line === line && from.col >= col)));
  const isPastText = index < 0 || index >= textLength(cells);
  return isPastText ? textLength(cells) + Math.max(col - oldLength, 0) : index;
}

interface Wrapped {
  readonly rows: readonly Row[];
  readonly cursor: Position | undefined;
}

/** Lays a line out in rows. `fill` is the style of the blanks after it. */
function wrap(
  cells: readonly EditedCell[],
  fill: Style,
  cursorAt: number | undefined,
  { cols, widths }: Grid,
): Wrapped {
  const blank: EditedCell = { char: ' ', style: fill };
  const length = Math.max(textLength(cells), cursorAt ?? 0);
  const rows: Row[] = [];
  let cursor: Position | undefined;
  let start = 0;
  do {
    const splitsCharacter = cols > 1 && cells[start + cols]?.char === '';
    const end = start + cols - Number(splitsCharacter);
    const inRow = cells.slice(start, Math.min(end, length));
    if (cursorAt !== undefined && cursorAt >= start) {
      cursor = { row: rows.length, col: Math.min(cursorAt - start, cols - 1) };
    }
    rows.push(rowOfCells([...inRow, ...Array<EditedCell>(cols - inRow.length).fill(blank)], start > 0, widths));
    start = end;
  } while (start < length);
  return { rows, cursor };
}

/** Adds or removes blank rows at the bottom. If the text no longer fits, the screen grows so that nothing is hidden. */
function withHeight(grid: Grid, height: number): Grid {
  const needed = Math.max(withoutBlankEnd(grid.rows).length, (grid.cursor?.row ?? 0) + 1);
  return padGrid(grid, grid.cols, Math.max(height, needed));
}

export function flowOnScreen(grid: Grid, replacements: readonly TextReplacement[]): Grid {
  const groups = rowsByLine(grid);
  const lines = groups.map((rows) => joinRows(rows, grid.widths));
  const edits = new Map(editsOf(lines, replacements, grid.widths).map((edit) => [edit.firstLine, edit]));
  if (edits.size === 0) return grid;
  const oldCursor = findCursor(groups, grid.cursor);
  const rows: Row[] = [];
  let { cursor } = grid;
  for (let line = 0; line < groups.length; line++) {
    const edit = edits.get(line);
    const lastLine = edit?.lastLine ?? line;
    const own = oldCursor && oldCursor.line >= line && oldCursor.line <= lastLine ? oldCursor : undefined;
    let wrapped: Wrapped = { rows: itemAt(groups, line), cursor: own?.inRows };
    if (edit) {
      const fill = blankLook(styleAt(itemAt(itemAt(groups, lastLine), -1), grid.cols - 1));
      wrapped = wrap(edit.cells, fill, own && followCell(edit.cells, itemAt(lines, own.line), own), grid);
    }
    if (cursor && wrapped.cursor) {
      cursor = { ...cursor, row: rows.length + wrapped.cursor.row, col: wrapped.cursor.col };
    }
    rows.push(...wrapped.rows);
    line = lastLine;
  }
  return withHeight({ ...grid, rows, cursor }, grid.rows.length);
}

/** The cursor's position in its line, both as an offset and as a row and column within the line's rows. */
function findCursor(
  groups: readonly (readonly Row[])[],
  cursor: Cursor | undefined,
): (LinePosition & { inRows: Position }) | undefined {
  if (!cursor) return undefined;
  let { row } = cursor;
  for (const [line, rows] of groups.entries()) {
    const inRows = { row, col: cursor.col };
    if (row < rows.length) return { line, col: cursorOffset(rows, inRows), inRows };
    row -= rows.length;
  }
  return undefined;
}
