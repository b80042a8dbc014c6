import { trimBlanks } from '../../support/text.js';
import { invalid, isRegExp, show } from '../../support/validate.js';
import { MAX_SIZE } from '../cells/grid.js';
import { Pen, type StyledPiece } from '../cells/pen.js';
import { type StyleTest, styleTestOf } from '../cells/styled-text.js';
import { isAscii } from '../cells/width.js';

/**
 * Text to look for on a screen. A string with colour codes must also match in style. In a RegExp, `^` and `$` match at
 * the start and end of a line.
 */
export type Marker = string | RegExp;

/** The text of a validated marker, normalized like screen text. A RegExp here has the `g` flag. */
export type TextNeedle = string | RegExp;

/** A validated marker. */
export interface Needle {
  readonly text: TextNeedle;
  /** Only a marker with colour codes has this. */
  readonly styleTest?: StyleTest | undefined;
}

/** Normalizes a user's text to how it would appear on a screen, and splits it by style. */
export function foldStyled(text: string, pen: Pen = new Pen()): StyledPiece[] {
  const fold = (plain: string): string => plain.replace(/\p{Bidi_Control}/gu, '').normalize('NFC');
  const pieces = pen.split(text.replaceAll('\r\n', '\n'));
  return pieces.map((piece) => (isAscii(piece.text) ? piece : { ...piece, text: fold(piece.text) }));
}

export const textOfPieces = (pieces: readonly StyledPiece[]): string => pieces.map(({ text }) => text).join('');

/** Returns an NFC-normalized, global, multi-line copy, so that the user's `lastIndex` has no effect. */
export function foldPattern(pattern: RegExp): RegExp {
  return new RegExp(pattern.source.normalize('NFC'), `${pattern.flags.replace(/[gmy]/g, '')}gm`);
}

function matchesBlankScreen(marker: unknown, name: string): Error {
  return invalid(
    `${name} ${show(marker)} matches a blank screen, so it could never fail. Make it need a visible character.`,
  );
}

/** Validates a marker. Throws if it would match every screen, or could never match. */
export function toNeedle(marker: unknown, name: string = 'The marker'): Needle {
  if (isRegExp(marker)) {
    const pattern = foldPattern(marker);
    if (/\x1b|\\(?:x|u00)1b/i.test(marker.source.replace(/\[\^.*?\]/g, ''))) {
      throw invalid(
        `${name} ${show(marker)} looks for an escape code, which no screen shows. Check a style with toHaveCellStyle.`,
      );
    }
    if (['', '\n'].every((blank) => blank.search(pattern) < 0)) return { text: pattern };
    throw matchesBlankScreen(marker, name);
  }
  if (typeof marker !== 'string') throw invalid(`${name} must be a string or a RegExp, but got ${show(marker)}.`);
  const pieces = foldStyled(marker);
  const text = textOfPieces(pieces);
  if (/^[ \n]*$/.test(text)) throw invalid(`${name} is empty or blank, so any screen would match. Give it some text.`);
  if (/(?!\n)\p{Cc}/u.test(text)) {
    throw invalid(`${name} ${show(marker)} holds a control character, which no screen shows. A tab appears as spaces.`);
  }
  return {
    text: text.includes('\n') ? text.split('\n').map(trimBlanks).join('\n') : text,
    styleTest: marker.includes('\x1b') ? styleTestOf(pieces) : undefined,
  };
}

/** The text of a needle, for a search that cannot compare styles. Throws if the needle has styles. */
export function plainTextOf({ text, styleTest }: Needle, name: string = 'The marker'): TextNeedle {
  if (!styleTest) return text;
  throw invalid(`${name} has colour codes, but only text is compared here. Give it as ${show(text)}.`);
}

export const toTextNeedle = (marker: unknown, name?: string): TextNeedle => plainTextOf(toNeedle(marker, name), name);

/** A blank screen with enough line breaks to satisfy the pattern's `{n}` quantifiers. */
function blankScreenFor({ source }: RegExp): string {
  const counts = Array.from(source.matchAll(/\{(\d+)/g), (match) => Number(match[1]));
  return '\n'.repeat(Math.min(8 + Math.max(0, ...counts), MAX_SIZE));
}

/** Like `toNeedle`, for testing a whole screen. Also rejects a pattern that matches the line breaks of empty rows. */
export function toScreenNeedle(marker: unknown, name: string = 'The marker'): Needle {
  const needle = toNeedle(marker, name);
  const { text } = needle;
  if (typeof text === 'string' || blankScreenFor(text).search(text) < 0) return needle;
  throw matchesBlankScreen(marker, name);
}

/** As `toNeedle`, for a search that looks at one line at a time. */
export function toLineNeedle(marker: unknown): Needle {
  const needle = toNeedle(marker);
  if (typeof needle.text !== 'string' || !needle.text.includes('\n')) return needle;
  throw invalid(`The marker ${show(marker)} holds a line break, but is looked for within one line.`);
}

/** Whether one line of normalized text, without trailing blanks, contains the needle. */
export function lineHas(line: string, needle: TextNeedle): boolean {
  return typeof needle === 'string' ? `${line} `.includes(needle) : line.search(needle) >= 0;
}
