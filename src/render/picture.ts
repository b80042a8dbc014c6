import { visibleChars, type Grid, type Span } from '../grid/grid.js';
import { isBlankRow } from '../grid/look.js';
import { itemAt } from '../support/required.js';
import { count } from '../support/text.js';
import { rowToAnsi } from './ansi.js';
import type { Theme } from './theme.js';

export interface PictureOptions {
  readonly color?: boolean;
  /** Cells to point at from the line below. */
  readonly marks?: readonly Span[];
  /** Shows every row, however many. */
  readonly isWhole?: boolean;
  readonly theme?: Theme | undefined;
}

/** A tall screen is shown only around its first marks, or else at its end. */
const MOST_ROWS = 60;

/** A screen for a message: framed, with row numbers, and without its blank last rows. */
export function drawPicture(
  grid: Grid,
  { color = false, marks = [], isWhole = false, theme }: PictureOptions = {},
): string {
  const pointers = new Map<number, string[]>();
  for (const { row, col, width } of marks) {
    pointers.set(row, (pointers.get(row) ?? Array<string>(grid.cols).fill(' ')).fill('^', col, col + width));
  }
  const last = Math.max(
    grid.rows.findLastIndex((row, index) => !isBlankRow(row) || pointers.has(index)),
    0,
  );
  const end = grid.rows.length - last > 3 ? last + 1 : grid.rows.length;
  const around = new Set(
    [...pointers.keys()].slice(0, MOST_ROWS).flatMap((row) => [row - 2, row - 1, row, row + 1, row + 2]),
  );
  const isShown = (row: number): boolean => {
    if (end <= MOST_ROWS || isWhole) return true;
    return pointers.size > 0 ? around.has(row) : row >= end - MOST_ROWS;
  };
  const gutter = ' '.repeat(String(end - 1).length);
  const edge = '─'.repeat(grid.cols);
  const lines = [`${gutter} ┌${edge}┐`];
  for (let index = 0; index < end; index++) {
    const from = index;
    while (index < end && !isShown(index)) index++;
    if (index > from) lines.push(`${gutter} ┆ ${count(index - from, 'row')} not shown`);
    if (index === end) break;
    const row = itemAt(grid.rows, index);
    lines.push(
      `${String(index).padStart(gutter.length)} │${color ? rowToAnsi(row, theme) : visibleChars(row).join('')}│`,
    );
    const pointer = pointers.get(index)?.join('').trimEnd();
    if (pointer) lines.push(`${gutter}  ${color ? `\x1b[1;31m${pointer}\x1b[0m` : pointer}`);
  }
  if (end < grid.rows.length) lines.push(`${gutter} ┆ ${count(grid.rows.length - end, 'blank row')}`);
  lines.push(`${gutter} └${edge}┘`);
  // Runners paint a whole message red, which would hide the screen's own colours.
  return lines.map((line) => (color ? `\x1b[0m${line}` : line)).join('\n');
}
