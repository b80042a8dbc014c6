// Compares two rows word by word. Text that was only pushed along is no change, and neither is padding that took up the push.
import { lookalikeNote } from '../../golden/changes.js';
import { printStyledLine } from '../../golden/styled-line.js';
import { charAt, makeRow, padRow, styleAt, type Row } from '../../grid/grid.js';
import { blankLook } from '../../grid/style.js';
import { quote } from '../../support/text.js';
import { commonItems, stretchesBetween } from './common-items.js';

/** A word in one style, or a run of one other character, such as blanks or a rule. */
interface Token {
  readonly start: number;
  readonly end: number;
  /** Its style and text. */
  readonly key: string;
  /** The style and character of a run. A word has none. */
  readonly filler: string | undefined;
  readonly isBlank: boolean;
}

const PLAIN_BLANK = '\n ';

const isLetter = (char: string): boolean => /^[\p{L}\p{N}]/u.test(char);

function styleWordsAt(row: Row, col: number): string {
  const style = styleAt(row, col);
  return charAt(row, col) === ' ' ? blankLook(style).words : style.words;
}

function tokensOf(row: Row): Token[] {
  const tokens: Token[] = [];
  for (let start = 0, end = 1; start < row.chars.length; start = end++) {
    const first = charAt(row, start);
    const style = styleWordsAt(row, start);
    const isWord = isLetter(first);
    const continues = (char: string): boolean => char === '' || (isWord ? isLetter(char) : char === first);
    while (end < row.chars.length && continues(charAt(row, end)) && styleWordsAt(row, end) === style) end++;
    const key = `${style}\n${row.chars.slice(start, end).join('')}`;
    tokens.push({ start, end, key, filler: isWord ? undefined : `${style}\n${first}`, isBlank: first === ' ' });
  }
  return tokens;
}

/** What stands between two words that both rows have. */
interface Stretch {
  readonly old: Token[];
  readonly current: Token[];
}

function stretchesOf(oldTokens: readonly Token[], tokens: readonly Token[]): Stretch[] {
  // Blanks are everywhere, and would pair words that have nothing to do with each other.
  const solid = (all: readonly Token[]): { key: string; index: number }[] =>
    all.flatMap(({ key, isBlank }, index) => (isBlank ? [] : [{ key, index }]));
  const oldSolid = solid(oldTokens);
  const newSolid = solid(tokens);
  const pairs = commonItems(
    oldSolid.map(({ key }) => key),
    newSolid.map(({ key }) => key),
  );
  const anchors = pairs.map(([old, current]) => [oldSolid[old]?.index ?? 0, newSolid[current]?.index ?? 0] as const);
  return stretchesBetween(oldTokens, tokens, anchors);
}

/** Drops the padding of a stretch that ends in the same column on both sides, since nothing after it has moved. */
function dropPadding({ old, current }: Stretch): void {
  const filler = old.at(-1)?.filler;
  if (filler !== undefined && filler === current.at(-1)?.filler) {
    old.pop();
    current.pop();
  }
  for (const side of [old, current]) {
    if (side.at(-1)?.filler === PLAIN_BLANK) side.pop();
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

const widthOf = (tokens: readonly Token[]): number => (tokens.at(-1)?.end ?? 0) - (tokens[0]?.start ?? 0);

/** The tokens' text, with its styles as a golden writes them. */
function printTokens(row: Row, tokens: readonly Token[]): string {
  const start = tokens[0]?.start ?? 0;
  const end = start + widthOf(tokens);
  const line = printStyledLine(makeRow(row.chars.slice(start, end), row.styles.slice(start, end)), 'last text');
  const last = tokens.at(-1);
  return last?.filler === PLAIN_BLANK ? line + ' '.repeat(widthOf([last])) : line;
}

/** A word that comes or goes brings one blank with it, on whichever side. */
function withoutSeparator(tokens: readonly Token[]): readonly Token[] {
  const isSeparator = (token: Token | undefined): boolean => token?.isBlank === true && widthOf([token]) === 1;
  if (tokens.length < 2) return tokens;
  if (isSeparator(tokens[0])) return tokens.slice(1);
  return isSeparator(tokens.at(-1)) ? tokens.slice(0, -1) : tokens;
}

function describeStretch({ old, current }: Stretch, oldRow: Row, row: Row, nextWord: string): string {
  const isGap = [...old, ...current].every(({ filler }) => filler === PLAIN_BLANK);
  const growth = widthOf(current) - widthOf(old);
  if (isGap) return `${quote(nextWord, Infinity)} moved ${growth > 0 ? 'right' : 'left'} by ${Math.abs(growth)}`;
  if (old.length === 0) return `${quote(printTokens(row, withoutSeparator(current)), Infinity)} added`;
  if (current.length === 0) return `${quote(printTokens(oldRow, withoutSeparator(old)), Infinity)} removed`;
  const from = printTokens(oldRow, old);
  const to = printTokens(row, current);
  const note = from.length === to.length ? lookalikeNote(from, to) : '';
  return `${quote(from, Infinity)} → ${quote(to, Infinity)}${note}`;
}

/** What differs between two rows, from left to right, in words that name no column. */
export function wordChanges(before: Row, after: Row): string[] {
  const cols = Math.max(before.chars.length, after.chars.length);
  const oldRow = padRow(before, cols);
  const row = padRow(after, cols);
  const tokens = tokensOf(row);
  const tokenAt = new Map(tokens.map((token) => [token.start, token]));
  const changes: string[] = [];
  let oldCol = 0;
  let col = 0;
  for (const stretch of stretchesOf(tokensOf(oldRow), tokens)) {
    oldCol += widthOf(stretch.old);
    col += widthOf(stretch.current);
    const next = tokenAt.get(col);
    if (oldCol === col) dropPadding(stretch);
    dropEqualEnds(stretch);
    if (stretch.old.length + stretch.current.length > 0) {
      changes.push(describeStretch(stretch, oldRow, row, printTokens(row, next ? [next] : [])));
    }
    const nextWidth = widthOf(next ? [next] : []);
    oldCol += nextWidth;
    col += nextWidth;
  }
  return changes;
}
