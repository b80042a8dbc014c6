// Images as plain data, which a golden, a trace or the dashboard can hold.
import { getOrCreate, itemAt } from '../../support/collections.js';
import { MASK_CHAR } from '../masks/apply.js';
import { CELL_HEIGHT, CELL_WIDTH } from '../render/shapes.js';
import { type Grid, type Row, type Span, spansWhere, styleAt } from './grid.js';
import {
  boxAround,
  type Drawing,
  imageOf,
  ownCells,
  type Picture,
  placedPictures,
  type ScreenImage,
  spansOfBox,
  spansOfCells,
  withoutTiles,
  withTiles,
} from './images.js';
import type { Style } from './style.js';

export interface StoredImage {
  readonly image: ScreenImage;
  /** The cells that show the image. A golden does not record them. */
  readonly spans?: readonly Span[] | undefined;
  /** The pixels, positioned relative to the top left corner of `image`. */
  readonly drawing?: Drawing | undefined;
}

/** The images of a grid with their pixels, in the order in which they are drawn. */
export function storeImages(grid: Pick<Grid, 'rows'>): StoredImage[] {
  return placedPictures(grid).map((placed) => {
    const image = imageOf(placed);
    const own = placed.picture.draw();
    const drawing = own && {
      ...own,
      x: own.x + (placed.corner.col - image.col) * CELL_WIDTH,
      y: own.y + (placed.corner.row - image.row) * CELL_HEIGHT,
    };
    return { image, spans: spansOfCells(placed.cells), drawing };
  });
}

/** The pixels of a cropped part are unknown, so such a part gets a hash that matches no live image. */
function storedPicture({ image, drawing }: StoredImage, cellCount: number): Picture {
  return {
    describe: (cells) =>
      cells.length === cellCount
        ? { ...image, row: 0, col: 0 }
        : { ...image, ...boxAround(cells), hash: Array.from(image.hash).reverse().join('') },
    draw: () => drawing,
    encode: () => undefined,
  };
}

/** The cells of an image's rectangle that no mask has covered. */
function likelySpans(rows: readonly Row[], image: ScreenImage): Span[] {
  const box = spansOfBox(image);
  const unmasked = box.flatMap(({ row, col: first, width }) => {
    const { chars } = itemAt(rows, row);
    return spansWhere(row, Math.min(first + width, chars.length), (col) => col >= first && chars[col] !== MASK_CHAR);
  });
  return unmasked.length > 0 ? unmasked : box;
}

/** Puts images back onto the rows that they were taken from. Cells outside the rows are skipped. */
export function attachImages(rows: readonly Row[], images: readonly StoredImage[]): readonly Row[] {
  if (images.length === 0) return rows;
  const stylesByRow = new Map<number, Style[]>();
  for (const stored of images) {
    const { image, spans = likelySpans(rows, image) } = stored;
    const cells = spans.flatMap(({ row, col, width }) => {
      const length = Math.min(width, (rows[row]?.chars.length ?? 0) - col);
      return Array.from({ length }, (_, offset) => ({ row, col: col + offset }));
    });
    const picture = storedPicture(stored, cells.length);
    for (const { row, col } of cells) {
      const styles = getOrCreate(stylesByRow, row, () => [...itemAt(rows, row).styles]);
      const style = styleAt({ styles }, col);
      styles[col] = withTiles(style, [...(style.tiles ?? []), { picture, row: row - image.row, col: col - image.col }]);
    }
  }
  return rows.map((row, index) => {
    const styles = stylesByRow.get(index);
    return styles ? { ...row, styles } : row;
  });
}

/** PNGs as `data:` URLs, by the hash in an image's line. */
export type PixelsByHash = Readonly<Record<string, string>>;

export const toDataUrl = (png: Buffer): string => `data:image/png;base64,${png.toString('base64')}`;

/** The visible pixels of each image as a PNG, by its hash. `isWanted` can save the work for some. */
export function encodeImages(
  grid: Pick<Grid, 'rows'>,
  isWanted: (hash: string) => boolean = () => true,
): Map<string, Buffer> {
  const pngs = new Map<string, Buffer>();
  for (const placed of placedPictures(grid)) {
    const { hash } = imageOf(placed);
    const png = !pngs.has(hash) && isWanted(hash) && placed.picture.encode(ownCells(placed));
    if (png) pngs.set(hash, png);
  }
  return pngs;
}

/** A golden does not say how an image was scaled. This takes the first size that would need exactly its cells. */
function likelySize({ width, height, cols, rows }: ScreenImage): { width: number; height: number } {
  const box = { width: cols * CELL_WIDTH, height: rows * CELL_HEIGHT };
  const scale = Math.min(box.width / width, box.height / height);
  const fitted = { width: Math.round(width * scale), height: Math.round(height * scale) };
  const needsAllCells = (size: typeof box): boolean =>
    Math.ceil(size.width / CELL_WIDTH) === cols && Math.ceil(size.height / CELL_HEIGHT) === rows;
  return [{ width, height }, fitted].find(needsAllCells) ?? box;
}

/** Draws a grid's images from PNGs. One that is not among them is drawn as in a trace, if `traced` has it. */
export function withPixels(grid: Grid, pixels: PixelsByHash, traced: readonly StoredImage[] = []): Grid {
  const keyOf = (image: ScreenImage): string => `${image.cols}x${image.rows} ${image.hash}`;
  const tracedDrawings = new Map(traced.map(({ image, drawing }) => [keyOf(image), drawing]));
  const images = placedPictures(grid).map((placed): StoredImage => {
    const image = imageOf(placed);
    const href = pixels[image.hash];
    const drawing = href === undefined ? tracedDrawings.get(keyOf(image)) : { href, x: 0, y: 0, ...likelySize(image) };
    return { image, spans: spansOfCells(placed.cells), drawing };
  });
  return { ...grid, rows: attachImages(grid.rows.map(withoutTiles), images) };
}
