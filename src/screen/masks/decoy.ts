// Detects masks that would hide any output, not just one value such as a time. A decoy is a copy of the screen with
// other words in place of its text. If two different decoys look the same once masked, the masks hide everything.
import { type Content, mapRows, rowsOf } from '../cells/content.js';
import { makeRow, type Row, visibleChars } from '../cells/grid.js';
import { sameLook, withoutStyles } from '../cells/look.js';
import { blankLook, PLAIN, type Style } from '../cells/style.js';

/** Words of the same lengths, which differ in every letter. */
const WORDS = ['on no account', 'we go nowhere'] as const;

/** Which of the two decoys to make. */
export type DecoyIndex = 0 | 1;

function overwrite(row: Row, words: string, isFilled: boolean): Row {
  const chars = visibleChars(row);
  const first = isFilled ? 0 : chars.findIndex((char) => char !== ' ');
  const last = isFilled ? chars.length : chars.findLastIndex((char) => char !== ' ');
  const letterAt = (col: number): string => `${words} `.charAt((col - first) % (words.length + 1));
  const decoy = chars.map((_, col) => (col >= first && col <= last ? letterAt(col) : ' '));
  return makeRow(decoy, Array<Style>(decoy.length).fill(PLAIN));
}

/** Replaces the content's text with other words. If it has no text, fills every cell. */
export function decoyOf(content: Content, index: DecoyIndex): Content {
  const isEmpty = !hasText(content);
  return mapRows(content, (rows) => rows.map((row) => overwrite(row, WORDS[index], isEmpty)));
}

const charactersOf = (content: Content): Set<string> => new Set(rowsOf(content).flatMap((row) => visibleChars(row)));

const hasText = (content: Content): boolean => rowsOf(content).some((row) => row.text !== '');

/** Whether the blanks have several colours, which can draw a picture without any text. */
function hasColorPattern(content: Content): boolean {
  const blanks = rowsOf(content).flatMap(({ chars, styles }) => styles.filter((_, col) => chars[col] === ' '));
  return new Set(blanks.map((style) => blankLook(style).words)).size > 1;
}

/** Whether `masked` shows only what the masks put there, and would look the same for any other text. */
export function isBlinded(unmasked: Content, masked: Content, maskedDecoy: (index: DecoyIndex) => Content): boolean {
  const isSimplyBlank = !hasText(unmasked) && !hasText(masked);
  if (isSimplyBlank || hasColorPattern(masked)) return false;
  const decoy = maskedDecoy(0);
  const marks = charactersOf(decoy).add(' ');
  if (![...charactersOf(masked)].every((char) => marks.has(char))) return false;
  return sameLook(withoutStyles(decoy), withoutStyles(maskedDecoy(1)));
}
