import { makeRow, makeSeparatedRow, plainStyles, type Row } from '../../screen/cells/grid.js';
import { type Color, makeStyle, PALETTE, PLAIN, type Style, UNDERLINES } from '../../screen/cells/style.js';
import { advance, toColumns, widensAmbiguous, widthIn, type WidthModel } from '../../screen/cells/width.js';
import { itemAt } from '../../support/collections.js';
import type { RowDecorator, StampedRow } from '../virtual-terminal.js';
import {
  BG,
  CODE_POINT,
  COLOR_FIELD,
  type Core,
  type Extended,
  FG,
  IS_CLUSTER,
  type Line,
  WHITE_UNDERLINE,
  WIDTH_SHIFT,
  type XtermBuffer,
} from './internals.js';
import type { LinkStore } from './links.js';
import { MOST_CLUSTER_CODE_POINTS } from './printing.js';
import { stampAt, withoutStamp } from './stamps.js';

const ASCII = Array.from({ length: 128 }, (_, code) => String.fromCharCode(code || 32));

/** Styles are shared by all terminals, so that anything cached for a style is shared too. */
const knownStyles = new Map<string, Style>();

function colorOf(word: number): Color {
  const mode = (word >> 24) & 3;
  if (mode === 3) return `#${(word & 0xffffff).toString(16).padStart(6, '0')}`;
  return mode === 0 ? 'default' : itemAt(PALETTE, word & 0xff);
}

function underlineColorOf(field: number): Color {
  if (field === WHITE_UNDERLINE) return '#ffffff';
  return field === COLOR_FIELD ? 'default' : colorOf(field);
}

interface CapturedRow {
  readonly data: Uint8Array;
  readonly extras: string;
  readonly row: Row;
}

// A cell is three words.
const contentAt = (data: Uint32Array, col: number): number => data[col * 3] ?? 0;
const foregroundAt = (data: Uint32Array, col: number): number => withoutStamp(data[col * 3 + 1] ?? 0);
const backgroundAt = (data: Uint32Array, col: number): number => withoutStamp(data[col * 3 + 2] ?? 0);

/** Turns xterm's rows into ours. */
export class Capture {
  decorator: RowDecorator | undefined;
  readonly #core: Core;
  readonly #links: LinkStore;
  readonly #widths: WidthModel;
  /** Whether the row read last had a cluster, a link or a shaped underline. */
  #hadExtras: boolean = false;
  #lastViewport = new Map<Line, CapturedRow>();

  constructor(core: Core, links: LinkStore, widths: WidthModel) {
    this.#core = core;
    this.#links = links;
    this.#widths = widths;
  }

  /** A row that has not changed is the same object as last time. */
  viewport(height: number): Row[] {
    const { cols, buffers } = this.#core;
    const { active } = buffers;
    const viewport = new Map<Line, CapturedRow>();
    const rows: Row[] = [];
    let neighbour: CapturedRow | undefined;
    for (let index = active.ybase; index < active.ybase + height; index++) {
      const line = active.lines.get(index);
      const wrapped = continues(active, index, cols);
      const fits = (known: CapturedRow | undefined): boolean =>
        known?.row.wrapped === wrapped && isCurrent(known, line, cols);
      // Identical neighbouring rows, such as blank ones, also share one object.
      const captured: CapturedRow =
        [this.#lastViewport.get(line), neighbour].find(fits) ?? this.#capture(line, wrapped);
      viewport.set(line, captured);
      rows.push(this.#decorate(captured.row, line));
      neighbour = captured;
    }
    this.#lastViewport = viewport;
    return rows;
  }

  rowsOf(buffer: XtermBuffer, start: number, end: number): Row[] {
    const rows: Row[] = [];
    for (let index = start; index < end; index++) {
      const line = buffer.lines.get(index);
      rows.push(this.#decorate(this.#row(line, continues(buffer, index, this.#core.cols)), line));
    }
    return rows;
  }

  undecorated(line: Line): StampedRow {
    return { base: this.#row(line, false), stampAt: (col) => stampAt(line, col) };
  }

  #decorate(row: Row, line: Line): Row {
    return this.decorator?.decorate({ base: row, stampAt: (col) => stampAt(line, col) }, line) ?? row;
  }

  #capture(line: Line, wrapped: boolean): CapturedRow {
    const { cols } = this.#core;
    const row = this.#row(line, wrapped);
    return { row, data: bytesOf(line, cols).slice(), extras: this.#hadExtras ? extrasOf(line, cols) : '' };
  }

  #row(line: Line, wrapped: boolean): Row {
    const { cols } = this.#core;
    const data = line._data;
    const end = Math.min(cols, line.length);
    const chars = Array<string>(cols).fill(' ');
    // Most rows have no style, and share one array.
    let ownStyles: Style[] | undefined;
    let fg = 0;
    let bg = 0;
    let style = PLAIN;
    let isAscii = true;
    let writtenCols = 0;
    this.#hadExtras = false;
    for (let col = 0; col < end; col++) {
      const content = contentAt(data, col);
      if (foregroundAt(data, col) !== fg || backgroundAt(data, col) !== bg || bg & BG.extended) {
        fg = foregroundAt(data, col);
        bg = backgroundAt(data, col);
        style = this.styleOf(fg, bg, line._extendedAttrs[col]);
        ownStyles ??= Array<Style>(cols).fill(PLAIN);
      }
      if (ownStyles) ownStyles[col] = style;
      if (content & IS_CLUSTER || bg & BG.extended) this.#hadExtras = true;
      const code = content & (CODE_POINT | IS_CLUSTER);
      if (code !== 0) writtenCols = col + Math.max(content >> WIDTH_SHIFT, 1);
      if (code < ASCII.length) {
        chars[col] = ASCII[code] ?? ' ';
        continue;
      }
      isAscii = false;
      // Half of a wide character, left by an erase or a resize, shows as a blank.
      const width = content >> WIDTH_SHIFT;
      if (width === 0 || (width === 2 && (col + 1 === end || contentAt(data, col + 1) >> WIDTH_SHIFT !== 0))) continue;
      const isPlain = !(content & IS_CLUSTER) && widthIn(advance(code, 0, this.#widths)) === width;
      chars[col] = isPlain ? String.fromCodePoint(code) : this.#cluster(line.getString(col), width);
      if (width === 2) {
        col++;
        chars[col] = '';
        if (ownStyles) ownStyles[col] = style;
      }
    }
    const styles = ownStyles ?? plainStyles(cols);
    const { text } = isAscii
      ? makeRow(chars.slice(0, writtenCols), styles)
      : makeSeparatedRow(chars, ownStyles ?? [...styles], wrapped, this.#widths);
    return { chars, styles, wrapped, text, writtenCols: Math.min(writtenCols, cols) };
  }

  /** xterm leaves old extended attributes in place, so `stale` is used only if `bg` has the `extended` flag. */
  styleOf(fg: number, bg: number, stale: Extended | undefined): Style {
    const extended = bg & BG.extended ? stale : undefined;
    const shape = extended ? (extended._ext >> 26) & 7 : 0;
    const link = extended?.urlId ? this.#links.targetOf(extended.urlId) : null;
    const underline = extended ? extended._ext & COLOR_FIELD : 0;
    const key = `${fg},${bg},${shape},${underline}${link === null ? '' : `,${link}`}`;
    let style = knownStyles.get(key);
    if (style) return style;
    style = makeStyle({
      ...Object.fromEntries(Object.entries(FG).map(([name, bit]) => [name, (fg & bit) !== 0])),
      ...Object.fromEntries(Object.entries(BG).map(([name, bit]) => [name, (bg & bit) !== 0])),
      fg: colorOf(fg),
      bg: colorOf(bg),
      underlineStyle: UNDERLINES[shape - 1] ?? 'single',
      underlineColor: underlineColorOf(underline),
      link,
    });
    if (knownStyles.size >= 4096) knownStyles.clear();
    knownStyles.set(key, style);
    return style;
  }

  /** Removes characters that would reorder or break a golden's line. Returns a substitute if the width is wrong. */
  #cluster(text: string, width: number): string {
    const kept = Array.from(text.replace(/[\p{Bidi_Control}\p{Zl}\p{Zp}]/gu, ''))
      .slice(0, MOST_CLUSTER_CODE_POINTS)
      .join('');
    const columns = toColumns(kept, this.#widths);
    if (columns[0] === kept && columns.length === width) return kept;
    if (width === 2) return '\uff1f';
    return widensAmbiguous(this.#widths) ? '?' : '\ufffd';
  }
}

/** Whether a row continues the one above. xterm keeps its wrap flag even after the end of that row is erased. */
function continues({ lines }: XtermBuffer, index: number, cols: number): boolean {
  const line = lines.get(index);
  if (!line.isWrapped || index === 0) return line.isWrapped;
  const above = lines.get(index - 1);
  const isWritten = (col: number): boolean => contentAt(above._data, col) !== 1 << WIDTH_SHIFT && col < above.length;
  return isWritten(cols - 1) || (line.getWidth(0) === 2 && isWritten(cols - 2));
}

function bytesOf({ _data }: Line, cols: number): Uint8Array {
  return new Uint8Array(_data.buffer, _data.byteOffset, Math.min(cols * 12, _data.byteLength));
}

/** Serializes the data that a row stores outside the three words of each cell. */
function extrasOf(line: Line, cols: number): string {
  let extras = '';
  for (let col = 0; col < cols; col++) {
    if (contentAt(line._data, col) & IS_CLUSTER) extras += `${line._combined[col]};`;
    if (backgroundAt(line._data, col) & BG.extended) {
      extras += `${line._extendedAttrs[col]?._ext},${line._extendedAttrs[col]?.urlId};`;
    }
  }
  return extras;
}

function isCurrent({ data, extras, row }: CapturedRow, line: Line, cols: number): boolean {
  if (row.chars.length !== cols) return false;
  if (Buffer.compare(data, bytesOf(line, cols)) !== 0) return false;
  return extras === '' || extras === extrasOf(line, cols);
}
