// Pairs the rows of two grids with the fewest edits, so that a shifted row is one insertion and not a change to every
// row below.
import { getOrCreate } from '../../support/collections.js';
import { itemAt } from '../../support/required.js';
import { type Row, runsOf } from '../cells/grid.js';
import { isBlankRow, lookOf, sameRow } from '../cells/look.js';

/** A row of each grid, or a row of one alone. */
export interface RowPair {
  readonly oldRow?: number;
  readonly row?: number;
}

const MOST_ALIGNED_ROWS = 2000;
// Two edited rows are cheaper than an insertion and a removal, unless one of those is a blank row.
const EDIT_COST = 2;
// To fill a blank row or to empty one costs what a lone row does, or it would stand in for one that came or went.
const FILL_COST = 3;
const LONE_ROW_COST = 3;
const LONE_BLANK_ROW_COST = 1;

export const isEmptyRow = (row: Row): boolean => isBlankRow(row) && row.chars.every((char) => char === ' ');

interface Side {
  /** Rows that look the same have the same id. */
  readonly ids: readonly number[];
  readonly isEmpty: readonly boolean[];
}

function sideOf(rows: readonly Row[], ids: Map<string, number>): Side {
  const keyOf = (row: Row): string =>
    runsOf(lookOf(row))
      .map((run) => `${run.style.words}\n${run.text}`)
      .join('\n');
  return { ids: rows.map((row) => getOrCreate(ids, keyOf(row), () => ids.size)), isEmpty: rows.map(isEmptyRow) };
}

/** The cost of aligning all rows from `oldRow` and `row` on, for each way to take the next step. */
class CostTable {
  readonly #before: Side;
  readonly #after: Side;
  readonly #size: number;
  readonly #costs: Uint16Array;

  constructor(before: Side, after: Side) {
    const size = before.ids.length;
    this.#before = before;
    this.#after = after;
    this.#size = size;
    this.#costs = new Uint16Array((size + 1) ** 2);
    for (let oldRow = size; oldRow >= 0; oldRow--) {
      for (let row = oldRow === size ? size - 1 : size; row >= 0; row--) {
        const cost = Math.min(this.byPairing(oldRow, row), this.byRemoving(oldRow, row), this.byInserting(oldRow, row));
        this.#costs[oldRow * (size + 1) + row] = cost;
      }
    }
  }

  least(oldRow: number, row: number): number {
    return this.#costs[oldRow * (this.#size + 1) + row] ?? Infinity;
  }

  byPairing(oldRow: number, row: number): number {
    if (oldRow === this.#size || row === this.#size) return Infinity;
    const isSame = this.#before.ids[oldRow] === this.#after.ids[row];
    const editCost = this.#before.isEmpty[oldRow] || this.#after.isEmpty[row] ? FILL_COST : EDIT_COST;
    return this.least(oldRow + 1, row + 1) + (isSame ? 0 : editCost);
  }

  byRemoving(oldRow: number, row: number): number {
    if (oldRow === this.#size) return Infinity;
    return this.least(oldRow + 1, row) + (this.#before.isEmpty[oldRow] ? LONE_BLANK_ROW_COST : LONE_ROW_COST);
  }

  byInserting(oldRow: number, row: number): number {
    if (row === this.#size) return Infinity;
    return this.least(oldRow, row + 1) + (this.#after.isEmpty[row] ? LONE_BLANK_ROW_COST : LONE_ROW_COST);
  }
}

/** Of the cheapest steps, a lone row is best if it brings two equal rows with text together. */
function nextPair(before: Side, after: Side, costs: CostTable, oldRow: number, row: number): RowPair {
  const least = costs.least(oldRow, row);
  const mayRemove = least === costs.byRemoving(oldRow, row);
  if (before.ids[oldRow] !== after.ids[row]) {
    const mayInsert = least === costs.byInserting(oldRow, row);
    const matchesNextNew = before.ids[oldRow] === after.ids[row + 1];
    const matchesNextOld = before.ids[oldRow + 1] === after.ids[row];
    if (mayInsert && matchesNextNew && !(after.isEmpty[row + 1] ?? after.isEmpty[row])) return { row };
    if (mayRemove && matchesNextOld && !(after.isEmpty[row] ?? before.isEmpty[oldRow])) return { oldRow };
  }
  if (least === costs.byPairing(oldRow, row)) return { oldRow, row };
  return mayRemove ? { oldRow } : { row };
}

/** Both lists have the same length. */
export function alignRows(oldRows: readonly Row[], rows: readonly Row[]): RowPair[] {
  const size = oldRows.length;
  const changedRows = oldRows.filter((old, index) => !sameRow(old, itemAt(rows, index)));
  if (changedRows.length < 2 || size > MOST_ALIGNED_ROWS) return rows.map((_, row) => ({ oldRow: row, row }));

  const ids = new Map<string, number>();
  const before = sideOf(oldRows, ids);
  const after = sideOf(rows, ids);
  const costs = new CostTable(before, after);
  const pairs: RowPair[] = [];
  let oldRow = 0;
  let row = 0;
  while (oldRow < size || row < size) {
    const pair = nextPair(before, after, costs, oldRow, row);
    pairs.push(pair);
    if (pair.oldRow !== undefined) oldRow++;
    if (pair.row !== undefined) row++;
  }
  return pairs;
}
