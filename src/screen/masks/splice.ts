// The first step of a mask that replaces text: swaps each match for its stand-in, the replacement text. A layout then
// arranges the cells.
import { itemAt } from '../../support/collections.js';
import { charAt, makeSeparatedRow, type Row, styleAt } from '../cells/grid.js';
import { revealed } from '../cells/look.js';
import { PLAIN, type Style } from '../cells/style.js';
import { toColumns, type WidthModel } from '../cells/width.js';
import type { TextNeedle } from '../search/marker.js';
import { matchRanges, joinNormalized, normalized } from '../search/search.js';

/**
 * How a line is laid out once its length has changed:
 * - `next gap` and `widest gap`: that gap absorbs the difference. In a transcript, which has no padding, text flows.
 * - `flow`: the text after the stand-in moves, and a screen's line is rewrapped.
 * - `fixed gaps`: it flows, each gap beside it becomes one blank, and borders keep their columns.
 * - `text`: it flows, and the stand-in keeps the style of what it replaces.
 */
export type Layout = 'next gap' | 'widest gap' | 'flow' | 'fixed gaps' | 'text';

export interface TextReplacement {
  readonly needle: TextNeedle;
  readonly standIn: string;
  readonly layout: Layout;
}

/** A position in the lines. For the line break, `col` is the length of the line. */
export interface LinePosition {
  readonly line: number;
  readonly col: number;
}

export interface EditedCell {
  readonly char: string;
  readonly style: Style;
  /** The original position. For a stand-in, the start of its match. Undefined for an added blank. */
  readonly from?: LinePosition;
  readonly standsInFor?: TextReplacement;
}

/** One new line in place of those from `firstLine` to `lastLine`. */
export interface LineEdit {
  readonly firstLine: number;
  readonly lastLine: number;
  readonly cells: readonly EditedCell[];
}

/** A range of cells that a stand-in replaces. If it spans lines, they are joined. */
export interface Cut {
  readonly from: LinePosition;
  readonly to: LinePosition;
  readonly standIn: string;
  readonly replacement: TextReplacement;
}

interface Found {
  readonly start: number;
  readonly end: number;
  readonly replacement: TextReplacement;
}

/** The matches in reading order. If two overlap, the replacement listed first wins. */
function findAll(text: string, replacements: readonly TextReplacement[]): Found[] {
  const found: Found[] = [];
  const isTaken = new Uint8Array(text.length);
  for (const replacement of replacements) {
    for (const [start, end] of matchRanges(text, replacement.needle)) {
      if (start === end || isTaken.subarray(start, end).includes(1)) continue;
      isTaken.fill(1, start, end);
      found.push({ start, end, replacement });
    }
  }
  return found.sort((a, b) => a.start - b.start);
}

/** Converts text offsets to cell positions. Offsets must be passed in ascending order. */
class PositionFinder {
  readonly #lines: readonly Row[];
  readonly #texts: readonly string[];
  #line: number = 0;
  #lineStart: number = 0;
  #col: number = 0;
  #colStart: number = 0;

  constructor(lines: readonly Row[], texts: readonly string[]) {
    this.#lines = lines;
    this.#texts = texts;
  }

  /** The first cell that starts at or after the offset, or with `'within'`, the cell that holds it. */
  find(offset: number, rounding: 'within' | 'after'): LinePosition {
    while (offset > this.#lineStart + itemAt(this.#texts, this.#line).length) {
      this.#lineStart += itemAt(this.#texts, this.#line).length + 1;
      this.#line++;
      this.#col = 0;
      this.#colStart = this.#lineStart;
    }
    const { chars } = itemAt(this.#lines, this.#line);
    while (this.#col < chars.length) {
      const length = normalized(itemAt(chars, this.#col)).length;
      const isBefore = rounding === 'within' ? this.#colStart + length <= offset : this.#colStart < offset;
      if (!isBefore && length > 0) break;
      this.#colStart += length;
      this.#col++;
    }
    return { line: this.#line, col: this.#col };
  }
}

function copyCells(lines: readonly Row[], { line, col: start }: LinePosition, end: number, cells: EditedCell[]): void {
  const row = itemAt(lines, line);
  for (let col = start; col < Math.min(end, row.chars.length); col++) {
    cells.push({ char: charAt(row, col), style: styleAt(row, col), from: { line, col } });
  }
}

/** The cuts for all matches in whole lines, in reading order. */
export function cutsInLines(lines: readonly Row[], replacements: readonly TextReplacement[]): Cut[] {
  const texts = revealed(lines).map((line) => line.text);
  const { parts, text } = joinNormalized(texts, '\n');
  const finder = new PositionFinder(lines, parts);
  return findAll(text, replacements).map(({ start, end, replacement }) => ({
    from: finder.find(start, 'within'),
    to: finder.find(end, 'after'),
    standIn: replacement.standIn,
    replacement,
  }));
}

/** Applies the cuts, and returns an edit for each changed line. */
export function splice(lines: readonly Row[], cuts: readonly Cut[], widths: WidthModel): LineEdit[] {
  const edits: LineEdit[] = [];
  let open: { firstLine: number; cells: EditedCell[]; next: LinePosition } | undefined;
  function closeEdit(): void {
    if (!open) return;
    copyCells(lines, open.next, Infinity, open.cells);
    edits.push({ firstLine: open.firstLine, lastLine: open.next.line, cells: open.cells });
  }
  for (const { from, to, standIn, replacement } of cuts) {
    if (open?.next.line !== from.line) {
      closeEdit();
      open = { firstLine: from.line, cells: [], next: { line: from.line, col: 0 } };
    }
    copyCells(lines, open.next, from.col, open.cells);
    const look =
      replacement.layout === 'text'
        ? { style: styleAt(itemAt(lines, from.line), from.col) }
        : { style: PLAIN, standsInFor: replacement };
    for (const char of toColumns(standIn, widths)) open.cells.push({ char, from, ...look });
    open.next = to;
  }
  closeEdit();
  return edits;
}

export function rowOfCells(cells: readonly EditedCell[], wrapped: boolean, widths: WidthModel): Row {
  const chars = cells.map((cell) => cell.char);
  const styles = cells.map((cell) => cell.style);
  return makeSeparatedRow(chars, styles, wrapped, widths);
}

/** Pads or shortens cells to `width`. Only stand-ins are shortened, so the program's own text is never lost. */
export function fitTo(width: number, cells: readonly EditedCell[], padding: EditedCell): EditedCell[] {
  const fitted = [...cells];
  for (let at = fitted.length - 1; at >= 0 && fitted.length > width; at--) {
    const { char, standsInFor } = itemAt(fitted, at);
    if (!standsInFor) continue;
    fitted.splice(at, 1);
    if (char === '') fitted[at - 1] = { char: ' ', style: PLAIN, standsInFor };
  }
  while (fitted.length < width) fitted.push(padding);
  return fitted;
}

/** Whether a cell is a blank that is not part of a stand-in. */
export const isBlank = (cell: EditedCell): boolean => cell.char === ' ' && !cell.standsInFor;
