import { CELL_HEIGHT } from '../../screen/render/shapes.js';
import { decodeSixel } from './decode.js';
import { layoutOf, LivePicture } from './live-picture.js';
import { moveRightOf, type Protocol, type Surface } from './protocol.js';

/** With this mode, an image goes to the top left, and neither scrolls nor moves the cursor. */
export const SIXEL_DISPLAY_MODE = 80;
/** With this mode, the cursor ends to the right of an image. */
export const CURSOR_RIGHT_MODE = 8452;

const NEXT_BAND = '-'.charCodeAt(0);
const BAND_HEIGHT = 6;

/** The last row that the data reaches, relative to the image's top. A trailing newline can put it below the image. */
function lastRowReached(payload: Buffer): number {
  let newLines = 0;
  for (let at = payload.indexOf(NEXT_BAND); at >= 0; at = payload.indexOf(NEXT_BAND, at + 1)) newLines++;
  return Math.floor((newLines * BAND_HEIGHT) / CELL_HEIGHT);
}

/** As on a VT340, the cursor ends on the row of the last band of pixels, in the column in which it began. */
export class SixelProtocol implements Protocol {
  readonly #surface: Surface;
  readonly #modes: ReadonlySet<number>;

  constructor(surface: Surface, modes: ReadonlySet<number>) {
    this.#surface = surface;
    this.#modes = modes;
  }

  receive(payload: Buffer): void {
    const { terminal, canvas } = this.#surface;
    const pixels = canvas.load(payload, () => decodeSixel(payload));
    // A sequence without pixels only sets colours.
    if (pixels.size.width * pixels.size.height === 0) return;
    const picture = new LivePicture('sixel', pixels, layoutOf(pixels.size));
    const { cursor, imageCells } = terminal;
    if (this.#modes.has(SIXEL_DISPLAY_MODE)) {
      imageCells.moveCursor(0, 0);
      canvas.stamp(picture, false);
      imageCells.moveCursor(cursor.row, cursor.col);
      return;
    }
    canvas.stamp(picture, true);
    const rowsBelow = Math.min(lastRowReached(payload) + 1 - picture.layout.rows, terminal.rows);
    for (let row = 0; row < rowsBelow; row++) imageCells.lineFeed();
    if (this.#modes.has(CURSOR_RIGHT_MODE)) moveRightOf(terminal, picture);
  }
}
