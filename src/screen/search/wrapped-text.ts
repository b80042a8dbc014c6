// Text that a program has wrapped by itself, with line breaks and indents of its own.
import { escapeRegExp } from '../../support/text.js';
import { assertBoolean, checkOptions, invalid, type Rules, show } from '../../support/validate.js';
import { foldPattern, type Needle, toNeedle } from './marker.js';

/** How to look for a marker. */
export interface MarkerOptions {
  /**
   * Also match text that the program's own word wrap has split with a line break, an indent and a border. When checking
   * that text is absent, the default is `true`.
   */
  readonly wrapped?: boolean;
}

export const MARKER_RULES: Rules<MarkerOptions> = { wrapped: assertBoolean };

/** The RegExp source for a line break, with the padding and borders on both sides. */
export const WORD_WRAP: string = String.raw`[ │┃║|]*\n[ │┃║|]*`;

/** Word wrap breaks only a word that is too long for a line. A shorter word split across lines counts as two words. */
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

/** A needle that matches the text even if word wrap has split it. */
export function wrappedNeedle(marker: unknown): Needle {
  if (typeof marker !== 'string') {
    throw invalid(`{ wrapped: true } needs a string to look for, but got ${show(marker)}.`);
  }
  const needle = toNeedle(marker);
  return { ...needle, text: foldPattern(new RegExp(wrappedSource(String(needle.text).trim()))) };
}

/**
 * Matches an escape, a character class, or a single space after a word. Allowing a wrap in a repeated space would make
 * the search exponential.
 */
const PATTERN_PARTS = /\\.|\[(?:\\.|[^\]\\])*\]|(?<=[\p{L}\p{N}]\S*) (?![ *+?{])/gsu;

function orWrappedPattern(pattern: RegExp): RegExp {
  // With this flag, classes nest.
  if (pattern.flags.includes('v')) return pattern;
  const source = pattern.source.replace(PATTERN_PARTS, (part) => (part === ' ' ? `(?: |${WORD_WRAP})` : part));
  return new RegExp(source, pattern.flags);
}

/**
 * For checking absence: a needle that matches everything the plain one does, and also the same words split by a wrap.
 * No wrap is allowed after leading symbols or after a slash. Otherwise a prompt above a list would match `> Build`, and
 * a file tree would match `src/app`.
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

/** Returns a wrap-tolerant needle if `options.wrapped` is set. `owner` names the calling method in errors. */
export function needleIfWrapped(
  marker: unknown,
  options: MarkerOptions | undefined,
  owner: string,
): Needle | undefined {
  return checkOptions(options, MARKER_RULES, owner).wrapped ? wrappedNeedle(marker) : undefined;
}
