// The layouts `next gap` and `widest gap`. One gap in the row absorbs the change in length, so borders do not move.
import { itemAt } from '../../support/collections.js';
import { type Grid, lineRanges, type Row } from '../cells/grid.js';
import { revealed } from '../cells/look.js';
import { PLAIN } from '../cells/style.js';
import { search } from '../search/search.js';
import {
  type Cut,
  type EditedCell,
  fitTo,
  isBlank,
  type Layout,
  rowOfCells,
  splice,
  type TextReplacement,
} from './splice.js';

/** A match never spans lines. If it spans soft-wrapped rows, the replacement text goes in the first. */
function cutsInRows(rows: readonly Row[], replacement: TextReplacement): Cut[] {
  return [...lineRanges(rows)].flatMap(({ top, end }) =>
    search(rows.slice(top, end), { text: replacement.needle }).flatMap(({ spans }) =>
      spans.map(({ row, col, width }, index) => ({
        from: { line: top + row, col },
        to: { line: top + row, col: col + width },
        standIn: index === 0 ? replacement.standIn : '',
        replacement,
      })),
    ),
  );
}

/** The widest gap from a column up to the next border. */
function widestGapFrom(row: Row, col: number): number {
  const [field = ''] = row.chars
    .slice(col)
    .join('')
    .split(/[│┃║|]/);
  return Math.max(0, ...Array.from(field.matchAll(/ +/g), ([blanks]) => blanks.length));
}

/** The run of blanks from `start` that were also adjacent in the old row. */
function gapAt(cells: readonly EditedCell[], start: number, col: number): EditedCell[] {
  const isInGap = (cell: EditedCell | undefined, at: number): boolean =>
    cell !== undefined && isBlank(cell) && cell.from?.col === col + at - start;
  let end = start;
  while (isInGap(cells[end], end)) end++;
  return cells.slice(start, end);
}

function layOutRow(cells: readonly EditedCell[], row: Row, layout: Layout): EditedCell[] {
  const laidOut: EditedCell[] = [];
  for (let at = 0; at < cells.length;) {
    const col = itemAt(cells, at).from?.col ?? 0;
    const gap = gapAt(cells, at, col);
    const reachesEdge = col + gap.length === row.chars.length;
    const isChosen = gap.length >= 2 && (layout === 'next gap' || gap.length >= widestGapFrom(row, col));
    if (gap.length === 0 || !(reachesEdge || isChosen)) {
      laidOut.push(itemAt(cells, at++));
      continue;
    }
    const length = Math.max(col + gap.length - laidOut.length, reachesEdge ? 0 : 1);
    const added: EditedCell = { char: ' ', style: itemAt(gap, -1).style };
    for (let offset = 0; offset < length; offset++) laidOut.push(gap[offset] ?? added);
    at += gap.length;
  }
  return fitTo(row.chars.length, laidOut, { char: ' ', style: PLAIN });
}

export function replaceInPadding(grid: Grid, replacement: TextReplacement): Grid {
  const rows = [...grid.rows];
  let { cursor } = grid;
  for (const edit of splice(grid.rows, cutsInRows(revealed(grid.rows), replacement), grid.widths)) {
    const row = itemAt(grid.rows, edit.firstLine);
    const cells = layOutRow(edit.cells, row, replacement.layout);
    rows[edit.firstLine] = rowOfCells(cells, row.wrapped, grid.widths);
    if (cursor?.row !== edit.firstLine) continue;
    const { col } = cursor;
    const newCol = cells.findIndex(({ from, standsInFor }) => from && !standsInFor && from.col >= col);
    cursor = { ...cursor, col: newCol < 0 ? grid.cols - 1 : newCol };
  }
  return { ...grid, rows, cursor };
}
