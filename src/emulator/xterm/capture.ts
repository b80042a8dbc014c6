import { makeRow, makeSeparatedRow, type Row } from '../../grid/grid.js';
import { makeStyle, PALETTE, PLAIN, UNDERLINES, type Color, type Style } from '../../grid/style.js';
import { advance, toColumns, widthIn, type Widths } from '../../grid/width.js';
import { BG, CODE_POINT, FG, IS_CLUSTER, WIDTH_SHIFT, type Extended, type Line } from './internals.js';
import { LONGEST_CLUSTER } from './printing.js';
import type { Xterm } from './xterm.js';

const ASCII = Array.from({ length: 128 }, (_, code) => String.fromCharCode(code || 32));

/** All terminals share their styles, and so whatever has been worked out about each. */
const knownStyles = new Map<string, Style>();

function colorOf(word: number): Color {
  const mode = (word >> 24) & 3;
  if (mode === 3) return `#${(word & 0xffffff).toString(16).padStart(6, '0')}`;
  return mode === 0 ? 'default' : PALETTE[word & 0xff]!;
}

interface Known {
  readonly data: Uint8Array;
  readonly extras: string;
  readonly row: Row;
}

/** Turns xterm's rows into ours. A row that has not changed is the same object as last time. */
export class Capture {
  readonly #xterm: Xterm;
  readonly #widths: Widths;
  /** Whether the row read last had a cluster, a link or a shaped underline. */
  #hadExtras: boolean = false;
  #known = new Map<Line, Known>();

  constructor(xterm: Xterm, widths: Widths) {
    this.#xterm = xterm;
    this.#widths = widths;
  }

  viewport(): Row[] {
    const known = new Map<Line, Known>();
    const rows: Row[] = [];
    let entry: Known | undefined;
    let above = this.#xterm.lineAbove;
    const { cols, rows: height } = this.#xterm.terminal;
    for (let index = 0; index < height; index++) {
      const line = this.#xterm.line(index);
      const wrapped = continues(line, above, cols);
      // Equal neighbours, as blank rows are, share one row too.
      entry = [this.#known.get(line), entry].find(
        (each) => each?.row.wrapped === wrapped && isCurrent(each, line, cols),
      );
      if (!entry) {
        entry = {
          data: bytesOf(line, cols).slice(),
          row: this.#row(line, wrapped),
          extras: this.#hadExtras ? extrasOf(line, cols) : '',
        };
      }
      known.set(line, entry);
      rows.push(entry.row);
      above = line;
    }
    this.#known = known;
    return rows;
  }

  /** Lines that follow one another. */
  rows(lines: readonly Line[]): Row[] {
    return lines.map((line, index) => this.#row(line, continues(line, lines[index - 1], this.#xterm.terminal.cols)));
  }

  #row(line: Line, wrapped: boolean): Row {
    const { cols } = this.#xterm.terminal;
    const data = line._data;
    const chars = Array<string>(cols).fill(' ');
    const styles = Array<Style>(cols).fill(PLAIN);
    let fg = 0;
    let bg = 0;
    let style = PLAIN;
    let isAscii = true;
    this.#hadExtras = false;
    for (let col = 0, end = Math.min(cols, line.length); col < end; col++) {
      const content = data[col * 3]!;
      if (data[col * 3 + 1] !== fg || data[col * 3 + 2] !== bg || bg & BG.extended) {
        fg = data[col * 3 + 1]!;
        bg = data[col * 3 + 2]!;
        style = this.style(fg, bg, line._extendedAttrs[col]);
      }
      styles[col] = style;
      if (content & IS_CLUSTER || data[col * 3 + 2]! & BG.extended) this.#hadExtras = true;
      const code = content & (CODE_POINT | IS_CLUSTER);
      if (code < 128) {
        chars[col] = ASCII[code]!;
        continue;
      }
      isAscii = false;
      // Half of a wide character, left by an erase or a resize, shows as a blank.
      const width = content >> WIDTH_SHIFT;
      if (width === 0 || (width === 2 && (col + 1 === end || data[col * 3 + 3]! >> WIDTH_SHIFT !== 0))) continue;
      const isPlain = !(content & IS_CLUSTER) && widthIn(advance(code, 0, this.#widths)) === width;
      chars[col] = isPlain ? String.fromCodePoint(code) : this.#cluster(line.getString(col), width);
      if (width === 2) {
        chars[++col] = '';
        styles[col] = style;
      }
    }
    return isAscii ? makeRow(chars, styles, wrapped) : makeSeparatedRow(chars, styles, wrapped, this.#widths);
  }

  style(fg: number, bg: number, stale: Extended | undefined): Style {
    const extended = bg & BG.extended ? stale : undefined;
    const shape = extended ? (extended._ext >> 26) & 7 : 0;
    const link = extended?.urlId ? this.#xterm.link(extended.urlId) : null;
    const key = `${fg},${bg},${shape}${link === null ? '' : `,${link}`}`;
    let style = knownStyles.get(key);
    if (style) return style;
    style = makeStyle({
      ...Object.fromEntries(Object.entries(FG).map(([name, bit]) => [name, (fg & bit) !== 0])),
      ...Object.fromEntries(Object.entries(BG).map(([name, bit]) => [name, (bg & bit) !== 0])),
      fg: colorOf(fg),
      bg: colorOf(bg),
      underlineStyle: UNDERLINES[shape - 1] ?? 'single',
      link,
    });
    if (knownStyles.size >= 4096) knownStyles.clear();
    knownStyles.set(key, style);
    return style;
  }

  /** A cluster that lays out as the cells it was given, without characters that would reorder or break a golden's line. */
  #cluster(text: string, width: number): string {
    const kept = Array.from(text.replace(/[\p{Bidi_Control}\p{Zl}\p{Zp}]/gu, ''))
      .slice(0, LONGEST_CLUSTER)
      .join('');
    const columns = toColumns(kept, this.#widths);
    if (columns[0] === kept && columns.length === width) return kept;
    return width === 2 ? '\uff1f' : '\ufffd';
  }
}

/** xterm keeps a row's mark of a soft wrap even when the end of the row above has since been erased. */
function continues(line: Line, above: Line | undefined, cols: number): boolean {
  if (!line.isWrapped || !above) return line.isWrapped;
  const isWritten = (col: number): boolean => above._data[col * 3] !== 1 << WIDTH_SHIFT && col < above.length;
  return isWritten(cols - 1) || (line.getWidth(0) === 2 && isWritten(cols - 2));
}

function bytesOf({ _data }: Line, cols: number): Uint8Array {
  return new Uint8Array(_data.buffer, _data.byteOffset, Math.min(cols * 12, _data.byteLength));
}

/** What a row holds outside its three words a cell. */
function extrasOf(line: Line, cols: number): string {
  let extras = '';
  for (let col = 0; col < cols; col++) {
    if (line._data[col * 3]! & IS_CLUSTER) extras += `${line._combined[col]};`;
    if (line._data[col * 3 + 2]! & BG.extended)
      extras += `${line._extendedAttrs[col]?._ext},${line._extendedAttrs[col]?.urlId};`;
  }
  return extras;
}

function isCurrent({ data, extras, row }: Known, line: Line, cols: number): boolean {
  if (row.chars.length !== cols) return false;
  if (Buffer.compare(data, bytesOf(line, cols)) !== 0) return false;
  return extras === '' || extras === extrasOf(line, cols);
}
