import { getOrCreate } from '../../support/collections.js';
import { itemAt } from '../../support/required.js';
import {
  assertBoolean,
  checkExpectation,
  checkOptions,
  invalid,
  isRecord,
  isRegExp,
  oneOf,
  rule,
  type Rule,
  show,
} from '../../support/validate.js';
import { type Grid, makeRow, type Row, type Span } from '../cells/grid.js';
import { replaceInLinks } from '../cells/links.js';
import { revealed } from '../cells/look.js';
import { type Region, REGION_RULES } from '../cells/region.js';
import { PLAIN, type Style } from '../cells/style.js';
import { isTranscript, mapSections } from '../cells/transcript.js';
import { type Marker, type TextNeedle, toTextNeedle } from '../search/marker.js';
import { search } from '../search/search.js';
import { replaceFlowing } from './replace-flowing.js';
import type { TextReplacement } from './replace-lines.js';
import { type GapChoice, replaceInPadding } from './replace-padded.js';

/** A mask for text of varying length. On a screen, the row's next gap takes up the difference, unless it flows. */
export interface ReplaceMask {
  readonly pattern: Marker;
  /** Literal text to stand in for each match. */
  readonly replace: string;
  /** Which gap takes up the difference: the next, or the widest before a border. The default is `'next'`. */
  readonly gap?: GapChoice;
  /** For a value in running text on a screen: the text after it moves, and a soft-wrapped line is wrapped anew. */
  readonly flow?: boolean;
  /** As with the ready-made masks, it flows, each gap beside it becomes one blank, and borders keep their columns. */
  readonly fixGaps?: boolean;
  /** @internal With `fixGaps`, each match of this becomes a slash. */
  readonly backslashes?: RegExp;
}

/** Hides what changes from run to run: each match of a marker, a rectangle, or text to replace. */
export type Mask = Marker | Region | ReplaceMask;

/** Masks, ready to apply. */
export type Masker = (grid: Grid) => Grid;

/** Stands in each cell that a mask covers. */
export const MASK_CHAR = '▒';

export const NO_MASK: Masker = (grid) => grid;

export function cover(grid: Grid, spans: readonly Span[]): Grid {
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
    chars.fill(MASK_CHAR, col, col + width);
    styles.fill(PLAIN, col, col + width);
  }
  const rows = grid.rows.map((row, index) => {
    const edit = edits.get(index);
    return edit ? { ...row, ...makeRow(edit.chars, edit.styles, row.wrapped) } : row;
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

function coverMatches(grid: Grid, needle: TextNeedle): Grid {
  const spansIn = (rows: readonly Row[]): Span[] =>
    search(revealed(rows), { text: needle }).flatMap((hit) => hit.spans);
  const covered = isTranscript(grid)
    ? mapSections(grid, (rows) => cover({ ...grid, rows }, spansIn(rows)).rows)
    : cover(grid, spansIn(grid.rows));
  return replaceInLinks(covered, needle, (match) => MASK_CHAR.repeat(match.length));
}

function replacing(replacements: readonly TextReplacement[], flows: boolean, gap: GapChoice = 'next'): Masker {
  return (grid) => {
    const { needle, standIn } = itemAt(replacements, 0);
    let masked =
      flows || isTranscript(grid) ? replaceFlowing(grid, replacements) : replaceInPadding(grid, needle, standIn, gap);
    for (const each of replacements) masked = replaceInLinks(masked, each.needle, () => each.standIn);
    return masked;
  };
}

export const isRectangle = (mask: unknown): boolean => isRecord(mask) && !('pattern' in mask || 'replace' in mask);

const fixesGaps = (mask: unknown): boolean => isRecord(mask) && mask.fixGaps === true;

function toReplacement(mask: ReplaceMask, name: string): TextReplacement {
  checkOptions(
    mask,
    {
      pattern: toTextNeedle,
      replace: assertStandIn,
      gap: oneOf('next', 'widest'),
      flow: assertBoolean,
      fixGaps: assertBoolean,
      backslashes: toTextNeedle,
    },
    name,
  );
  assertStandIn(mask.replace, `${name}: replace`);
  return {
    needle: toTextNeedle(mask.pattern, `${name}: pattern`),
    standIn: mask.replace,
    fixesGaps: fixesGaps(mask),
  };
}

function toReplacements(mask: ReplaceMask, name: string): TextReplacement[] {
  const replacement = toReplacement(mask, name);
  if (!mask.backslashes) return [replacement];
  return [replacement, { needle: toTextNeedle(mask.backslashes, name), standIn: '/', fixesGaps: false, isText: true }];
}

function compileMask(mask: unknown, name: string): Masker {
  if (typeof mask === 'string' || isRegExp(mask)) {
    const needle = toTextNeedle(mask, name);
    return (grid) => coverMatches(grid, needle);
  }
  if (!isRecord(mask)) {
    throw invalid(`${name} must be a string, a RegExp, a rectangle or { pattern, replace }, but got ${show(mask)}.`);
  }
  if (!isRectangle(mask)) {
    const replaceMask = mask as unknown as ReplaceMask;
    return replacing([toReplacement(replaceMask, name)], replaceMask.flow === true, replaceMask.gap);
  }
  const region = checkExpectation(mask as Region, REGION_RULES, name);
  // A terminal's masks serve its transcript too, in which a rectangle means nothing.
  return (grid) => (isTranscript(grid) ? grid : cover(grid, rectangle(grid, region)));
}

/** Checks one mask or a list, and gives the function that applies them: in order, but those that fix gaps last. */
export function compileMasks(masks: Mask | readonly Mask[] | undefined, name: string = 'A mask'): Masker {
  const all = masks === undefined ? [] : [masks].flat();
  const steps = all.filter((mask) => !fixesGaps(mask)).map((mask) => compileMask(mask, name));
  const values = all.filter(fixesGaps).flatMap((mask) => toReplacements(mask as ReplaceMask, name));
  if (values.length > 0) steps.push(replacing(values, true));
  return chainMaskers(steps);
}

/** @internal */
export function chainMaskers(maskers: readonly Masker[]): Masker {
  const steps = maskers.filter((masker) => masker !== NO_MASK);
  return steps.length === 0 ? NO_MASK : (grid) => steps.reduce((masked, step) => step(masked), grid);
}

export const assertMasks: Rule = (value, name) => void compileMasks(value as Mask, name);
