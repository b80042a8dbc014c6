// Images on a grid. Each cell that shows a part of one has a tile in its style, so whatever moves, cuts or masks cells
// does the same to the image.
import { getOrCreate } from '../../support/collections.js';
import { charAt, type Grid, isKnownPlain, makeRow, type Row, type Span, styleAt } from './grid.js';
import type { Style } from './style.js';

export const IMAGE_PROTOCOLS = ['sixel', 'kitty', 'iterm'] as const;

/** A way to send an image to a terminal. */
export type ImageProtocol = (typeof IMAGE_PROTOCOLS)[number];

/** What shows of an image. Where it is cut or covered, only the pixels that are left count. */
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
  /** Twelve hex digits that stand for the decoded pixels, or else for the bytes that were sent. */
  readonly hash: string;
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
  /** What shows through the image here, as far as the rest of a golden does not tell. */
  readonly behind?: string | undefined;
}

/** An image, laid out in cells. All positions count from its own corner. */
export interface Picture {
  /** What some of its cells show. They come in reading order. */
  describe(cells: readonly ShownCell[]): ScreenImage;
  /** It has none where its pixels are not at hand. */
  draw(): Drawing | undefined;
}

/** One cell of a picture. */
export interface Tile extends ShownCell {
  readonly picture: Picture;
}

/** A picture at one place of a grid, with the cells of the grid that show it. */
export interface PlacedPicture {
  readonly picture: Picture;
  readonly corner: CellPosition;
  readonly cells: ShownCell[];
}

/** Stands in a cell that shows an image and no text. */
export const IMAGE_CHAR = '▞';

export const withTiles = (style: Style, tiles: readonly Tile[]): Style => ({ ...style, tiles });

const hasTiles = (row: Row): boolean => !isKnownPlain(row) && row.styles.some((style) => style.tiles !== undefined);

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

export function imageOf({ picture, corner, cells }: PlacedPicture): ScreenImage {
  const image = picture.describe(
    cells.map((cell) => ({ ...cell, row: cell.row - corner.row, col: cell.col - corner.col })),
  );
  return { ...image, row: image.row + corner.row, col: image.col + corner.col };
}

/** The images of a grid, by their corners in reading order. */
export function imagesOf(grid: Pick<Grid, 'rows'>): ScreenImage[] {
  return placedPictures(grid)
    .map(imageOf)
    .sort((a, b) => a.row - b.row || a.col - b.col);
}

/** The least rectangle that holds some cells. */
export function boxAround(cells: readonly CellPosition[]): Pick<ScreenImage, 'row' | 'col' | 'rows' | 'cols'> {
  const least = (side: keyof CellPosition): number => cells.reduce((min, cell) => Math.min(min, cell[side]), Infinity);
  const most = (side: keyof CellPosition): number => cells.reduce((max, cell) => Math.max(max, cell[side]), -Infinity);
  const row = least('row');
  const col = least('col');
  return { row, col, rows: most('row') - row + 1, cols: most('col') - col + 1 };
}

/** Cells in reading order, with neighbours joined. */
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

/** A row with the same characters and styles, that shows no image. */
export function withoutTiles(row: Row): Row {
  if (!hasTiles(row)) return row;
  function untiled(style: Style): Style {
    const { tiles: _, ...rest } = style;
    return rest;
  }
  return { ...row, styles: row.styles.map(untiled) };
}

/** A row with blanks where it shows only an image. */
export function withoutImages(row: Row): Row {
  if (!hasTiles(row)) return row;
  const chars = row.chars.map((char, col) => (isImageAt(row, col) ? ' ' : char));
  return { ...row, ...makeRow(chars, withoutTiles(row).styles, row.wrapped) };
}

export const describeBox = ({ cols, rows, row, col }: ScreenImage): string => `${cols}x${rows} at ${row},${col}`;

export function describeContent({ protocol, width, height, mean, hash }: ScreenImage): string {
  return `${protocol} ${mean === null ? 'undecodable bytes' : `${width}x${height}px mean ${mean} pixels`} ${hash}`;
}

/** All that a golden keeps of an image. Two with the same line look the same. */
export const printImageLine = (image: ScreenImage): string => `image ${describeBox(image)} ${describeContent(image)}`;
