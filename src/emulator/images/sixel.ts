import { SQUARE_PIXELS } from '../../screen/cells/images.js';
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

/** The aspect ratio that each value of the first parameter selects. */
const ASPECTS = ['2:1', '2:1', '5:1', '3:1', '3:1', '2:1', '2:1', '1:1', '1:1', '1:1'];
/** With this as the second parameter, pixels that the image does not set are left as they are. */
const TRANSPARENT = 1;

const greatestDivisor = (a: number, b: number): number => (b === 0 ? a : greatestDivisor(b, a % b));

/** Raster attributes at the start of the data override the parameter. */
function aspectOf(payload: Buffer, selector: number): string {
  const attributes = /^\s*"(\d{0,9})(?:;(\d{0,9}))?/.exec(payload.toString('latin1', 0, 40));
  if (!attributes) return ASPECTS[selector] ?? SQUARE_PIXELS;
  const height = Number(attributes[1]) || 1;
  const width = Number(attributes[2]) || 1;
  const divisor = greatestDivisor(height, width);
  return `${height / divisor}:${width / divisor}`;
}

/** As on a VT340, the cursor ends on the row of the last band of pixels, in the column in which it began. */
export class SixelProtocol implements Protocol {
  readonly #surface: Surface;
  readonly #modes: ReadonlySet<number>;

  constructor(surface: Surface, modes: ReadonlySet<number>) {
    this.#surface = surface;
    this.#modes = modes;
  }

  receive(payload: Buffer, [aspectSelector = 0, background]: readonly number[]): void {
    const { terminal, canvas } = this.#surface;
    const pixels = canvas.load(payload, () => decodeSixel(payload));
    // A sequence without pixels only sets colours.
    if (pixels.size.width * pixels.size.height === 0) return;
    const picture = new LivePicture('sixel', pixels, layoutOf(pixels.size), aspectOf(payload, aspectSelector));
    const showsThrough = background === TRANSPARENT ? 'text and images' : 'nothing';
    const { cursor, imageCells } = terminal;
    if (this.#modes.has(SIXEL_DISPLAY_MODE)) {
      imageCells.moveCursor(0, 0);
      canvas.stamp(picture, false, showsThrough);
      imageCells.moveCursor(cursor.row, cursor.col);
      return;
    }
    canvas.stamp(picture, true, showsThrough);
    const rowsBelow = Math.min(lastRowReached(payload) + 1 - picture.layout.rows, terminal.rows);
    for (let row = 0; row < rowsBelow; row++) imageCells.lineFeed();
    if (this.#modes.has(CURSOR_RIGHT_MODE)) moveRightOf(terminal, picture);
  }
}
