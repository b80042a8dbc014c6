// Measures a paint. The result depends only on the order of the bytes, not on timing or on how reads were split.
import { charAt, type Grid, padGrid, type Row } from '../screen/cells/grid.js';
import { sameCell } from '../screen/cells/look.js';
import { itemAt } from '../support/collections.js';
import type { VirtualTerminal } from './virtual-terminal.js';

/** What a program did to the screen in answer to an action. */
export interface Paint {
  /** How many bytes it wrote to the terminal. */
  readonly bytes: number;
  /** How many synchronized updates it began. */
  readonly updates: number;
  /** How many cells look different afterwards. */
  readonly changedCells: number;
  /** How many cells show the same text before and after, and were blank in between, outside a synchronized update. */
  readonly flickeredCells: number;
  /** Whether it erased the scrollback. */
  readonly clearedScrollback: boolean;
}

/** Running totals for all output fed to an engine. */
export interface OutputCounts {
  bytes: number;
  updates: number;
  /** Whether an update has been begun and not ended, however long ago. */
  isUpdateOpen: boolean;
}

interface WatchedRow {
  readonly before: Row;
  /** The columns that had text at the start, and have been blank at some point since. */
  readonly blankedCols: Set<number>;
  lastSeen: Row;
}

const hasTextAt = (row: Row, col: number): boolean => charAt(row, col) !== ' ';

function countChangedCells(before: Grid, after: Grid): number {
  const cols = Math.max(before.cols, after.cols);
  const height = Math.max(before.rows.length, after.rows.length);
  const newRows = padGrid(after, cols, height).rows;
  const changed = padGrid(before, cols, height).rows.flatMap((row, index) =>
    row.chars.filter((_, col) => !sameCell(row, itemAt(newRows, index), col)),
  );
  return changed.length;
}

export class PaintMeter {
  readonly #terminal: VirtualTerminal;
  readonly #counts: Readonly<OutputCounts>;
  readonly #start: OutputCounts & { readonly grid: Grid; readonly scrollbackClears: number };
  readonly #rows: readonly WatchedRow[];
  readonly stop: () => void;

  constructor(terminal: VirtualTerminal, counts: Readonly<OutputCounts>, grid: Grid) {
    this.#terminal = terminal;
    this.#counts = counts;
    this.#start = { ...counts, grid, scrollbackClears: terminal.scrollbackClears };
    this.#rows = grid.rows.map((row) => ({ before: row, blankedCols: new Set(), lastSeen: row }));
    this.stop = terminal.watchChanges(() => this.#noteBlanks());
  }

  /** The paint that has led to `grid`. */
  read(grid: Grid): Paint {
    const flickered = this.#rows.flatMap(({ before, blankedCols }, index) =>
      [...blankedCols].filter((col) => grid.rows[index]?.chars[col] === before.chars[col]),
    );
    return {
      bytes: this.#counts.bytes - this.#start.bytes,
      updates: this.#counts.updates - this.#start.updates,
      changedCells: countChangedCells(this.#start.grid, grid),
      flickeredCells: flickered.length,
      clearedScrollback: this.#terminal.scrollbackClears > this.#start.scrollbackClears,
    };
  }

  #noteBlanks(): void {
    if (this.#counts.isUpdateOpen) return;
    for (const [index, row] of this.#terminal.viewport().entries()) {
      const watched = this.#rows[index];
      if (!watched || watched.lastSeen === row) continue;
      watched.lastSeen = row;
      for (const col of row.chars.keys()) {
        if (hasTextAt(watched.before, col) && !hasTextAt(row, col)) watched.blankedCols.add(col);
      }
    }
  }
}
