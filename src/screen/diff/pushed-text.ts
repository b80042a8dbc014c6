// Finds what has changed in a row whose other words were only pushed along. Cell by cell, all of those would differ.
import { bestPairsInOrder, type IndexPair } from '../../support/pairs.js';
import { itemAt } from '../../support/required.js';
import { type Row, runsOf, type Span, spansWhere } from '../cells/grid.js';

/** Columns, up to but without `end`. */
export interface Extent {
  readonly start: number;
  readonly end: number;
}

/** What stood between two words that both rows have, and what stands there now. */
export interface Replacement {
  readonly old: Extent;
  readonly current: Extent;
}

const wordsOf = ({ chars }: Row): Span[] => spansWhere(0, chars.length, (col) => chars[col] !== ' ');
const endOf = ({ col, width }: Span): number => col + width;
const stylesOf = (row: Row): string =>
  runsOf(row)
    .map(({ style }) => style.words)
    .join();

function keyOf({ chars, styles }: Row, { start, end }: Extent): string {
  return chars
    .slice(start, end)
    .map((char, offset) => `${char}\n${styles[start + offset]?.words}`)
    .join('\n');
}

/** Without the blanks at its ends. One that has nothing else shrinks to its end. */
function trimmed({ chars }: Row, extent: Extent): Extent {
  let { start, end } = extent;
  while (start < end && chars[start] === ' ') start++;
  while (start < end && chars[end - 1] === ' ') end--;
  return { start, end };
}

/** The extents before, between and after some words of a row. */
function gapsAround(words: readonly Span[], cols: number): Extent[] {
  const starts = [0, ...words.map(endOf)];
  return starts.map((start, index) => ({ start, end: words[index]?.col ?? cols }));
}

function commonWords(a: Row, b: Row): { old: Span[]; current: Span[] } | undefined {
  const oldWords = wordsOf(a);
  const words = wordsOf(b);
  const oldKeys = oldWords.map((word) => keyOf(a, { start: word.col, end: endOf(word) }));
  const keys = words.map((word) => keyOf(b, { start: word.col, end: endOf(word) }));
  const pairs = bestPairsInOrder(oldKeys.length, keys.length, (old, current) => Number(oldKeys[old] === keys[current]));
  const hasMoved = ([old, current]: IndexPair): boolean => itemAt(oldWords, old).col !== itemAt(words, current).col;
  const longer = Math.max(oldKeys.length, keys.length);
  const isSameRowReworded = pairs.length < longer && 2 * pairs.length >= longer;
  if (!isSameRowReworded || !pairs.some(hasMoved)) return undefined;
  return {
    old: pairs.map(([old]) => itemAt(oldWords, old)),
    current: pairs.map(([, current]) => itemAt(words, current)),
  };
}

/** The rows are looks of one length. It gives nothing unless words have changed, others have moved, and styles have not. */
export function replacementsAmongPushed(a: Row, b: Row): Replacement[] {
  const common = stylesOf(a) === stylesOf(b) ? commonWords(a, b) : undefined;
  if (!common) return [];
  const gaps = gapsAround(common.current, b.chars.length);
  return gapsAround(common.old, a.chars.length).flatMap((oldGap, index) => {
    const gap = itemAt(gaps, index);
    if (keyOf(a, oldGap) === keyOf(b, gap)) return [];
    const old = trimmed(a, oldGap);
    const current = trimmed(b, gap);
    if (old.start < old.end || current.start < current.end) return [{ old, current }];
    // Blanks that take up the push are no change of their own.
    return oldGap.end === gap.end ? [] : [{ old: oldGap, current: gap }];
  });
}
