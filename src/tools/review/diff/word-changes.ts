// Compares two rows word by word. Text that was only pushed along is no change, and neither are blanks that took up the push.
import { charAt, makeRow, padRow, type Row, styleAt } from '../../../screen/cells/grid.js';
import { blankLook } from '../../../screen/cells/style.js';
import { lookalikeNote } from '../../../screen/diff/changes.js';
import { printStyledLine } from '../../../screen/golden/styled-line.js';
import { type IndexPair, stretchesBetween } from '../../../support/pairs.js';
import { itemAt } from '../../../support/required.js';
import { quote } from '../../../support/text.js';
import { commonItems } from './common-items.js';

/** A word in one style, or a run of one other character, such as blanks or a rule. */
interface Token {
  readonly start: number;
  readonly end: number;
  /** Its style and text. */
  readonly key: string;
  readonly text: string;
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
    const text = row.chars.slice(start, end).join('');
    tokens.push({
      start,
      end,
      key: `${style}\n${text}`,
      text,
      filler: isWord ? undefined : `${style}\n${first}`,
      isBlank: first === ' ',
    });
  }
  return tokens;
}

/** What stands between two tokens that both rows have. The last stretch of a row has no `next`. */
interface Stretch {
  readonly old: Token[];
  readonly current: Token[];
  readonly next: { readonly old: Token; readonly current: Token } | undefined;
}

function stretchesOf(oldTokens: readonly Token[], tokens: readonly Token[]): Stretch[] {
  // Blanks are everywhere, and would pair words that have nothing to do with each other.
  const solidIndexes = (all: readonly Token[]): number[] =>
    all.flatMap(({ isBlank }, index) => (isBlank ? [] : [index]));
  // A rule or a bar is the same one at any length.
  const solidKeys = (all: readonly Token[]): string[] =>
    all.filter(({ isBlank }) => !isBlank).map(({ filler, key }) => filler ?? key);
  const oldIndexes = solidIndexes(oldTokens);
  const indexes = solidIndexes(tokens);
  const anchors = commonItems(solidKeys(oldTokens), solidKeys(tokens)).map(([old, current]): IndexPair => [
    itemAt(oldIndexes, old),
    itemAt(indexes, current),
  ]);
  return stretchesBetween(oldTokens, tokens, anchors).map((between, index) => {
    const anchor = anchors[index];
    return { ...between, next: anchor && { old: itemAt(oldTokens, anchor[0]), current: itemAt(tokens, anchor[1]) } };
  });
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

function describeStretch({ old, current, next }: Stretch, oldRow: Row, row: Row): string {
  const nextWord = next?.current.filler ? charAt(row, next.current.start) : (next?.current.text ?? '');
  const hasNextMoved = next?.old.start !== next?.current.start;
  const gapFiller = hasNextMoved && old[0]?.isBlank && current[0] ? old[0].filler : PLAIN_BLANK;
  const isGap = [...old, ...current].every(({ filler }) => filler === gapFiller);
  const growth = widthOf(current) - widthOf(old);
  if (isGap) return `${quote(nextWord, Infinity)} moved ${growth > 0 ? 'right' : 'left'} by ${Math.abs(growth)}`;
  if (old.length === 0) return `${quote(printTokens(row, withoutSeparator(current)), Infinity)} added`;
  if (current.length === 0) return `${quote(printTokens(oldRow, withoutSeparator(old)), Infinity)} removed`;
  const from = printTokens(oldRow, old);
  const to = printTokens(row, current);
  const note = from.length === to.length ? lookalikeNote(from, to) : '';
  return `${quote(from, Infinity)} → ${quote(to, Infinity)}${note}`;
}

function describeRun(old: Token, current: Token, row: Row): string {
  const growth = widthOf([current]) - widthOf([old]);
  const firstCell = { ...current, end: current.start + (charAt(row, current.start + 1) === '' ? 2 : 1) };
  return `a run of ${quote(printTokens(row, [firstCell]))} ${growth > 0 ? 'grew' : 'shrank'} by ${Math.abs(growth)}`;
}

/** One difference between two rows, in words that name no column. */
export interface WordChange {
  readonly what: string;
  /** The word before it, if there is one. */
  readonly label: string | undefined;
  /** How often the changed text stands further left in the old row. */
  readonly repeat: number;
}

/** What differs between two rows, from left to right. */
export function wordChanges(before: Row, after: Row): WordChange[] {
  const cols = Math.max(before.chars.length, after.chars.length);
  const oldRow = padRow(before, cols);
  const row = padRow(after, cols);
  const changes: WordChange[] = [];
  const passed = new Map<string, number>();
  let label: string | undefined;
  const note = (what: string, [first]: readonly Token[]): void => {
    const repeat = first && !first.isBlank ? (passed.get(first.key) ?? 0) : 0;
    changes.push({ what, label, repeat });
  };
  for (const stretch of stretchesOf(tokensOf(oldRow), tokensOf(row))) {
    const { next } = stretch;
    if (next?.old.start === next?.current.start) dropPadding(stretch);
    dropEqualEnds(stretch);
    if (stretch.old.length + stretch.current.length > 0) {
      note(describeStretch(stretch, oldRow, row), stretch.old);
    }
    if (!next) break;
    if (next.old.key !== next.current.key) note(describeRun(next.old, next.current, row), []);
    if (next.old.filler === undefined) label = next.old.text;
    passed.set(next.old.key, (passed.get(next.old.key) ?? 0) + 1);
  }
  return changes;
}
