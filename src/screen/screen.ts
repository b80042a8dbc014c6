import { itemAt } from '../support/collections.js';
import { brand } from '../support/shared.js';
import { assertString, checkOptions } from '../support/validate.js';
import { type Content, layOut, rowsOf, transcriptOfLines } from './cells/content.js';
import {
  charAt,
  type Cursor,
  type Grid,
  joinLines,
  resolveCol,
  resolveRow,
  type Row,
  styleAt,
  visibleChars,
} from './cells/grid.js';
import { imagesOf, type ScreenImage } from './cells/images.js';
import { readableLines } from './cells/piped-text.js';
import { crop, noRectangles, type Region, resolveRegion } from './cells/region.js';
import type { CellStyle } from './cells/style.js';
import { asDrawn } from './golden/details.js';
import { parseGolden } from './golden/parse.js';
import { printGolden } from './golden/print.js';
import { type DecoyIndex, decoyOf } from './masks/decoy.js';
import { compileMasks, isRectangle, type Mask, type Masker, NO_MASK } from './masks/mask.js';
import { INITIAL_MODES, type Modes } from './modes.js';
import type { Provenance } from './provenance.js';
import { toAnsi } from './render/ansi.js';
import { toHtml } from './render/html.js';
import { drawPicture } from './render/picture.js';
import { toSvg } from './render/svg.js';
import { assertTheme, resolveTheme, type Theme, type ThemeOption } from './render/theme.js';
import { type Marker, toLineNeedle, toNeedle, toScreenNeedle } from './search/marker.js';
import { contains, eachHit, type Match, search, toMatch } from './search/search.js';
import { type MarkerOptions, needleIfWrapped } from './search/wrapped-text.js';

/** One cell of a screen. A wide character has `width` 2, and the cell after it has `width` 0 and no `char`. */
export interface Cell extends CellStyle {
  readonly char: string;
  readonly width: number;
}

/** How to draw a screen. */
export interface RenderOptions {
  /** By default, the theme of the terminal that the screen came from. */
  readonly theme?: ThemeOption;
}

/** @internal */
export interface ScreenState extends Provenance {
  /** The content from which the golden is printed. */
  readonly content: Content;
  readonly title: string;
  readonly modes: Modes;
  readonly theme: Theme;
  /** The masks of the terminal, which apply to goldens and to settling but not to reading. */
  readonly masker: Masker;
  /** For a screen made by `region` or `mask`: applies the same steps to a decoy of the original screen. */
  readonly maskedDecoy?: (index: DecoyIndex) => Content;
}

const NO_CURSOR: Cursor = Object.freeze({ row: 0, col: 0, visible: false, shape: 'block' });

/**
 * `toEqual`, `toMatchObject` and `JSON.stringify` use an object's own enumerable properties, and some skip symbols.
 * Without this property, they would treat any two screens as equal.
 */
const GOLDEN_PROPERTY: PropertyDescriptor = {
  enumerable: true,
  get(this: Screen): string {
    return this.toString();
  },
};

function cellOf(row: Row, col: number): Cell {
  const { words: _, tiles: __, underlineColor: ___, ...style } = styleAt(row, col);
  const char = charAt(row, col);
  const width = row.chars[col + 1] === '' ? 2 : 1;
  return { char, width: char === '' ? 0 : width, ...style };
}

/** What a terminal showed at one moment. It never changes. Rows and columns count from zero, in cells. */
export class Screen {
  readonly #state: ScreenState;
  #masked: Content | undefined;
  #readable: Content | undefined;
  #grid: Grid | undefined;

  /** @internal */
  constructor(state: ScreenState) {
    this.#state = state;
    Object.defineProperty(this, 'golden', GOLDEN_PROPERTY);
  }

  static {
    brand(this, 'screen');
  }

  /** @internal */
  get state(): ScreenState {
    return this.#state;
  }

  /** @internal */
  get content(): Content {
    return this.#state.content;
  }

  /** @internal The content with the masks of its terminal. */
  get masked(): Content {
    this.#masked ??= this.#state.masker(this.content);
    return this.#masked;
  }

  /** @internal The content as it is searched. A transcript then has one section, without the notes of its pipes. */
  get readable(): Content {
    const { content } = this;
    if (content.kind === 'screen') return content;
    this.#readable ??= transcriptOfLines(readableLines(rowsOf(content)), content.ending, content.widths);
    return this.#readable;
  }

  /** @internal The cells that are searched and read. */
  get grid(): Grid {
    this.#grid ??= layOut(this.readable);
    return this.#grid;
  }

  /** @internal Like `masked`, but for a decoy: the same content with other words. */
  maskedDecoy(index: DecoyIndex): Content {
    return this.#state.maskedDecoy?.(index) ?? this.#state.masker(decoyOf(this.content, index));
  }

  /** @internal Whether a mask may have been applied, or will be to a golden. */
  get hasMasks(): boolean {
    return this.#state.masker !== NO_MASK || this.#state.maskedDecoy !== undefined;
  }

  /** The width in cells. */
  get cols(): number {
    return this.grid.cols;
  }

  /** The height in rows. */
  get rows(): number {
    return this.grid.rows.length;
  }

  /** The cursor. In a region that does not contain the cursor, `visible` is false. */
  get cursor(): Cursor {
    return { ...(this.grid.cursor ?? NO_CURSOR) };
  }

  /** The window title. */
  get title(): string {
    return this.#state.title;
  }

  /** What the program has switched on. */
  get modes(): Modes {
    return this.#state.modes;
  }

  /** The visible images, sorted by top left corner in reading order. */
  get images(): ScreenImage[] {
    return imagesOf(this.grid);
  }

  /**
   * All rows as one string, without trailing blanks or blank last rows.
   * @example expect(screen.text()).toBe('Done');
   */
  text(): string {
    return joinLines(this.lines());
  }

  /**
   * Every row, without trailing blanks.
   * @example const [firstLine] = screen.lines();
   */
  lines(): string[] {
    return this.grid.rows.map((row) => row.text);
  }

  /**
   * One row, without trailing blanks. A negative row counts from the bottom.
   * @example const statusBar = screen.row(-1);
   */
  row(row: number): string {
    return this.#row(row).text;
  }

  /**
   * One cell, with its style.
   * @example expect(screen.cell(0, 2).fg).toBe('green');
   */
  cell(row: number, col: number): Cell {
    return cellOf(this.#row(row), resolveCol(col, this.cols));
  }

  /**
   * Every cell, row by row.
   * @example const hasBold = screen.cells().flat().some((cell) => cell.bold);
   */
  cells(): Cell[][] {
    return this.grid.rows.map((row) => row.chars.map((_, col) => cellOf(row, col)));
  }

  /**
   * The first code point of every cell, row by row: 32 for a blank, 0 for the second cell of a wide character.
   * @example const [topLeft] = screen.codePoints();
   */
  codePoints(): Uint32Array {
    return Uint32Array.from(
      this.grid.rows.flatMap((row) => row.chars),
      (char) => char.codePointAt(0) ?? 0,
    );
  }

  /**
   * How many cells show a character. A wide character counts as two.
   * @example expect(screen.nonBlankCells()).toBeGreaterThan(0);
   */
  nonBlankCells(): number {
    return this.grid.rows.reduce((sum, row) => sum + visibleChars(row).filter((char) => char !== ' ').length, 0);
  }

  /**
   * Whether the marker is on the screen. Text is followed across soft wraps.
   * @example await term.waitFor((now) => now.contains('Saved') || now.contains('Failed'));
   */
  contains(marker: Marker, options?: MarkerOptions): boolean {
    return contains(this.grid.rows, needleIfWrapped(marker, options, 'contains') ?? toScreenNeedle(marker));
  }

  /**
   * Whether the marker is within one row.
   * @example const isInserting = screen.rowContains(-1, 'INSERT');
   */
  rowContains(row: number, marker: Marker): boolean {
    return contains([this.#row(row)], toLineNeedle(marker));
  }

  /**
   * The first match of the marker, if there is one.
   * @example const row = screen.find('Total')?.row;
   */
  find(marker: Marker, options?: MarkerOptions): Match | undefined {
    const hit = eachHit(this.grid.rows, needleIfWrapped(marker, options, 'find') ?? toNeedle(marker)).next().value;
    return hit && toMatch(hit);
  }

  /**
   * Every match of the marker, in reading order.
   * @example const errors = screen.findAll(/error \d+/);
   */
  findAll(marker: Marker, options?: MarkerOptions): Match[] {
    return search(this.grid.rows, needleIfWrapped(marker, options, 'findAll') ?? toNeedle(marker)).map(toMatch);
  }

  /**
   * A rectangle of this screen, as a screen of its own.
   * @example expect(screen.region({ row: 0, rows: 3 })).toMatchScreenSnapshot();
   */
  region(region: Region): Screen {
    if (this.content.kind === 'transcript') throw noRectangles('screen.region');
    const area = resolveRegion(this.grid, region);
    const cropped = (content: Content): Grid => crop(layOut(content), area);
    const masker = this.#state.masker === NO_MASK ? NO_MASK : () => cropped(this.masked);
    const maskedDecoy = (index: DecoyIndex): Content => cropped(this.maskedDecoy(index));
    return new Screen({ ...this.#state, content: cropped(this.content), masker, maskedDecoy });
  }

  /**
   * This screen with the masks applied, after any masks of its terminal.
   * @example const timeless = screen.mask(masks.time);
   */
  mask(...masks: Mask[]): Screen {
    const masker = compileMasks(masks);
    if (this.content.kind === 'transcript' && masks.some(isRectangle)) throw noRectangles('screen.mask');
    const maskedDecoy = (index: DecoyIndex): Content => masker(this.maskedDecoy(index));
    return new Screen({ ...this.#state, content: masker(this.masked), masker: NO_MASK, maskedDecoy });
  }

  /**
   * The golden in format 1: text, styles and cursor, with the masks of its terminal applied.
   * @example writeFileSync('menu.screen', screen.toString());
   */
  toString(): string {
    return printGolden(this.masked);
  }

  /**
   * Text with escape codes, for a terminal. Without a theme, that terminal decides how named colours look.
   * @example console.log(screen.toAnsi());
   */
  toAnsi(options?: RenderOptions): string {
    const theme = this.#theme(options, 'toAnsi');
    return toAnsi(layOut(this.content), options?.theme && theme);
  }

  /**
   * A self-contained HTML fragment.
   * @example writeFileSync('menu.html', screen.toHtml({ theme: 'light' }));
   */
  toHtml(options?: RenderOptions): string {
    return toHtml(layOut(asDrawn(this.content)), this.#theme(options, 'toHtml'));
  }

  /**
   * An SVG picture.
   * @example writeFileSync('menu.svg', screen.toSvg());
   */
  toSvg(options?: RenderOptions): string {
    return toSvg(layOut(asDrawn(this.content)), this.#theme(options, 'toSvg'));
  }

  /** @internal */
  [Symbol.for('nodejs.util.inspect.custom')](_depth: number, options: { colors?: boolean }): string {
    return `Screen ${this.cols}x${this.rows}\n${drawPicture(this.content, { color: options.colors ?? false })}`;
  }

  #row(row: number): Row {
    return itemAt(this.grid.rows, resolveRow(row, this.rows));
  }

  #theme(options: RenderOptions | undefined, owner: string): Theme {
    return resolveTheme(checkOptions(options, { theme: assertTheme }, owner).theme ?? this.#state.theme);
  }
}

/**
 * Reads a golden back into a screen. A damaged one throws `INVALID_GOLDEN`, with the line number.
 * @example const stored = parseScreen(readFileSync('goldens/menu.screen', 'utf8'));
 */
export function parseScreen(golden: string): Screen {
  assertString(golden, 'The golden');
  return new Screen({
    content: parseGolden(golden),
    title: '',
    modes: INITIAL_MODES,
    theme: resolveTheme(),
    masker: NO_MASK,
  });
}
