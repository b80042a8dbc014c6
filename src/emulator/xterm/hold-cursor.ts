// xterm rewraps the cursor's line, but leaves the cursor in its column. Other terminals keep it on its character.
import type { XtermBuffer } from './internals.js';

/** How many cells of a row belong to its line. A wide character that did not fit leaves an empty cell. */
function cellsInRow({ lines }: XtermBuffer, row: number, cols: number): number {
  const endsEmpty = lines.get(row).getString(cols - 1) === '' && lines.get(row).getWidth(cols - 1) === 1;
  return cols - Number(endsEmpty && lines.get(row + 1).getWidth(0) === 2);
}

/** Records the cursor's offset in its line. Returns a function that restores it after a resize. */
export function holdCursor(buffer: XtermBuffer, oldCols: number): (cols: number, rows: number) => void {
  const { lines } = buffer;
  let top = buffer.ybase + buffer.y;
  let offset = buffer.x;
  for (; top > 0 && lines.get(top).isWrapped; top--) offset += cellsInRow(buffer, top - 1, oldCols);
  const firstRow = lines.get(top);
  return (cols, rows) => {
    let row = lines.length - 1;
    while (row >= 0 && lines.get(row) !== firstRow) row--;
    if (row < 0) return;
    const goesOn = (): boolean => row + 1 < lines.length && lines.get(row + 1).isWrapped;
    let col = offset;
    for (; goesOn() && col >= cellsInRow(buffer, row, cols); row++) col -= cellsInRow(buffer, row, cols);
    buffer.y = Math.min(Math.max(row - buffer.ybase, 0), rows - 1);
    // Just past the last column, the cursor waits to wrap.
    buffer.x = col > cols ? cols - 1 : col;
  };
}
