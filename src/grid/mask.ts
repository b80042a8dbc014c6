import { getOrCreate } from '../support/collections.js';
import { itemAt } from '../support/required.js';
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
import { makeRow, type Grid, type Span } from './grid.js';
import { revealed } from './look.js';
import { toNeedle, type Marker } from './marker.js';
import { REGION_RULES, type Region } from './region.js';
import { replaceInPadding } from './replace-padded.js';
import { search } from './search.js';
import { PLAIN, type Style } from './style.js';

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

function cover(grid: Grid, spans: readonly Span[]): Grid {
  if (spans.length === 0) return grid;
  const edits = new Map<number, { chars: string[]; styles: Style[] }>();
  for (const { row, col, width } of spans) {
    const original = itemAt(grid.rows, row);
    const { chars, styles } = getOrCreate(edits, row, () => ({
      chars: [...original.chars],
      styles: [...original.styles],
    }));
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
    return (grid) => replaceInPadding(grid, needle, mask.replace as string);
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
