import type { VirtualTerminal } from '../virtual-terminal.js';
import type { LivePicture } from './live-picture.js';

/** Moves the cursor from the left of a picture's last row to its right. At the edge, it waits to wrap, as after text. */
export function moveRightOf({ cursor, cols, imageCells }: VirtualTerminal, { layout }: LivePicture): void {
  imageCells.moveCursor(cursor.row, Math.min(cursor.col + layout.cols, cols));
}
