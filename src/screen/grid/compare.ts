import { getOrCreate } from '../../support/collections.js';
import { itemAt } from '../../support/required.js';
import { alignLines } from './align-lines.js';
import { alignRows, isEmptyRow, type RowPair } from './align.js';
import { compareImages } from './compare-images.js';
import { type Grid, padGrid, padRow, type PipedStream, type Row, type Span, spansWhere, styleAt } from './grid.js';
import { withoutImages } from './images.js';
import { cursorWords, lookOf, sameCell, sameRow } from './look.js';
import { blankLook, type Style } from './style.js';
import { isTranscript } from './transcript.js';

/** One way in which two grids differ. `row` counts in the second grid, and `oldRow` in the first. `styles` tells of those that came or went with text. */
export type Change =
  | { readonly kind: 'size' | 'cursor' | 'widths' | 'ending'; readonly from: string; readonly to: string }
  | { readonly kind: 'image'; readonly words: string }
  | { readonly kind: 'inserted'; readonly row: number; readonly text: string; readonly styles: string }
  | { readonly kind: 'removed'; readonly oldRow: number; readonly text: string; readonly styles: string }
  | (Span & {
      readonly kind: 'text';
      readonly oldRow: number;
      readonly from: string;
      readonly to: string;
      readonly styles: string;
    })
  | (Span & {
      readonly kind: 'style';
      readonly oldRow: number;
      readonly text: string;
      readonly from: Style;
      readonly to: Style;
    });

/** The one span that covers all changed text, grown to whole words so that it reads well. */
function changedText(a: Row, b: Row): [start: number, end: number] {
  let start = a.chars.findIndex((char, col) => char !== b.chars[col]);
  if (start < 0) return [0, 0];
  let end = a.chars.findLastIndex((char, col) => char !== b.chars[col]) + 1;
  const inWord = (col: number): boolean => /^$|[\p{L}\p{N}]/u.test(a.chars[col] ?? ' ');
  while (start > 0 && inWord(start - 1)) start--;
  while (inWord(end)) end++;
  return [start, end];
}

/** `plain, bold red`: the styles that can be seen in some cells of a row's look. */
function stylesIn({ chars, styles }: Row, start: number = 0, end: number = chars.length): string {
  const shown = styles.slice(start, end).filter((style, at) => style.words !== '' || chars[start + at] !== ' ');
  return [...new Set(shown.map((style) => style.words || 'plain'))].join(', ');
}

/** The styles of text that is on one side only, unless it has none. */
const stylesAlone = (styles: string): string => (styles === 'plain' ? '' : styles);

/** What to say of the styles of changed text. Concealed text is named even if its style is as it was. */
function describeTextStyles(oldStyles: string, styles: string): string {
  if (oldStyles === styles) return styles.includes('hidden') ? styles : '';
  return oldStyles && styles ? `${oldStyles} → ${styles}` : stylesAlone(oldStyles + styles);
}

const textOf = (row: Row, start: number, end: number): string => row.chars.slice(start, end).join('');

/** Whether a cell has a style, or is a blank on which that style would look the same. */
function fitsStyle(row: Row, col: number, style: Style): boolean {
  const { words } = styleAt(row, col);
  return words === style.words || (row.chars[col] === ' ' && words === blankLook(style).words);
}

/** Each stretch of cells that kept its text, and went from one style to another. */
function findRestyles(a: Row, b: Row, place: Required<RowPair>, isRestyled: (col: number) => boolean): Change[] {
  const changes: Change[] = [];
  for (let col = 0; col < a.chars.length; col++) {
    if (!isRestyled(col)) continue;
    const from = styleAt(a, col);
    const to = styleAt(b, col);
    const continues = (at: number): boolean =>
      at < a.chars.length && a.chars[at] === b.chars[at] && fitsStyle(a, at, from) && fitsStyle(b, at, to);
    let last = col;
    for (let at = col; continues(at); at++) {
      if (isRestyled(at) || a.chars[at] === '') last = at;
    }
    const text = textOf(b, col, last + 1);
    const shown = (style: Style): Style => (/^ +$/.test(text) ? blankLook(style) : style);
    changes.push({ kind: 'style', ...place, col, width: last + 1 - col, text, from: shown(from), to: shown(to) });
    col = last;
  }
  return changes;
}

function compareRows(before: Row, after: Row, place: Required<RowPair>): Change[] {
  const a = lookOf(before);
  const b = lookOf(after);
  const [start, end] = changedText(a, b);
  const oldStyles = stylesIn(a, start, end);
  const newStyles = stylesIn(b, start, end);
  // Where both the text and its styles changed, the letters that happen to be the same are no change of their own.
  const isOneChange = oldStyles !== newStyles && !oldStyles.includes(',') && !newStyles.includes(',');
  const restyles = findRestyles(a, b, place, (col) => {
    const isPartOfTextChange = isOneChange && col >= start && col < end;
    return a.chars[col] === b.chars[col] && a.chars[col] !== '' && !sameCell(a, b, col) && !isPartOfTextChange;
  });
  if (end === start) return restyles;
  const texts = { from: textOf(a, start, end), to: textOf(b, start, end) };
  const styles = describeTextStyles(oldStyles, newStyles);
  return [{ kind: 'text', ...place, col: start, width: end - start, ...texts, styles }, ...restyles];
}

/** All that differs between two grids, and the cells of each that it touches. */
export interface Comparison {
  readonly changes: readonly Change[];
  readonly before: readonly Span[];
  readonly after: readonly Span[];
}

/** The spans where two rows of one length look different. */
export function changedSpans(a: Row, b: Row, row: number): Span[] {
  const differs = (col: number): boolean => col >= 0 && col < a.chars.length && !sameCell(a, b, col);
  // A wide character is marked whole, and so is a phrase, though a blank in it cannot show a new colour.
  const isMarked = (col: number): boolean =>
    differs(col) || (differs(col - 1) && (b.chars[col] === '' || (b.chars[col] === ' ' && differs(col + 1))));
  return a === b ? [] : spansWhere(row, a.chars.length, isMarked);
}

function describeLoneRow(row: Row): { text: string; styles: string } {
  return { text: row.text, styles: stylesAlone(stylesIn(lookOf(row))) };
}

function spanOfText(rows: readonly Row[], row: number): Span {
  const lastCol = itemAt(rows, row).chars.findLastIndex((char) => char !== ' ');
  return { row, col: 0, width: Math.max(lastCol + 1, 1) };
}

type Setting = Extract<Change, { kind: 'size' | 'cursor' | 'widths' | 'ending' }>['kind'];

function compareSetting(first: Grid, second: Grid, kind: Setting, describe: (grid: Grid) => string): Change[] {
  const from = describe(first);
  const to = describe(second);
  return from === to ? [] : [{ kind, from, to }];
}

/** A row on one side alone counts only up to that side's last row that is not empty. */
function comparePairs(oldRows: readonly Row[], rows: readonly Row[], pairs: readonly RowPair[]): Comparison {
  const changes: Change[] = [];
  const marks = { before: [] as Span[], after: [] as Span[] };
  const lastOldRow = oldRows.findLastIndex((row) => !isEmptyRow(row));
  const lastRow = rows.findLastIndex((row) => !isEmptyRow(row));
  for (const { oldRow, row } of pairs) {
    if (oldRow !== undefined && row !== undefined) {
      const before = padRow(itemAt(oldRows, oldRow), itemAt(rows, row).chars.length);
      const after = padRow(itemAt(rows, row), before.chars.length);
      if (sameRow(before, after)) continue;
      for (const change of compareRows(before, after, { oldRow, row })) changes.push(change);
      for (const span of changedSpans(before, after, row)) {
        marks.after.push(span);
        marks.before.push({ ...span, row: oldRow });
      }
    } else if (row !== undefined && row <= lastRow) {
      changes.push({ kind: 'inserted', row, ...describeLoneRow(itemAt(rows, row)) });
      marks.after.push(spanOfText(rows, row));
    } else if (oldRow !== undefined && oldRow <= lastOldRow) {
      changes.push({ kind: 'removed', oldRow, ...describeLoneRow(itemAt(oldRows, oldRow)) });
      marks.before.push(spanOfText(oldRows, oldRow));
    }
  }
  return { changes, ...marks };
}

function spansWithin(grid: Grid, spans: readonly Span[]): Span[] {
  return spans
    .filter((span) => span.row < grid.rows.length && span.col < grid.cols)
    .map((span) => ({ ...span, width: Math.min(span.width, grid.cols - span.col) }));
}

function compareScreens(first: Grid, second: Grid): Comparison {
  const cols = Math.max(first.cols, second.cols);
  const height = Math.max(first.rows.length, second.rows.length);
  const oldRows = padGrid(first, cols, height).rows;
  const rows = padGrid(second, cols, height).rows;
  const cells = comparePairs(oldRows, rows, alignRows(oldRows, rows));
  const changes = [
    ...compareSetting(first, second, 'size', (grid) => `${grid.cols}x${grid.rows.length}`),
    ...compareSetting(first, second, 'widths', (grid) => grid.widths),
    ...cells.changes,
    ...compareSetting(first, second, 'cursor', (grid) => cursorWords(grid.cursor) || 'left out'),
  ];
  return { changes, before: spansWithin(first, cells.before), after: spansWithin(second, cells.after) };
}

const headingIndexes = new WeakMap<Grid, number[]>();

function streamAt(grid: Grid, row: number): PipedStream | undefined {
  const indexes = getOrCreate(headingIndexes, grid, () =>
    grid.rows.flatMap(({ opens }, index) => (opens ? [index] : [])),
  );
  return grid.rows[indexes.findLast((index) => index < row) ?? -1]?.opens;
}

/** Names the stream of a line that came or went, since it may only have moved to another. */
function withSection(change: Change, first: Grid, second: Grid): Change {
  if (change.kind !== 'inserted' && change.kind !== 'removed') return change;
  const stream = change.kind === 'inserted' ? streamAt(second, change.row) : streamAt(first, change.oldRow);
  return stream ? { ...change, styles: [`in ${stream}`, change.styles].filter(Boolean).join(', ') } : change;
}

/** One of the two may be a screen, where a test has changed what it takes its golden of. */
function compareTranscripts(first: Grid, second: Grid): Comparison {
  const cells = comparePairs(first.rows, second.rows, alignLines(first.rows, second.rows));
  const ending = compareSetting(first, second, 'ending', (grid) => grid.ending ?? 'none (a screen)');
  const changes = cells.changes.map((change) => withSection(change, first, second));
  return { ...cells, changes: [...ending, ...changes] };
}

const textOfGrid = (grid: Grid): Grid => ({ ...grid, rows: grid.rows.map(withoutImages) });

export function compare(first: Grid, second: Grid): Comparison {
  const hasTranscript = isTranscript(first) || isTranscript(second);
  const compareText = hasTranscript ? compareTranscripts : compareScreens;
  const text = compareText(textOfGrid(first), textOfGrid(second));
  const images = compareImages(first, second);
  return {
    changes: [...images.map(({ words }): Change => ({ kind: 'image', words })), ...text.changes],
    before: [...images.flatMap(({ before }) => before), ...text.before],
    after: [...images.flatMap(({ after }) => after), ...text.after],
  };
}
