import type { VirtualTerminal } from '../virtual-terminal.js';
import type { Canvas } from './canvas.js';
import type { LivePicture } from './live-picture.js';

/** What a terminal may do with a file that a program names. A terminal that mirrors another must not delete it. */
export type FileAccess = 'none' | 'read' | 'read and delete';

/** What each protocol works with. */
export interface Surface {
  readonly terminal: VirtualTerminal;
  readonly canvas: Canvas;
  readonly fileAccess: FileAccess;
  /** Replies if the terminal advertises the protocol. Otherwise records `query` as unanswered. */
  readonly reply: (answer: string, query?: string) => void;
}

export interface Protocol {
  /** Handles the payload of one complete sequence. Throws only if an image exceeds a limit. */
  receive(payload: Buffer, params: readonly number[]): void;
}

/**
 * Moves the cursor from the left of a picture's last row to its right. At the edge, a wrap is pending, as after text.
 */
export function moveRightOf({ cursor, cols, imageCells }: VirtualTerminal, { layout }: LivePicture): void {
  imageCells.moveCursor(cursor.row, Math.min(cursor.col + layout.cols, cols));
}
