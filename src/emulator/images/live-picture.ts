import type { Span } from '../../screen/cells/grid.js';
import {
  boxAround,
  type CellPosition,
  type Drawing,
  type ImageProtocol,
  type Picture,
  type ScreenImage,
  type ShownCell,
  spansOfCells,
} from '../../screen/cells/images.js';
import { CELL_HEIGHT, CELL_WIDTH } from '../../screen/render/shapes.js';
import { getOrCreate } from '../../support/collections.js';
import type { PixelSize } from './decode.js';
import { MOST_IMAGE_CELLS, tooLarge } from './limits.js';
import { hashOf, type PixelBox, type Pixels, type Summary } from './pixels.js';

/** The cells that an image takes, and the rectangle within them to which it is scaled. */
export interface Layout extends PixelBox {
  readonly cols: number;
  readonly rows: number;
}

const MOST_KNOWN_CUTS = 16;

/** The layout of a rectangle of pixels in as many cells as it needs. */
export function layoutOf({ width, height }: PixelSize, x: number = 0, y: number = 0): Layout {
  const cols = Math.max(Math.ceil((x + width) / CELL_WIDTH), 1);
  const rows = Math.max(Math.ceil((y + height) / CELL_HEIGHT), 1);
  return { x, y, width, height, cols, rows };
}

/** The largest size with the same aspect ratio that fits in `room`. */
export function fitInto(size: PixelSize, room: PixelSize): PixelSize {
  const isWider = size.width * room.height >= size.height * room.width;
  if (isWider) return { width: room.width, height: (size.height * room.width) / size.width };
  return { width: (size.width * room.height) / size.height, height: room.height };
}

/** An image that a program has sent, as it is laid out. */
export class LivePicture implements Picture {
  readonly protocol: ImageProtocol;
  readonly pixels: Pixels;
  readonly layout: Layout;
  readonly aspect: string | undefined;
  readonly #cuts = new Map<string, Summary>();
  #href: string | undefined;

  constructor(protocol: ImageProtocol, pixels: Pixels, layout: Layout, aspect?: string) {
    if (Math.max(layout.cols, layout.rows) > MOST_IMAGE_CELLS) throw tooLarge(`${MOST_IMAGE_CELLS} rows or columns`);
    this.protocol = protocol;
    this.pixels = pixels;
    this.layout = layout;
    this.aspect = aspect;
  }

  describe(cells: readonly ShownCell[]): ScreenImage {
    const summary = this.#isWhole(cells) ? this.pixels.summary : this.#summarize(this.#boxesUnder(cells));
    const setting = [
      ...this.#oddGeometry(),
      ...cells.flatMap(({ behind }, index) => (behind ? [`${index} ${behind}`] : [])),
    ];
    const hash = setting.length > 0 ? hashOf([summary.hash, setting.join('\n')]) : summary.hash;
    return { ...boxAround(cells), protocol: this.protocol, ...summary, hash };
  }

  draw(): Drawing | undefined {
    const { x, y, width, height } = this.layout;
    this.#href ??= this.pixels.toUrl({ width, height });
    return this.#href === undefined ? undefined : { href: this.#href, x, y, width, height };
  }

  encode(cells: readonly CellPosition[]): Buffer | undefined {
    return this.pixels.toPng(this.#isWhole(cells) ? [{ x: 0, y: 0, ...this.pixels.size }] : this.#boxesUnder(cells));
  }

  isTransparentAt(cell: CellPosition): boolean {
    return this.pixels.isTransparentIn(this.#pixelsUnder({ ...cell, width: 1 }));
  }

  #isWhole(cells: readonly CellPosition[]): boolean {
    return cells.length === this.layout.cols * this.layout.rows;
  }

  /**
   * The position and size within its cells. Empty if the image starts in their corner, and is unscaled or fills them.
   */
  #oddGeometry(): string[] {
    const { x, y, width, height, cols, rows } = this.layout;
    const { size } = this.pixels;
    const spareWidth = cols * CELL_WIDTH - width;
    const spareHeight = rows * CELL_HEIGHT - height;
    const reachesAllCells = spareWidth < CELL_WIDTH && spareHeight < CELL_HEIGHT;
    const hasUsualSize = (width === size.width && height === size.height) || spareWidth === 0 || spareHeight === 0;
    const isUsual = x === 0 && y === 0 && reachesAllCells && hasUsualSize;
    return isUsual ? [] : [[x, y, width, height].map(Math.round).join()];
  }

  #boxesUnder(cells: readonly CellPosition[]): PixelBox[] {
    const boxes = spansOfCells(cells).map((span) => this.#pixelsUnder(span));
    return boxes.filter(({ width, height }) => width * height > 0);
  }

  #summarize(boxes: readonly PixelBox[]): Summary {
    if (this.#cuts.size >= MOST_KNOWN_CUTS) this.#cuts.clear();
    return getOrCreate(this.#cuts, JSON.stringify(boxes), () => this.pixels.summarize(boxes));
  }

  /** The pixels that are at least partly visible in a span. */
  #pixelsUnder({ row, col, width }: Span): PixelBox {
    const range = (from: number, to: number, start: 'x' | 'y', length: keyof PixelSize): [number, number] => {
      const size = this.pixels.size[length];
      const scaled = (edge: number): number =>
        Math.min(Math.max(((edge - this.layout[start]) * size) / this.layout[length], 0), size);
      return [Math.floor(scaled(from)), Math.ceil(scaled(to))];
    };
    const [left, right] = range(col * CELL_WIDTH, (col + width) * CELL_WIDTH, 'x', 'width');
    const [top, bottom] = range(row * CELL_HEIGHT, (row + 1) * CELL_HEIGHT, 'y', 'height');
    return { x: left, y: top, width: right - left, height: bottom - top };
  }
}
