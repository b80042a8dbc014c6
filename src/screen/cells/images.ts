// Images on a grid. Each cell that shows part of an image has a tile in its style, so moving, cropping or masking cells
// does the same to the image.
import { getOrCreate } from '../../support/collections.js';
import { hasStyleWhere } from './content.js';
import { charAt, type Grid, makeRow, type Row, type Span, styleAt } from './grid.js';
import type { Style } from './style.js';

export const IMAGE_PROTOCOLS = ['sixel', 'kitty', 'iterm'] as const;

/** A way to send an image to a terminal. */
export type ImageProtocol = (typeof IMAGE_PROTOCOLS)[number];

/** The visible part of an image. If the image is cropped or covered, only the remaining pixels count. */
export interface ScreenImage {
  readonly row: number;
  readonly col: number;
  readonly rows: number;
  readonly cols: number;
  readonly protocol: ImageProtocol;
  /** In pixels. Both are 0 for an image that cannot be decoded. */
  readonly width: number;
  readonly height: number;
  /** The mean colour as `#rrggbb`, or null for an image that cannot be decoded. */
  readonly mean: string | null;
  /** A 12-digit hex hash of the decoded pixels, or of the bytes sent if they cannot be decoded. */
  readonly hash: string;
  /** @internal The height of a sixel's pixels to their width, such as `2:1`. Only format 2 has it. */
  readonly aspect?: string | undefined;
}

export interface CellPosition {
  readonly row: number;
  readonly col: number;
}

/** A PNG as a `data:` URL, and the rectangle of pixels that it fills. */
export interface Drawing {
  readonly href: string;
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

export interface ShownCell extends CellPosition {
  /** What is visible through the image in this cell, if the rest of the golden does not record it. */
  readonly behind?: string | undefined;
}

/** An image laid out in cells. Positions are relative to its top left corner. */
export interface Picture {
  /** The aspect ratio of a sixel's pixels. */
  readonly aspect?: string | undefined;
  /** Describes the part of the image in these cells, which are in reading order. */
  describe(cells: readonly ShownCell[]): ScreenImage;
  /** Returns undefined if the pixels are not available. */
  draw(): Drawing | undefined;
  /** The pixels that show in these cells, as a PNG whose bytes are the same on every machine. */
  encode(cells: readonly CellPosition[]): Buffer | undefined;
}

export interface StyledCell {
  readonly char: string;
  readonly style: Style;
}

/** One cell of a picture. */
export interface Tile extends ShownCell {
  readonly picture: Picture;
  /** What a transparent tile has replaced, and lets show through. It becomes `'uncovered'` once it is back in its cell. */
  readonly under?: StyledCell | 'uncovered' | undefined;
  /** The cell keeps its text, since other parts of the picture are transparent, but this part is not. */
  readonly coversText?: boolean;
}

/** A picture at one place of a grid, with the cells of the grid that show it. */
export interface PlacedPicture {
  readonly picture: Picture;
  readonly corner: CellPosition;
  readonly cells: ShownCell[];
}

/** The placeholder character for a cell that shows an image and no text. */
export const IMAGE_CHAR = '▞';

export const withTiles = (style: Style, tiles: readonly Tile[]): Style => ({ ...style, tiles });

const hasTiles = (row: Row): boolean => hasStyleWhere(row, (style) => style.tiles !== undefined);

export const isImageAt = (row: Row, col: number): boolean =>
  charAt(row, col) === IMAGE_CHAR && styleAt(row, col).tiles !== undefined;

export function placedPictures({ rows }: Pick<Grid, 'rows'>): PlacedPicture[] {
  const all: PlacedPicture[] = [];
  const byPicture = new Map<Picture, Map<string, PlacedPicture>>();
  for (const [row, cells] of rows.entries()) {
    if (!hasTiles(cells)) continue;
    for (const [col, { tiles = [] }] of cells.styles.entries()) {
      for (const { picture, ...own } of tiles) {
        const corner = { row: row - own.row, col: col - own.col };
        const places = getOrCreate(byPicture, picture, () => new Map<string, PlacedPicture>());
        const placed = getOrCreate(places, `${corner.row},${corner.col}`, () => ({ picture, corner, cells: [] }));
        if (placed.cells.length === 0) all.push(placed);
        placed.cells.push({ row, col, behind: own.behind });
      }
    }
  }
  return all;
}

/** The cells that show a picture, counted from its own corner. */
export function ownCells({ corner, cells }: PlacedPicture): ShownCell[] {
  return cells.map((cell) => ({ ...cell, row: cell.row - corner.row, col: cell.col - corner.col }));
}

export function imageOf(placed: PlacedPicture): ScreenImage {
  const { picture, corner } = placed;
  const image = picture.describe(ownCells(placed));
  return { ...image, row: image.row + corner.row, col: image.col + corner.col };
}

/** The images of a grid, sorted by top left corner in reading order. */
export function imagesOf(grid: Pick<Grid, 'rows'>): ScreenImage[] {
  return placedPictures(grid)
    .map(imageOf)
    .sort((a, b) => a.row - b.row || a.col - b.col);
}

/** The bounding box of some cells. */
export function boxAround(cells: readonly CellPosition[]): Pick<ScreenImage, 'row' | 'col' | 'rows' | 'cols'> {
  const least = (side: keyof CellPosition): number => cells.reduce((min, cell) => Math.min(min, cell[side]), Infinity);
  const most = (side: keyof CellPosition): number => cells.reduce((max, cell) => Math.max(max, cell[side]), -Infinity);
  const row = least('row');
  const col = least('col');
  return { row, col, rows: most('row') - row + 1, cols: most('col') - col + 1 };
}

/** Merges adjacent cells into spans. The cells must be in reading order. */
export function spansOfCells(cells: readonly CellPosition[]): Span[] {
  const spans: Span[] = [];
  for (const { row, col } of cells) {
    const last = spans.at(-1);
    if (last?.row === row && last.col + last.width === col) {
      spans[spans.length - 1] = { ...last, width: last.width + 1 };
    } else {
      spans.push({ row, col, width: 1 });
    }
  }
  return spans;
}

export function spansOfBox({ row, col, rows, cols }: ScreenImage): Span[] {
  return Array.from({ length: rows }, (_, offset) => ({ row: row + offset, col, width: cols }));
}

/** Removes a row's image tiles, keeping its characters and styles. */
export function withoutTiles(row: Row): Row {
  if (!hasTiles(row)) return row;
  function untiled(style: Style): Style {
    const { tiles: _, ...rest } = style;
    return rest;
  }
  return { ...row, styles: row.styles.map(untiled) };
}

/** A row as it is drawn: without the text that opaque parts of its images lie on. */
export function withoutCoveredText(row: Row): Row {
  if (!hasTiles(row)) return row;
  const isCovered = (col: number): boolean => styleAt(row, col).tiles?.some(({ coversText }) => coversText) ?? false;
  const chars = row.chars.map((char, col) => (isCovered(char === '' ? col - 1 : col) ? IMAGE_CHAR : char));
  return { ...row, ...makeRow(chars, row.styles, row.wrapped) };
}

/** Removes a row's images. Cells that showed only an image become blank. */
export function withoutImages(row: Row): Row {
  if (!hasTiles(row)) return row;
  const chars = row.chars.map((char, col) => (isImageAt(row, col) ? ' ' : char));
  return { ...row, ...makeRow(chars, withoutTiles(row).styles, row.wrapped) };
}

export const describeBox = ({ cols, rows, row, col }: ScreenImage): string => `${cols}x${rows} at ${row},${col}`;

export const SQUARE_PIXELS = '1:1';

export function describeContent({ protocol, width, height, mean, hash, aspect = SQUARE_PIXELS }: ScreenImage): string {
  const kind = aspect === SQUARE_PIXELS ? protocol : `${protocol} aspect ${aspect}`;
  return `${kind} ${mean === null ? 'undecodable bytes' : `${width}x${height}px mean ${mean} pixels`} ${hash}`;
}

/** An image's line in a golden, which is all that the golden stores of it. Images with equal lines look the same. */
export const printImageLine = (image: ScreenImage): string => `image ${describeBox(image)} ${describeContent(image)}`;
