import {
  checkExpectation,
  checkOptions,
  invalid,
  isRecord,
  isRegExp,
  rule,
  show,
  type Rule,
} from '../support/validate.js';
import { makeRow, makeSeparatedRow, type Cursor, type Grid, type Row, type Span } from './grid.js';
import { toNeedle, type Marker, type Needle } from './marker.js';
import { REGION_RULES, type Region } from './region.js';
import { search } from './search.js';
import { PLAIN, type Style } from './style.js';
import { toColumns } from './width.js';

/** A mask for text of varying length. The row's next gap takes up the difference, so borders keep their column. */
export interface ReplaceMask {
  readonly pattern: Marker;
  /** Literal text to stand in for each match. */
  readonly replace: string;
}

/** Hides what changes from run to run: each match of a marker, a rectangle, or text to replace. */
export type Mask = Marker | Region | ReplaceMask;

/** Masks, ready to apply. */
export type Masker = (grid: Grid) => Grid;

export const NO_MASK: Masker = (grid) => grid;

/** Concealed text is kept in a golden, so a mask must find it too. */
const revealed = (rows: readonly Row[]): Row[] =>
  rows.map((row) =>
    row.styles.some((style) => style.hidden)
      ? makeRow(
          row.chars,
          row.styles.map(() => PLAIN),
          row.wrapped,
        )
      : row,
  );

function cover(grid: Grid, spans: readonly Span[]): Grid {
  if (spans.length === 0) return grid;
  const edits = new Map<number, { chars: string[]; styles: Style[] }>();
  for (const { row, col, width } of spans) {
    const { chars, styles } = edits.get(row) ?? {
      chars: [...grid.rows[row]!.chars],
      styles: [...grid.rows[row]!.styles],
    };
    edits.set(row, { chars, styles });
    if (chars[col] === '') chars[col - 1] = ' ';
    if (chars[col + width] === '') chars[col + width] = ' ';
    chars.fill('▒', col, col + width);
    styles.fill(PLAIN, col, col + width);
  }
  const rows = grid.rows.map((row, index) => {
    const edit = edits.get(index);
    return edit ? makeRow(edit.chars, edit.styles, row.wrapped) : row;
  });
  return { ...grid, rows };
}

/** A mask outlives a resize, so a rectangle is cut to the screen and not refused. */
function rectangle(grid: Grid, region: Region): Span[] {
  const range = (start: number = 0, length: number = Infinity, size: number): [number, number] => {
    const from = start < 0 ? start + size : start;
    return [Math.max(from, 0), Math.min(from + length, size)];
  };
  const [top, bottom] = range(region.row, region.rows, grid.rows.length);
  const [col, right] = range(region.col, region.cols, grid.cols);
  if (col >= right) return [];
  return Array.from({ length: Math.max(bottom - top, 0) }, (_, index) => ({
    row: top + index,
    col,
    width: right - col,
  }));
}

interface MovingCell {
  readonly char: string;
  readonly style: Style;
  /** The column that it came from; absent for a new cell. */
  readonly from?: number;
  readonly isStandIn?: true;
}

type Replacement = Span & { readonly standIn: readonly string[] };

function replaceInRow(row: Row, spans: readonly Replacement[]): MovingCell[] {
  const cells: MovingCell[] = [];
  let surplus = 0;
  for (let col = 0, next = 0; col < row.chars.length;) {
    const span = spans[next];
    if (span && span.col <= col) {
      for (const char of span.standIn) cells.push({ char, style: PLAIN, isStandIn: true });
      surplus += span.standIn.length - (span.col + span.width - col);
      col = span.col + span.width;
      next++;
      continue;
    }
    let gap = 0;
    while (row.chars[col + gap] === ' ' && col + gap !== span?.col) gap++;
    const atEdge = col + gap === row.chars.length;
    if (gap < 2 && !atEdge) {
      cells.push({ char: row.chars[col]!, style: row.styles[col]!, from: col++ });
      continue;
    }
    const kept = Math.max(gap - surplus, atEdge ? 0 : 1);
    for (let i = 0; i < kept; i++) {
      cells.push({ char: ' ', style: row.styles[col + Math.min(i, gap - 1)]!, ...(i < gap && { from: col + i }) });
    }
    surplus -= gap - kept;
    col += gap;
  }
  // With no room left, the stand-in gives way: the program's own text is never pushed off the row.
  for (let i = cells.length - 1; i >= 0 && (surplus > 0 || cells[i + 1]?.char === ''); i--) {
    if (!cells[i]!.isStandIn) continue;
    if (cells[i]!.char === '') cells[i - 1] = { char: ' ', style: PLAIN, isStandIn: true };
    if (surplus-- <= 0) break;
    cells.splice(i, 1);
  }
  while (cells.length < row.chars.length) cells.push({ char: ' ', style: PLAIN });
  return cells;
}

/** What to replace in each row. A match stays within a line, and where that wraps, its first row gets the stand-in. */
function replacements(rows: readonly Row[], needle: Needle, standIn: readonly string[]): Replacement[][] {
  const found = rows.map((): Replacement[] => []);
  for (let top = 0, end = 1; top < rows.length; top = end++) {
    while (rows[end]?.wrapped) end++;
    for (const { spans } of search(rows.slice(top, end), needle))
      for (const [at, span] of spans.entries())
        found[top + span.row]!.push({ ...span, standIn: at === 0 ? standIn : [] });
  }
  return found;
}

function replace(grid: Grid, needle: Needle, standIn: string): Grid {
  let cursor: Cursor | undefined = grid.cursor;
  const found = replacements(revealed(grid.rows), needle, toColumns(standIn, grid.widths));
  const rows = grid.rows.map((row, index) => {
    if (found[index]!.length === 0) return row;
    const cells = replaceInRow(row, found[index]!);
    if (cursor?.row === index) {
      const { col } = cursor;
      const moved = cells.findIndex((cell) => cell.from !== undefined && cell.from >= col);
      cursor = { ...cursor, col: moved < 0 ? grid.cols - 1 : moved };
    }
    const chars = cells.map((cell) => cell.char);
    const styles = cells.map((cell) => cell.style);
    return makeSeparatedRow(chars, styles, row.wrapped, grid.widths);
  });
  return { ...grid, rows, cursor };
}

const assertStandIn = rule('text on one line', (value) => typeof value === 'string' && !/\p{Cc}/u.test(value));

function compileMask(mask: unknown, name: string): Masker {
  if (typeof mask === 'string' || isRegExp(mask)) {
    const needle = toNeedle(mask, name);
    return (grid) =>
      cover(
        grid,
        search(revealed(grid.rows), needle).flatMap((hit) => hit.spans),
      );
  }
  if (!isRecord(mask)) {
    throw invalid(`${name} must be a string, a RegExp, a rectangle or { pattern, replace }, but got ${show(mask)}.`);
  }
  if ('pattern' in mask || 'replace' in mask) {
    checkOptions(mask, { pattern: toNeedle, replace: assertStandIn }, name);
    assertStandIn(mask.replace, `${name}: replace`);
    const needle = toNeedle(mask.pattern, `${name}: pattern`);
    return (grid) => replace(grid, needle, mask.replace as string);
  }
  const region = checkExpectation(mask as Region, REGION_RULES, name);
  return (grid) => cover(grid, rectangle(grid, region));
}

/** Checks one mask or a list, and gives the function that applies them in order. */
export function compileMasks(masks: Mask | readonly Mask[] | undefined, name: string = 'A mask'): Masker {
  const steps = (masks === undefined ? [] : [masks].flat()).map((mask) => compileMask(mask, name));
  return steps.length === 0 ? NO_MASK : (grid) => steps.reduce((masked, step) => step(masked), grid);
}

export const assertMasks: Rule = (value, name) => void compileMasks(value as Mask, name);
