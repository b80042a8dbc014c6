// Many screens as plain data, with each distinct row and image stored once. The review page imports this too.
import type { Cursor, Grid, RedefinedColors, Row } from '../../screen/cells/grid.js';
import { attachImages, type StoredImage, storeImages } from '../../screen/cells/stored-images.js';
import type { WidthModel } from '../../screen/cells/width.js';
import { printStyledLine, rowFromStyledLine } from '../../screen/golden/styled-line.js';
import { getOrCreate, itemAt } from '../../support/collections.js';

/** What packed screens point to. */
export interface ScreenParts {
  /** Rows as styled lines. */
  readonly lines: readonly string[];
  readonly images: readonly StoredImage[];
}

export interface PackedScreen {
  readonly cols: number;
  readonly cursor: Cursor | undefined;
  /** Indexes into `lines`. */
  readonly rows: readonly number[];
  /** Indexes into `images`. */
  readonly images: readonly number[];
  /** Only a replay has these. */
  readonly colors?: RedefinedColors | undefined;
}

export class ScreenPacker implements ScreenParts {
  readonly lines: string[] = [];
  readonly images: StoredImage[] = [];
  readonly #indexByRow = new Map<Row, number>();
  readonly #indexByLine = new Map<string, number>();
  readonly #indexByImage = new Map<string, number>();

  pack(grid: Grid): PackedScreen {
    return {
      cols: grid.cols,
      cursor: grid.cursor,
      rows: grid.rows.map((row) => getOrCreate(this.#indexByRow, row, () => this.#indexOfLine(row))),
      images: storeImages(grid).map((image) => this.#indexOfImage(image)),
    };
  }

  #indexOfLine(row: Row): number {
    const line = printStyledLine(row, 'last text');
    return getOrCreate(this.#indexByLine, line, () => this.lines.push(line) - 1);
  }

  #indexOfImage(stored: StoredImage): number {
    const key = JSON.stringify([stored.image, stored.spans, stored.drawing?.x, stored.drawing?.y]);
    return getOrCreate(this.#indexByImage, key, () => this.images.push(stored) - 1);
  }
}

/** Returns a function that unpacks screens. Their equal rows are the same object. */
export function unpacker(parts: ScreenParts, widths: WidthModel): (screen: PackedScreen) => Grid {
  const known = new Map<string, Row>();
  return ({ cols, cursor, colors, ...screen }) => {
    const rowOf = (index: number): Row =>
      getOrCreate(known, `${cols} ${index}`, () => rowFromStyledLine(itemAt(parts.lines, index), cols, widths));
    const images = screen.images.map((index) => itemAt(parts.images, index));
    const rows = attachImages(screen.rows.map(rowOf), images);
    return { kind: 'screen', cols, cursor, widths, rows, ...(colors && { colors, format: 2 }) };
  };
}
