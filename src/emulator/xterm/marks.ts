// Marks cells in a bit that xterm does not use. A mark moves with its cell, until the cell is written or erased.
import type { XtermBuffer } from './internals.js';

const MARK = 1 << 31;

const backgroundIndex = (col: number): number => col * 3 + 2;

/** Marks the visible cells, and no others. */
export function markVisibleCells({ lines, ybase }: XtermBuffer): void {
  for (let row = 0; row < lines.length; row++) {
    const { _data: words, length } = lines.get(row);
    for (let col = 0; col < length; col++) {
      const unmarked = (words[backgroundIndex(col)] ?? 0) & ~MARK;
      words[backgroundIndex(col)] = row >= ybase ? unmarked | MARK : unmarked;
    }
  }
}

export function isMarked({ lines, ybase }: XtermBuffer, row: number, col: number): boolean {
  return ((lines.get(ybase + row)._data[backgroundIndex(col)] ?? 0) & MARK) !== 0;
}
