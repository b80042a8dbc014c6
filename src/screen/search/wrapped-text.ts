import { escapeRegExp } from '../../support/text.js';
import { assertBoolean, checkOptions, invalid, type Rules, show } from '../../support/validate.js';
import { foldPattern, type Needle, toNeedle } from './marker.js';

// Text that a program has wrapped by itself, with line breaks and indents of its own.

/** How to look for a marker. */
export interface MarkerOptions {
  /** The text may go on after a line break, an indent and a border that the program's own word wrap put in. For an absence, the default is `true`. */
  readonly wrapped?: boolean;
}

export const MARKER_RULES: Rules<MarkerOptions> = { wrapped: assertBoolean };

/** The source of a pattern for a line break, with the padding and the borders on both its sides. */
export const WORD_WRAP: string = String.raw`[ │┃║|]*\n[ │┃║|]*`;

/** A word wrap breaks a word only if it is too long for a line. A shorter one in two parts is two words. */
const SHORTEST_BROKEN_WORD = 16;

/** A line may also end after a hyphen or a slash, and anywhere in a script that has no spaces. */
const ENDS_A_LINE = /[-/\u2010-\u2014\u0e00-\u0eff\u2e80-\ud7a3\uff00-\uffef]/;

function wordPattern(word: string, neverAfter?: string): string {
  const chars = Array.from(word);
  const mayBreakAfter = (char: string): boolean => chars.length >= SHORTEST_BROKEN_WORD || ENDS_A_LINE.test(char);
  const parts = chars.map((char, index) => {
    const isBreakable = index < chars.length - 1 && mayBreakAfter(char) && char !== neverAfter;
    return escapeRegExp(char) + (isBreakable ? `(?:${WORD_WRAP})?` : '');
  });
  return parts.join('');
}

function wrappedSource(text: string, neverAfter?: string): string {
  const parts = text.split(/([ \n]+)/);
  return parts
    .map((part) => (/^[ \n]/.test(part) ? `(?:${part}|${WORD_WRAP})` : wordPattern(part, neverAfter)))
    .join('');
}

/** A needle for a text, wherever a word wrap has broken it. */
export function wrappedNeedle(marker: unknown): Needle {
  if (typeof marker !== 'string') {
    throw invalid(`{ wrapped: true } needs a string to look for, but got ${show(marker)}.`);
  }
  const needle = toNeedle(marker);
  return { ...needle, text: foldPattern(new RegExp(wrappedSource(String(needle.text).trim()))) };
}

/** An escape, a class, or a lone blank after a word. A wrap in a repeated blank would make the search exponential. */
const PATTERN_PARTS = /\\.|\[(?:\\.|[^\]\\])*\]|(?<=[\p{L}\p{N}]\S*) (?![ *+?{])/gsu;

function orWrappedPattern(pattern: RegExp): RegExp {
  // With this flag, classes nest.
  if (pattern.flags.includes('v')) return pattern;
  const source = pattern.source.replace(PATTERN_PARTS, (part) => (part === ' ' ? `(?: |${WORD_WRAP})` : part));
  return new RegExp(source, pattern.flags);
}

/**
 * For an absence: a needle that finds all that the plain one does, and also the same words where a wrap has parted them.
 * No line ends after its first symbols or after a slash. A prompt above a list would pass for `> Build` otherwise, and a
 * tree of files for `src/app`.
 */
export function orWrapped(needle: Needle): Needle {
  const { text } = needle;
  if (typeof text !== 'string') return { ...needle, text: orWrappedPattern(text) };
  const [, symbols = '', words = '', blanks = ''] = /^([^\p{L}\p{N}]*)(.*?)( *)$/su.exec(text) ?? [];
  const source = wrappedSource(words, '/');
  if (source === escapeRegExp(words)) return needle;
  const end = blanks && `(?:${blanks}|$)`;
  return { ...needle, text: foldPattern(new RegExp(escapeRegExp(symbols) + source + end)) };
}

/** The needle for a marker, if the options of the call `owner` say that it may be wrapped. */
export function needleIfWrapped(
  marker: unknown,
  options: MarkerOptions | undefined,
  owner: string,
): Needle | undefined {
  return checkOptions(options, MARKER_RULES, owner).wrapped ? wrappedNeedle(marker) : undefined;
}
