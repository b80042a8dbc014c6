import { escapeRegExp } from '../../support/text.js';
import { assertBoolean, checkOptions, invalid, type Rules, show } from '../../support/validate.js';
import { foldPattern, type Needle, toNeedle } from './marker.js';

// Text that a program has wrapped by itself, with line breaks and indents of its own.

/** How to look for a marker. */
export interface MarkerOptions {
  /** The text may go on after a line break, an indent and a border that the program's own word wrap put in. */
  readonly wrapped?: boolean;
}

export const MARKER_RULES: Rules<MarkerOptions> = { wrapped: assertBoolean };

/** The source of a pattern for a line break, with the padding and the borders on both its sides. */
export const WORD_WRAP: string = String.raw`[ │┃║|]*\n[ │┃║|]*`;

/** A word wrap breaks a word only if it is too long for a line. A shorter one in two parts is two words. */
const SHORTEST_BROKEN_WORD = 16;

/** A line may also end after a hyphen or a slash, and anywhere in a script that has no spaces. */
const ENDS_A_LINE = /[-/\u2010-\u2014\u0e00-\u0eff\u2e80-\ud7a3\uff00-\uffef]/;

function wordPattern(word: string): string {
  const chars = Array.from(word);
  const mayBreakAfter = (char: string): boolean => chars.length >= SHORTEST_BROKEN_WORD || ENDS_A_LINE.test(char);
  const parts = chars.map((char, index) => {
    const isBreakable = index < chars.length - 1 && mayBreakAfter(char);
    return escapeRegExp(char) + (isBreakable ? `(?:${WORD_WRAP})?` : '');
  });
  return parts.join('');
}

/** A needle for a text, wherever a word wrap has broken it. */
export function wrappedNeedle(marker: unknown): Needle {
  if (typeof marker !== 'string') {
    throw invalid(`{ wrapped: true } needs a string to look for, but got ${show(marker)}.`);
  }
  const needle = toNeedle(marker);
  const parts = String(needle.text)
    .trim()
    .split(/([ \n]+)/);
  const sources = parts.map((part) => (/^[ \n]/.test(part) ? `(?:${part}|${WORD_WRAP})` : wordPattern(part)));
  return { ...needle, text: foldPattern(new RegExp(sources.join(''))) };
}

/** The needle for a marker, if the options of the call `owner` say that it may be wrapped. */
export function needleIfWrapped(
  marker: unknown,
  options: MarkerOptions | undefined,
  owner: string,
): Needle | undefined {
  return checkOptions(options, MARKER_RULES, owner).wrapped ? wrappedNeedle(marker) : undefined;
}
