import { type Grid, padGrid } from './grid.js';
import { isEmptyRow } from './look.js';

/** A screen with blank rows added or taken away at its end. It keeps more than `height` if they are in use. */
export function withHeight(grid: Grid, height: number): Grid {
  const lastRowInUse = Math.max(
    grid.rows.findLastIndex((row) => !isEmptyRow(row)),
    grid.cursor?.visible ? grid.cursor.row : 0,
  );
  return padGrid(grid, grid.cols, Math.max(height, lastRowInUse + 1));
}
