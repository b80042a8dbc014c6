import type { VirtualTerminal } from '../virtual-terminal.js';
import type { Canvas } from './canvas.js';
import type { LivePicture } from './live-picture.js';

/** What a terminal may do with a file that a program names. One that only copies another must not delete it. */
export type FileAccess = 'none' | 'read' | 'read and delete';

/** What each protocol works with. */
export interface Surface {
  readonly terminal: VirtualTerminal;
  readonly canvas: Canvas;
  readonly fileAccess: FileAccess;
  /** Answers the program, if the terminal claims the protocol. `query` names what is otherwise left unanswered. */
  readonly reply: (answer: string, query?: string) => void;
}

export interface Protocol {
  /** Acts on the payload of one whole sequence. It throws only for an image past a limit. */
  receive(payload: Buffer): void;
}

/** Moves the cursor from the left of a picture's last row to its right. At the edge, it waits to wrap, as after text. */
export function moveRightOf({ cursor, cols, imageCells }: VirtualTerminal, { layout }: LivePicture): void {
  imageCells.moveCursor(cursor.row, Math.min(cursor.col + layout.cols, cols));
}
