import { joinLines, type Row } from '../screen/cells/grid.js';
import { unwrappedLines } from '../screen/search/search.js';

/** What a program has printed, with the rows that have scrolled off. Every reader of past output goes through this. */
export class PastOutput {
  readonly rows: readonly Row[];
  /** How many rows a full scrollback dropped before the first of `rows`. */
  readonly droppedRows: number;

  constructor(rows: readonly Row[], droppedRows: number) {
    this.rows = rows;
    this.droppedRows = droppedRows;
  }

  /** The text from a row on, with soft wraps undone and without blank last lines. */
  text(firstRow: number = 0): string {
    return joinLines(unwrappedLines(this.rows.slice(firstRow)));
  }
}
