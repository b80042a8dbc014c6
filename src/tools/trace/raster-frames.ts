// Turns a demo's frames into pixels. Drawing text is slow, and so is each start of the rasterizer, which looks through
// the machine's fonts. So each distinct row is drawn once, and many are drawn together on one sheet.
import { drawImages } from '../../screen/render/draw-images.js';
import { drawCursor } from '../../screen/render/paint.js';
import { rasterize } from '../../screen/render/png.js';
import { CELL_HEIGHT, rect } from '../../screen/render/shapes.js';
import { MARGIN, pictureSize, rowDrawer, wrapSvg } from '../../screen/render/svg.js';
import { channelsOf } from '../../screen/render/theme.js';
import { itemAt, required } from '../../support/collections.js';
import type { Warn } from '../../support/problem.js';
import type { Demo, DemoFrame } from './demo.js';

/** One or more whole rows of a frame. Strips with the same markup look the same. */
interface Strip {
  readonly markup: string;
  readonly rows: number;
}

const BYTES_PER_PIXEL = 4;
const MOST_SHEET_PIXELS = 8_000_000;

class FrameRasterizer {
  readonly #demo: Demo;
  readonly #warn: Warn;
  readonly #width: number;
  readonly #drawRow = rowDrawer();
  /** The pixels of strips, by their markup. */
  #drawn = new Map<string, Buffer>();

  constructor(demo: Demo, warn: Warn) {
    this.#demo = demo;
    this.#warn = warn;
    this.#width = pictureSize(demo.cols, demo.rows).width;
  }

  *frames(): Generator<Buffer> {
    const { frames } = this.#demo;
    for (let next = 0; next < frames.length;) {
      for (const strips of this.#drawSheetFrom(next)) {
        yield this.#assemble(itemAt(frames, next), strips);
        next++;
      }
    }
  }

  /** A frame with images is a single strip, since an image may cross any rows. */
  #stripsOf({ grid, theme }: DemoFrame): Strip[] {
    const { cursor } = grid;
    const background = (rows: number): string =>
      `<path d="${rect(-MARGIN, 0, this.#width, rows * CELL_HEIGHT)}" fill="${theme.background}"/>`;
    const rows = grid.rows.map((row, index) => {
      const caret = index === cursor?.row ? drawCursor({ ...cursor, row: 0 }, row, theme) : '';
      return this.#drawRow(row, theme) + caret;
    });
    const images = drawImages(grid, theme);
    if (images === '') return rows.map((row) => ({ markup: background(1) + row, rows: 1 }));
    const placed = rows.map((row, index) => atRow(index, row));
    return [{ markup: [background(rows.length), images, ...placed].join(''), rows: rows.length }];
  }

  /** Draws the new strips of as many frames as fit on a sheet. Returns the strips of each of those frames. */
  #drawSheetFrom(firstFrame: number): Strip[][] {
    const frames: Strip[][] = [];
    const drawn = new Map<string, Buffer>();
    const places = new Map<string, Strip & { readonly top: number }>();
    let height = 0;
    for (const frame of this.#demo.frames.slice(firstFrame)) {
      if (height * CELL_HEIGHT * this.#width > MOST_SHEET_PIXELS) break;
      const strips = this.#stripsOf(frame);
      frames.push(strips);
      for (const strip of strips.filter(({ markup }) => !drawn.has(markup))) {
        const known = this.#drawn.get(strip.markup);
        if (known) drawn.set(strip.markup, Buffer.from(known));
        if (known || places.has(strip.markup)) continue;
        places.set(strip.markup, { ...strip, top: height });
        // The spare row keeps tall glyphs out of the next strip.
        height += strip.rows + 1;
      }
    }
    const body = Array.from(places.values(), ({ top, markup }) => atRow(top, markup)).join('');
    const sheet = wrapSvg(this.#demo.cols, height, itemAt(this.#demo.frames, firstFrame).theme, body);
    const { pixels } = rasterize(sheet, 1, 'GIF', this.#warn);
    for (const [markup, { top, rows }] of places) {
      drawn.set(markup, pixels.subarray(this.#offsetOf(top), this.#offsetOf(top + rows)));
    }
    this.#drawn = drawn;
    return frames;
  }

  #assemble({ theme }: DemoFrame, strips: readonly Strip[]): Buffer {
    const { width, height } = pictureSize(this.#demo.cols, this.#demo.rows);
    const pixels = Buffer.alloc(width * height * BYTES_PER_PIXEL, Buffer.from([...channelsOf(theme.background), 255]));
    let row = 0;
    for (const { markup, rows } of strips) {
      pixels.set(required(this.#drawn.get(markup)), this.#offsetOf(row));
      row += rows;
    }
    return pixels;
  }

  #offsetOf(row: number): number {
    return (MARGIN + row * CELL_HEIGHT) * this.#width * BYTES_PER_PIXEL;
  }
}

function atRow(row: number, markup: string): string {
  return `<g transform="translate(0 ${row * CELL_HEIGHT})">${markup}</g>`;
}

/** Yields the RGBA pixels of each frame, in the size of the demo's picture. */
export function rasterFrames(demo: Demo, warn: Warn): Generator<Buffer> {
  return new FrameRasterizer(demo, warn).frames();
}
