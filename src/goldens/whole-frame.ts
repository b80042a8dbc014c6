// For the option `exact`: the blank rows that end a component's frame count, although a screen does not show them.
import { isOpenEnded } from '../screen/cells/content.js';
import { type Grid, padGrid, plainRow } from '../screen/cells/grid.js';
import { withoutBlankEnd } from '../screen/cells/lines.js';
import type { View } from '../session/pace/goals.js';

/** Marks the end of a frame, so that its height still shows when two grids are padded to the same size. */
export const END_OF_FRAME = '␄ end';

/** Ink leaves the cursor hidden below its frame, which gives the height. If it is elsewhere, `usualHeight` is used. */
export function withWholeFrame(view: View, usualHeight: number = 0): View {
  return (screen) => {
    const grid = view(screen);
    if (!isOpenEnded(grid)) return grid;
    const { cursor } = screen;
    const filled = withoutBlankEnd(grid.rows).length;
    const isBelowFrame = cursor?.col === 0 && cursor.row >= filled && (!cursor.visible || filled === 0);
    const height = Math.max(isBelowFrame ? cursor.row : usualHeight, filled, 1);
    const rows = padGrid(grid, grid.cols, height).rows.slice(0, height);
    return { ...grid, rows, isOpenEnded: false };
  };
}

export function withEndOfFrame(grid: Grid): Grid {
  const rows = [...grid.rows, plainRow(END_OF_FRAME, grid.widths)];
  return padGrid({ ...grid, rows }, Math.max(grid.cols, END_OF_FRAME.length), rows.length);
}
