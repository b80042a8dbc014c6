// What differs between two rows that belong together.
import { itemAt } from '../../support/required.js';
import { type Row, type Span, spansWhere, styleAt } from '../cells/grid.js';
import { lookOf, sameCell } from '../cells/look.js';
import { blankLook, type Style } from '../cells/style.js';
import type { RowPair } from './align.js';
import type { Change, Comparison } from './change.js';
import { type Extent, type Replacement, replacementsAmongPushed } from './pushed-text.js';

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

function changesInPlace(a: Row, b: Row, place: Required<RowPair>): Change[] {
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

function comparePushedRows(a: Row, b: Row, place: Required<RowPair>, replacements: readonly Replacement[]): Comparison {
  const spanOf = (row: number, { start, end }: Extent): Span => ({
    row,
    col: Math.min(start, a.chars.length - 1),
    width: Math.max(end - start, 1),
  });
  const wholeOf = (side: keyof Replacement): Extent => ({
    start: itemAt(replacements, 0)[side].start,
    end: itemAt(replacements, -1)[side].end,
  });
  const marksOf = (side: keyof Replacement, row: number): Span[] =>
    replacements.flatMap(({ [side]: extent }) => (extent.start < extent.end ? [spanOf(row, extent)] : []));
  const old = wholeOf('old');
  const current = wholeOf('current');
  const texts = { from: textOf(a, old.start, old.end), to: textOf(b, current.start, current.end) };
  const styles = describeTextStyles(stylesIn(a, old.start, old.end), stylesIn(b, current.start, current.end));
  return {
    changes: [{ kind: 'text', ...place, ...spanOf(place.row, current), ...texts, styles }],
    before: marksOf('old', place.oldRow),
    after: marksOf('current', place.row),
  };
}

/** Both rows have the same length. */
export function compareRows(before: Row, after: Row, place: Required<RowPair>): Comparison {
  const a = lookOf(before);
  const b = lookOf(after);
  const replacements = replacementsAmongPushed(a, b);
  if (replacements.length > 0) return comparePushedRows(a, b, place, replacements);
  const spans = changedSpans(before, after, place.row);
  return {
    changes: changesInPlace(a, b, place),
    before: spans.map((span) => ({ ...span, row: place.oldRow })),
    after: spans,
  };
}

/** The spans where two rows of one length look different. */
export function changedSpans(a: Row, b: Row, row: number): Span[] {
  const differs = (col: number): boolean => col >= 0 && col < a.chars.length && !sameCell(a, b, col);
  // A wide character is marked whole, and so is a phrase, though a blank in it cannot show a new colour.
  const isMarked = (col: number): boolean =>
    differs(col) || (differs(col - 1) && (b.chars[col] === '' || (b.chars[col] === ' ' && differs(col + 1))));
  return a === b ? [] : spansWhere(row, a.chars.length, isMarked);
}

export function describeLoneRow(row: Row): { text: string; styles: string } {
  return { text: row.text, styles: stylesAlone(stylesIn(lookOf(row))) };
}
