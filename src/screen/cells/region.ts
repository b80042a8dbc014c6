import { TtysnapError } from '../../support/errors.js';
import { assertInteger, between, checkOptions, invalid, type Rules } from '../../support/validate.js';
import { type Grid, makeRow, padGrid, resolveCol, resolveRow, type Row } from './grid.js';
import { isEmptyRow } from './look.js';

/** A rectangle of cells. Omitted fields extend it to the edge; a negative `row` or `col` counts from the end. */
export interface Region {
  readonly row?: number;
  readonly col?: number;
  readonly rows?: number;
  readonly cols?: number;
}

export const REGION_RULES: Rules<Region> = {
  row: assertInteger,
  col: assertInteger,
  rows: between(1, Infinity),
  cols: between(1, Infinity),
};

/** Validates a region against a grid, and fills in the omitted fields. */
export function resolveRegion(grid: Grid, region: Region): Required<Region> {
  const given = checkOptions(region, REGION_RULES, 'region');
  const row = resolveRow(given.row ?? 0, grid.rows.length);
  const col = resolveCol(given.col ?? 0, grid.cols);
  const { rows = grid.rows.length - row, cols = grid.cols - col } = given;
  if (row + rows <= grid.rows.length && col + cols <= grid.cols) return { row, col, rows, cols };
  throw new TtysnapError(
    'OUT_OF_RANGE',
    `A region of ${cols}x${rows} at row ${row}, col ${col} does not fit a ${grid.cols}x${grid.rows.length} screen. Leave out rows or cols to reach the edge.`,
  );
}

/** Half a wide character becomes a blank. */
function cropRow(row: Row, col: number, cols: number): Row {
  const chars = row.chars.slice(col, col + cols);
  if (chars[0] === '') chars[0] = ' ';
  if (row.chars[col + cols] === '') chars[cols - 1] = ' ';
  return makeRow(chars, row.styles.slice(col, col + cols));
}

export function crop(grid: Grid, { row, col, rows, cols }: Required<Region>): Grid {
  const kept = grid.rows.slice(row, row + rows);
  const at = grid.cursor && { ...grid.cursor, row: grid.cursor.row - row, col: grid.cursor.col - col };
  const inside = at && at.row >= 0 && at.row < rows && at.col >= 0 && at.col < cols;
  return {
    kind: 'screen',
    cols,
    rows: cols === grid.cols ? kept : kept.map((each) => cropRow(each, col, cols)),
    // A hidden cursor's position is invisible, so it must not affect a region's golden.
    cursor: inside && (at.visible || (rows === grid.rows.length && cols === grid.cols)) ? at : undefined,
    widths: grid.widths,
    format: grid.format,
    colors: grid.colors,
  };
}

export function noRectangles(call: string, remedy: string = 'Mask text.'): TtysnapError {
  return invalid(`${call} takes no region and no rectangle for a transcript, which has lines and no cells. ${remedy}`);
}

/** Adds or removes blank rows at the bottom to reach `height`. Rows in use are never removed. */
export function withHeight(grid: Grid, height: number): Grid {
  const lastRowInUse = Math.max(
    grid.rows.findLastIndex((row) => !isEmptyRow(row)),
    grid.cursor?.visible ? grid.cursor.row : 0,
  );
  return padGrid(grid, grid.cols, Math.max(height, lastRowInUse + 1));
}
