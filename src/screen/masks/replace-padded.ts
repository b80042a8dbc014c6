// A `replace` mask on a screen. The row's next gap takes up the difference in length, so borders keep their column.
import { getOrCreate } from '../../support/collections.js';
import { itemAt } from '../../support/required.js';
import {
  charAt,
  type Cursor,
  type Grid,
  lineRanges,
  makeSeparatedRow,
  type Row,
  type Span,
  styleAt,
} from '../cells/grid.js';
import { revealed } from '../cells/look.js';
import { PLAIN, type Style } from '../cells/style.js';
import { toColumns } from '../cells/width.js';
import type { TextNeedle } from '../search/marker.js';
import { search } from '../search/search.js';

interface MovedCell {
  readonly char: string;
  readonly style: Style;
  /** The column that it came from; absent for a new cell. */
  readonly from?: number;
  readonly isStandIn?: true;
}

type ReplacedSpan = Span & { readonly standIn: readonly string[] };

const standInCell = (char: string): MovedCell => ({ char, style: PLAIN, isStandIn: true });

/** With no room left, the stand-in gives way: the program's own text is never pushed off the row. */
function cutStandIns(cells: MovedCell[], excess: number): void {
  let excessLeft = excess;
  for (let at = cells.length - 1; at >= 0; at--) {
    const leavesHalfCharacter = cells[at + 1]?.char === '';
    if (excessLeft <= 0 && !leavesHalfCharacter) return;
    const { char, isStandIn } = itemAt(cells, at);
    if (!isStandIn) continue;
    if (char === '') cells[at - 1] = standInCell(' ');
    if (excessLeft <= 0) return;
    cells.splice(at, 1);
    excessLeft--;
  }
}

/** Which gap after a match takes up the difference. */
export type GapChoice = 'next' | 'widest';

/** The widest gap from a column up to the next border. */
function widestGapFrom(row: Row, col: number): number {
  const [field = ''] = row.chars
    .slice(col)
    .join('')
    .split(/[│┃║|]/);
  return Math.max(0, ...Array.from(field.matchAll(/ +/g), ([blanks]) => blanks.length));
}

function replaceInRow(row: Row, spans: readonly ReplacedSpan[], choice: GapChoice): MovedCell[] {
  const cells: MovedCell[] = [];
  /** How many cells longer the row has become so far. */
  let excess = 0;
  let nextSpan = 0;
  let col = 0;
  while (col < row.chars.length) {
    const span = spans[nextSpan];
    if (span && span.col <= col) {
      cells.push(...span.standIn.map(standInCell));
      excess += span.standIn.length - (span.col + span.width - col);
      col = span.col + span.width;
      nextSpan++;
      continue;
    }
    let gap = 0;
    while (row.chars[col + gap] === ' ' && col + gap !== span?.col) gap++;
    const reachesEdge = col + gap === row.chars.length;
    const isPadding = reachesEdge || (gap >= 2 && (choice === 'next' || gap >= widestGapFrom(row, col)));
    if (!isPadding) {
      cells.push({ char: charAt(row, col), style: styleAt(row, col), from: col });
      col++;
      continue;
    }
    const newGap = Math.max(gap - excess, reachesEdge ? 0 : 1);
    for (let offset = 0; offset < newGap; offset++) {
      const style = styleAt(row, col + Math.min(offset, gap - 1));
      cells.push(offset < gap ? { char: ' ', style, from: col + offset } : { char: ' ', style });
    }
    excess -= gap - newGap;
    col += gap;
  }
  cutStandIns(cells, excess);
  while (cells.length < row.chars.length) cells.push({ char: ' ', style: PLAIN });
  return cells;
}

/** What to replace in each row. A match stays within a line, and where that wraps, its first row gets the stand-in. */
function spansByRow(rows: readonly Row[], needle: TextNeedle, standIn: readonly string[]): Map<number, ReplacedSpan[]> {
  const found = new Map<number, ReplacedSpan[]>();
  for (const { top, end } of lineRanges(rows)) {
    for (const { spans } of search(rows.slice(top, end), { text: needle })) {
      for (const [index, span] of spans.entries()) {
        getOrCreate(found, top + span.row, () => []).push({ ...span, standIn: index === 0 ? standIn : [] });
      }
    }
  }
  return found;
}

export function replaceInPadding(grid: Grid, needle: TextNeedle, standIn: string, choice: GapChoice): Grid {
  let cursor: Cursor | undefined = grid.cursor;
  const found = spansByRow(revealed(grid.rows), needle, toColumns(standIn, grid.widths));
  const rows = grid.rows.map((row, index) => {
    const spans = found.get(index);
    if (!spans) return row;
    const cells = replaceInRow(row, spans, choice);
    if (cursor?.row === index) {
      const { col } = cursor;
      const newCol = cells.findIndex((cell) => cell.from !== undefined && cell.from >= col);
      cursor = { ...cursor, col: newCol < 0 ? grid.cols - 1 : newCol };
    }
    const chars = cells.map((cell) => cell.char);
    const styles = cells.map((cell) => cell.style);
    return makeSeparatedRow(chars, styles, row.wrapped, grid.widths);
  });
  return { ...grid, rows, cursor };
}
