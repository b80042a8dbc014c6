// Splits two rows into words, and finds the stretches in which they differ. Words that only shifted do not count as a
// difference, and neither do the blanks that absorbed the shift.
import { align, isWholePair, type Pair, stretchesBetween } from '../../support/align.js';
import { itemAt } from '../../support/collections.js';
import { charAt, type Row, styleAt } from '../cells/grid.js';
import { blankLook } from '../cells/style.js';

/** A range of columns. `end` is exclusive. */
export interface Extent {
  readonly start: number;
  readonly end: number;
}

/** A word in one style, or a run of one other character, such as blanks or a horizontal line. */
export interface Token extends Extent {
  /** Its style and text. */
  readonly key: string;
  readonly text: string;
  /** The style and character of a run. Undefined for a word. */
  readonly filler: string | undefined;
  readonly isBlank: boolean;
}

/** The tokens between two tokens that both rows share. The last stretch of a row has no `next`. */
export interface Stretch {
  readonly old: Token[];
  readonly current: Token[];
  readonly next: { readonly old: Token; readonly current: Token } | undefined;
}

export const PLAIN_BLANK = '\n ';

const isLetter = (char: string): boolean => /^[\p{L}\p{N}]/u.test(char);

export function styleWordsAt(row: Row, col: number): string {
  const style = styleAt(row, col);
  return charAt(row, col) === ' ' ? blankLook(style).words : style.words;
}

function tokensOf(row: Row, extent: Extent): Token[] {
  const tokens: Token[] = [];
  for (let { start } = extent, end = start + 1; start < extent.end; start = end++) {
    const first = charAt(row, start);
    const style = styleWordsAt(row, start);
    const isWord = isLetter(first);
    const continues = (char: string): boolean => char === '' || (isWord ? isLetter(char) : char === first);
    while (end < extent.end && continues(charAt(row, end)) && styleWordsAt(row, end) === style) end++;
    const text =
      row.chars.slice(start, end).join('') + ' '.repeat(Math.max(end - Math.max(start, row.chars.length), 0));
    const filler = isWord ? undefined : `${style}\n${first}`;
    tokens.push({ start, end, key: `${style}\n${text}`, text, filler, isBlank: first === ' ' });
  }
  return tokens;
}

/** The tokens that both rows share. If the rows have little in common, only shared tokens at either end count. */
function anchorsOf(oldTokens: readonly Token[], tokens: readonly Token[]): Required<Pair>[] {
  // Skip blanks: they are everywhere, and would pair unrelated words.
  const solidIndexes = (all: readonly Token[]): number[] =>
    all.flatMap(({ isBlank }, index) => (isBlank ? [] : [index]));
  // A horizontal line or a bar matches itself at any length.
  const solidKeys = (all: readonly Token[]): string[] =>
    all.filter(({ isBlank }) => !isBlank).map(({ filler, key }) => filler ?? key);
  const oldIndexes = solidIndexes(oldTokens);
  const indexes = solidIndexes(tokens);
  const common = align(solidKeys(oldTokens), solidKeys(tokens)).filter(isWholePair);
  const isAtAnEnd = ({ old, current }: Required<Pair>, index: number): boolean =>
    old + current === 2 * index || oldIndexes.length - old + indexes.length - current === 2 * (common.length - index);
  const haveMuchInCommon = 3 * common.length >= Math.max(oldIndexes.length, indexes.length);
  return common
    .filter((pair, index) => haveMuchInCommon || isAtAnEnd(pair, index))
    .map(({ old, current }) => ({ old: itemAt(oldIndexes, old), current: itemAt(indexes, current) }));
}

/** Drops the padding of a stretch that ends in the same column on both sides, since nothing after it has moved. */
function dropPadding({ old, current }: Stretch): void {
  const last = old.at(-1);
  const isPaddedAlike = last?.isBlank === true && last.filler === current.at(-1)?.filler;
  for (const side of [old, current]) {
    if (isPaddedAlike || side.at(-1)?.filler === PLAIN_BLANK) side.pop();
  }
  const isRightAligned = old.at(-1)?.end === current.at(-1)?.end && old.length > 1 && current.length > 1;
  if (isRightAligned && old[0]?.isBlank && old[0].filler === current[0]?.filler) {
    old.shift();
    current.shift();
  }
}

function dropEqualEnds({ old, current }: Stretch): void {
  while (old.length > 0 && old[0]?.key === current[0]?.key) {
    old.shift();
    current.shift();
  }
  while (old.length > 0 && old.at(-1)?.key === current.at(-1)?.key) {
    old.pop();
    current.pop();
  }
}

const textOf = (tokens: readonly Token[]): string => tokens.map(({ text }) => text).join('');

export const hasSameText = ({ old, current }: Stretch): boolean => textOf(old) === textOf(current);

/** The stretches between the common tokens of two parts of rows, from left to right. Most are empty. */
export function stretchesOf(oldRow: Row, oldExtent: Extent, row: Row, extent: Extent): Stretch[] {
  const oldTokens = tokensOf(oldRow, oldExtent);
  const tokens = tokensOf(row, extent);
  const anchors = anchorsOf(oldTokens, tokens);
  return stretchesBetween(oldTokens, tokens, anchors).map((between, index) => {
    const anchor = anchors[index];
    const next = anchor && { old: itemAt(oldTokens, anchor.old), current: itemAt(tokens, anchor.current) };
    const stretch = { ...between, next };
    if (next?.old.start === next?.current.start && !hasSameText(stretch)) dropPadding(stretch);
    dropEqualEnds(stretch);
    return stretch;
  });
}
