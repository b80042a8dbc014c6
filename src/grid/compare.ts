import { padGrid, runsOf, spansWhere, type Grid, type Row, type Span } from './grid.js';
import { cursorWords, isBlankRow, lookOf, sameCell, sameRow } from './look.js';
import { blankLook, type Style } from './style.js';

/** One way in which two grids differ. `row` counts in the second grid, and `oldRow` in the first. `styles` tells of those that came or went with text. */
export type Change =
  | { readonly kind: 'size' | 'cursor' | 'widths'; readonly from: string; readonly to: string }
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

/** A row of each grid, or a row of one alone. */
type Pair = readonly [oldRow: number | undefined, row: number | undefined];

const isEmpty = (row: Row): boolean => isBlankRow(row) && row.chars.every((char) => char === ' ');

/** Pairs rows with the fewest edits, so that a shifted row is one insertion and not a change to every row below. */
function align(before: readonly Row[], after: readonly Row[]): Pair[] {
  const size = before.length;
  const inPlace = before.map((_, index): Pair => [index, index]);
  if (before.filter((row, index) => !sameRow(row, after[index]!)).length < 2 || size > 2000) return inPlace;
  const ids = new Map<string, number>();
  const identify = (row: Row): number => {
    const key = runsOf(lookOf(row))
      .map((run) => `${run.style.words}\n${run.text}`)
      .join('\n');
    return ids.get(key) ?? ids.set(key, ids.size).size - 1;
  };
  const a = before.map(identify);
  const b = after.map(identify);
  // Two edited rows (4) are cheaper than an insertion and a removal (6), unless one of those is a blank row (3 + 1).
  const alone = (rows: readonly Row[]): number[] => rows.map((row) => (isEmpty(row) ? 1 : 3));
  const removal = alone(before);
  const insertion = alone(after);
  const cost = Array.from({ length: size + 1 }, () => new Uint16Array(size + 1));
  const paired = (i: number, j: number): number =>
    i < size && j < size ? cost[i + 1]![j + 1]! + (a[i] === b[j] ? 0 : 2) : Infinity;
  const removed = (i: number, j: number): number => (i < size ? cost[i + 1]![j]! + removal[i]! : Infinity);
  const inserted = (i: number, j: number): number => (j < size ? cost[i]![j + 1]! + insertion[j]! : Infinity);
  for (let i = size; i >= 0; i--) {
    for (let j = i === size ? size - 1 : size; j >= 0; j--)
      cost[i]![j] = Math.min(paired(i, j), removed(i, j), inserted(i, j));
  }
  const pairs: Pair[] = [];
  for (let i = 0, j = 0; i < size || j < size;) {
    const gapFirst = a[i] !== b[j];
    if (gapFirst && cost[i]![j] === inserted(i, j) && a[i] === b[j + 1] && !isEmpty(after[j + 1] ?? after[j]!))
      pairs.push([undefined, j++]);
    else if (gapFirst && cost[i]![j] === removed(i, j) && a[i + 1] === b[j] && !isEmpty(after[j] ?? before[i]!))
      pairs.push([i++, undefined]);
    else if (cost[i]![j] === paired(i, j)) pairs.push([i++, j++]);
    else if (cost[i]![j] === removed(i, j)) pairs.push([i++, undefined]);
    else pairs.push([undefined, j++]);
  }
  return pairs;
}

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

function compareRows(before: Row, after: Row, oldRow: number, row: number): Change[] {
  if (sameRow(before, after)) return [];
  const a = lookOf(before);
  const b = lookOf(after);
  const textOf = (of: Row, start: number, end: number): string => of.chars.slice(start, end).join('');
  const changes: Change[] = [];
  const [start, end] = changedText(a, b);
  const oldStyles = stylesIn(a, start, end);
  const styles = stylesIn(b, start, end);
  // Where both the text and its styles changed, the letters that happen to be the same are no change of their own.
  const isOneChange = oldStyles !== styles && !oldStyles.includes(',') && !styles.includes(',');
  if (end > start) {
    changes.push({
      kind: 'text',
      row,
      oldRow,
      col: start,
      width: end - start,
      from: textOf(a, start, end),
      to: textOf(b, start, end),
      styles:
        oldStyles === styles
          ? /hidden/.test(styles)
            ? styles
            : ''
          : oldStyles && styles
            ? `${oldStyles} → ${styles}`
            : stylesAlone(oldStyles + styles),
    });
  }
  const restyled = (col: number): boolean =>
    a.chars[col] === b.chars[col] &&
    a.chars[col] !== '' &&
    !sameCell(a, b, col) &&
    !(isOneChange && col >= start && col < end);
  for (let col = 0; col < a.chars.length; col++) {
    if (!restyled(col)) continue;
    const first = col;
    const from = a.styles[col]!;
    const to = b.styles[col]!;
    const fits = (of: Row, style: Style, at: number): boolean =>
      of.styles[at]!.words === style.words || (of.chars[at] === ' ' && of.styles[at]!.words === blankLook(style).words);
    for (
      let at = col;
      at < a.chars.length && a.chars[at] === b.chars[at] && fits(a, from, at) && fits(b, to, at);
      at++
    ) {
      if (restyled(at) || a.chars[at] === '') col = at;
    }
    const text = textOf(b, first, col + 1);
    const seen = (style: Style): Style => (/^ +$/.test(text) ? blankLook(style) : style);
    changes.push({
      kind: 'style',
      row,
      oldRow,
      col: first,
      width: col + 1 - first,
      text,
      from: seen(from),
      to: seen(to),
    });
  }
  return changes;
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

export function compare(first: Grid, second: Grid): Comparison {
  const changes: Change[] = [];
  const marks = { before: [] as Span[], after: [] as Span[] };
  const note = (kind: 'size' | 'cursor' | 'widths', describe: (grid: Grid) => string): void => {
    if (describe(first) !== describe(second)) changes.push({ kind, from: describe(first), to: describe(second) });
  };
  note('size', (grid) => `${grid.cols}x${grid.rows.length}`);
  note('widths', (grid) => grid.widths);
  const cols = Math.max(first.cols, second.cols);
  const height = Math.max(first.rows.length, second.rows.length);
  const a = padGrid(first, cols, height).rows;
  const b = padGrid(second, cols, height).rows;
  const [lastOld, lastNew] = [a, b].map((rows) => rows.findLastIndex((row) => !isEmpty(row))) as [number, number];
  const whole = (row: number, of: Row): Span => ({
    row,
    col: 0,
    width: Math.max(of.chars.findLastIndex((char) => char !== ' ') + 1, 1),
  });
  for (const [oldRow, row] of align(a, b)) {
    if (oldRow !== undefined && row !== undefined) {
      changes.push(...compareRows(a[oldRow]!, b[row]!, oldRow, row));
      const spans = changedSpans(a[oldRow]!, b[row]!, row);
      marks.after.push(...spans);
      marks.before.push(...spans.map((span) => ({ ...span, row: oldRow })));
    } else if (row !== undefined && row <= lastNew) {
      changes.push({ kind: 'inserted', row, text: b[row]!.text, styles: stylesAlone(stylesIn(lookOf(b[row]!))) });
      marks.after.push(whole(row, b[row]!));
    } else if (oldRow !== undefined && oldRow <= lastOld) {
      changes.push({
        kind: 'removed',
        oldRow,
        text: a[oldRow]!.text,
        styles: stylesAlone(stylesIn(lookOf(a[oldRow]!))),
      });
      marks.before.push(whole(oldRow, a[oldRow]!));
    }
  }
  note('cursor', (grid) => cursorWords(grid.cursor) || 'left out');
  const within = (grid: Grid, spans: Span[]): Span[] =>
    spans
      .filter((span) => span.row < grid.rows.length && span.col < grid.cols)
      .map((span) => ({ ...span, width: Math.min(span.width, grid.cols - span.col) }));
  return { changes, before: within(first, marks.before), after: within(second, marks.after) };
}
