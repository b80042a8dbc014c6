// The images of one terminal, and how they show in its rows.
import { makeRow, type Row, styleAt } from '../../screen/cells/grid.js';
import { IMAGE_CHAR, type StyledCell, type Tile, withTiles } from '../../screen/cells/images.js';
import { blankLook, makeStyle, PLAIN } from '../../screen/cells/style.js';
import { itemAt } from '../../support/collections.js';
import { TtysnapError } from '../../support/errors.js';
import type { RowDecorator, StampedRow, VirtualTerminal } from '../virtual-terminal.js';
import { CoveredCells, remainsOf, type ShowsThrough } from './covered-cells.js';
import type { Bitmap, PixelSize } from './decode.js';
import { MOST_KEPT_PIXEL_BYTES } from './limits.js';
import type { LivePicture } from './live-picture.js';
import { Pixels } from './pixels.js';
import { PLACEHOLDER, readPlaceholders } from './placeholders.js';

/** A picture above or below the text. It stays until the program deletes it or clears the whole screen. */
export interface Float {
  readonly picture: LivePicture;
  readonly col: number;
  /** Below 0, it lies under the text. */
  readonly z: number;
  /** Of two with the same `z`, the one with the higher rank is on top. */
  readonly rank: number;
  isRemoved: boolean;
}

/** One row of a float. */
interface Strip {
  readonly float: Float;
  readonly row: number;
}

const MOST_STAMPED_PICTURES = 100_000;
const MOST_PICTURE_ID = 0xffffff;
/** In kitty, an image with a lower `z` lies under the backgrounds of cells too. */
const LOWEST_ABOVE_BACKGROUND = -(2 ** 30);

const imageCell = (tiles: readonly Tile[]): StyledCell => ({ char: IMAGE_CHAR, style: withTiles(PLAIN, tiles) });

function describeBehind({ char, style }: StyledCell, z: number): string | undefined {
  const background = blankLook(style).words;
  const parts = [
    style.tiles && `${style.tiles.length} images`,
    z >= 0 && char !== ' ' && char !== IMAGE_CHAR && 'text',
    background && (z < LOWEST_ABOVE_BACKGROUND ? `under ${background}` : background),
  ];
  return parts.filter(Boolean).join() || undefined;
}

/** Lays a tile over a cell. Text is kept if it is visible, on top of the picture or through it. */
function layOver({ char, style }: StyledCell, tile: Tile, { picture, z }: Float): StyledCell {
  const hidesAll = z >= 0 && picture.pixels.isOpaque;
  if (hidesAll) return imageCell([tile]);
  const behind = describeBehind({ char, style }, z);
  const below = style.tiles ?? [];
  if (char !== ' ') {
    const coversText = z >= 0 && !picture.isTransparentAt(tile);
    return { char, style: withTiles(style, [...below, { ...tile, behind, coversText }]) };
  }
  const showsBackground = behind !== undefined && z >= LOWEST_ABOVE_BACKGROUND && picture.isTransparentAt(tile);
  return imageCell([...below, { ...tile, behind, under: showsBackground ? { char, style } : undefined }]);
}

/** Half of a wide character shows as a blank. */
function rowOf(cells: readonly StyledCell[], base: Row): Row {
  const isHalf = (col: number): boolean =>
    (cells[col]?.char === '' && cells[col - 1]?.char !== base.chars[col - 1]) ||
    (base.chars[col + 1] === '' && cells[col + 1]?.char !== '' && cells[col]?.char === base.chars[col]);
  const chars = cells.map(({ char }, col) => (isHalf(col) ? ' ' : char));
  const styles = cells.map(({ style }) => style);
  const writtenCols = Math.max(base.writtenCols ?? 0, styles.findLastIndex(({ tiles }) => tiles) + 1);
  return { ...makeRow(chars, styles, base.wrapped), writtenCols };
}

export class Canvas implements RowDecorator {
  /** The picture shown by kitty's placeholders, by image id. */
  readonly placeholderPictures = new Map<number, LivePicture>();
  readonly #terminal: VirtualTerminal;
  readonly #stamped = new Map<number, LivePicture>();
  readonly #strips = new WeakMap<object, Strip[]>();
  readonly #covered = new CoveredCells();
  /** The images whose pixels are still in memory, oldest first. */
  readonly #kept = new Set<Pixels>();
  #keptBytes: number = 0;
  #lastPictureId: number = 0;
  #decorated = new WeakMap<object, { readonly base: Row; readonly row: Row }>();

  constructor(terminal: VirtualTerminal) {
    this.#terminal = terminal;
    terminal.imageCells.decorateRows(this);
  }

  /** Returns the result of `decode`, or an undecodable image if that fails. Throws if the image exceeds a limit. */
  load(bytes: Uint8Array, decode: () => Bitmap, readSize?: () => PixelSize | undefined): Pixels {
    try {
      return this.keep(Pixels.decoded(decode()));
    } catch (error) {
      if (error instanceof TtysnapError) throw error;
      return Pixels.undecodable(bytes, readSize?.());
    }
  }

  keep(pixels: Pixels): Pixels {
    this.#keptBytes += pixels.byteLength;
    for (const oldest of this.#kept) {
      if (this.#keptBytes <= MOST_KEPT_PIXEL_BYTES) break;
      this.#keptBytes -= oldest.byteLength;
      oldest.release();
      this.#kept.delete(oldest);
    }
    if (pixels.byteLength > 0) this.#kept.add(pixels);
    return pixels;
  }

  /** Puts a picture into the cells from the cursor on. If it `scrolls`, the cursor ends on its last row. */
  stamp(picture: LivePicture, scrolls: boolean, showsThrough: ShowsThrough): void {
    this.#lastPictureId = (this.#lastPictureId % MOST_PICTURE_ID) + 1;
    this.#stamped.set(this.#lastPictureId, picture);
    this.#stamped.delete(this.#lastPictureId - MOST_STAMPED_PICTURES);
    this.#forEachRow(picture, scrolls, (row) => {
      if (showsThrough !== 'nothing' && !picture.pixels.isOpaque) this.#rememberCovered(picture, row, showsThrough);
      this.#terminal.imageCells.stamp(this.#lastPictureId, row, picture.layout.cols);
    });
  }

  /** As `stamp`, for a picture that floats. */
  float(float: Float, scrolls: boolean): void {
    this.#forEachRow(float.picture, scrolls, (row) => {
      const identity = this.#terminal.identityOf(this.#terminal.writeRow);
      this.#strips.set(identity, [...this.#stripsOf(identity), { float, row }]);
      this.#decorated.delete(identity);
    });
  }

  /** The floats that cross a visible row. */
  floatsOn(row: number): Float[] {
    const isVisible = row >= 0 && row < this.#terminal.rows;
    return isVisible ? this.#stripsOf(this.#terminal.identityOf(row)).map(({ float }) => float) : [];
  }

  /** Call this when a float has been removed, or `placeholderPictures` has changed. */
  noteChange(): void {
    this.#decorated = new WeakMap();
    this.#terminal.imageCells.noteChangedScrollback();
  }

  forget(identity: object): void {
    this.#strips.delete(identity);
    this.#decorated.delete(identity);
  }

  decorate(stamped: StampedRow, identity: object): Row {
    const { base } = stamped;
    const known = this.#decorated.get(identity);
    if (known?.base === base) return known.row;
    const strips = this.#stripsOf(identity);
    const mayHaveImages =
      strips.length > 0 || /\p{Noncharacter_Code_Point}/u.test(base.text) || base.text.includes(PLACEHOLDER);
    if (!mayHaveImages) return base;
    const row = rowOf(this.#cellsOf(stamped, identity, strips), base);
    this.#decorated.set(identity, { base, row });
    return row;
  }

  /** Call this before a row of a picture is stamped at the cursor. */
  #rememberCovered(picture: LivePicture, row: number, showsThrough: ShowsThrough): void {
    const { imageCells, writeRow, cursor } = this.#terminal;
    const identity = this.#terminal.identityOf(writeRow);
    const stamped = imageCells.readRow();
    const covered = this.#cellsOf(stamped, identity, []).slice(cursor.col, cursor.col + picture.layout.cols);
    const remains = covered.map((cell, col) =>
      picture.isTransparentAt({ row, col }) ? remainsOf(cell, { picture, row, col }, showsThrough) : undefined,
    );
    const shownIds = new Set(stamped.base.chars.map((_, col) => stamped.stampAt(col)?.pictureId));
    this.#covered.remember(identity, this.#lastPictureId, remains, shownIds);
  }

  #cellsOf({ base, stampAt }: StampedRow, identity: object, strips: readonly Strip[]): StyledCell[] {
    const placeholders = readPlaceholders(base);
    const cells = base.chars.map((char, col): StyledCell => {
      const style = styleAt(base, col);
      const stamp = stampAt(col);
      const placeholder = placeholders[col];
      const picture = stamp
        ? this.#stamped.get(stamp.pictureId)
        : this.placeholderPictures.get(placeholder?.imageId ?? 0);
      const part = stamp ?? placeholder;
      if (!picture || !part) return { char, style };
      const isInside = part.row < picture.layout.rows && part.col < picture.layout.cols;
      if (!isInside) return { char: ' ', style: PLAIN };
      const tile = { picture, row: part.row, col: part.col };
      if (stamp) return imageCell([{ ...tile, under: this.#covered.under(identity, stamp) }]);
      const background = { char: ' ', style: makeStyle({ bg: style.bg }) };
      return imageCell([{ ...tile, under: picture.isTransparentAt(tile) ? background : undefined }]);
    });
    for (const { float, row } of strips.toSorted((a, b) => a.float.z - b.float.z || a.float.rank - b.float.rank)) {
      const { picture, col: firstCol } = float;
      for (let col = firstCol; col < Math.min(firstCol + picture.layout.cols, cells.length); col++) {
        cells[col] = layOver(itemAt(cells, col), { picture, row, col: col - firstCol }, float);
      }
    }
    return cells;
  }

  #stripsOf(identity: object): Strip[] {
    return this.#strips.get(identity)?.filter(({ float }) => !float.isRemoved) ?? [];
  }

  /** Moves the cursor down a picture's rows. Without scrolling, clips at the bottom and restores the cursor. */
  #forEachRow({ layout }: LivePicture, scrolls: boolean, place: (row: number) => void): void {
    const { imageCells, cursor, rows } = this.#terminal;
    imageCells.moveCursor(cursor.row, cursor.col);
    const rowCount = scrolls ? layout.rows : Math.min(layout.rows, rows - cursor.row);
    for (let row = 0; row < rowCount; row++) {
      if (!scrolls) imageCells.moveCursor(cursor.row + row, cursor.col);
      else if (row > 0) imageCells.lineFeed();
      place(row);
    }
    if (!scrolls) imageCells.moveCursor(cursor.row, cursor.col);
  }
}
