import type stripAnsi from 'strip-ansi';
import { load } from '../support/package.js';
import { trimBlanks } from '../support/text.js';
import { invalid, isRegExp, show } from '../support/validate.js';
import { MAX_SIZE } from './grid.js';
import { isAscii } from './width.js';

/** Text to look for on a screen. In a RegExp, `^` and `$` are the ends of a line. */
export type Marker = string | RegExp;

/** A checked marker, folded as screen text is. A RegExp here is global. */
export type Needle = (string | RegExp) & { readonly checked?: true };

/** A user's text as it would stand on a screen. */
export function foldText(text: string): string {
  // Most markers are plain, and need not wait for a library to load.
  if (isAscii(text)) return text;
  return (load('strip-ansi') as typeof stripAnsi)(text)
    .replaceAll('\r\n', '\n')
    .replace(/\p{Bidi_Control}/gu, '')
    .normalize('NFC');
}

/** A copy that is folded, global and multi-line, so that the user's `lastIndex` plays no part. */
export function foldPattern(pattern: RegExp): RegExp {
  return new RegExp(pattern.source.normalize('NFC'), `${pattern.flags.replace(/[gmy]/g, '')}gm`);
}

function matchesBlankScreen(marker: unknown, name: string): Error {
  return invalid(
    `${name} ${show(marker)} matches a blank screen, so it could never fail. Make it need a visible character.`,
  );
}

/** Checks a marker. One that every screen shows, or that none can, is refused. */
export function toNeedle(marker: unknown, name: string = 'The marker'): Needle {
  if (isRegExp(marker)) {
    const pattern = foldPattern(marker);
    if (/\x1b|\\(?:x|u00)1b/i.test(marker.source.replace(/\[\^.*?\]/g, ''))) {
      throw invalid(
        `${name} ${show(marker)} looks for an escape code, which no screen shows. Check a style with toHaveCellStyle.`,
      );
    }
    if (['', '\n'].every((blank) => blank.search(pattern) < 0)) return pattern;
    throw matchesBlankScreen(marker, name);
  }
  if (typeof marker !== 'string') throw invalid(`${name} must be a string or a RegExp, but got ${show(marker)}.`);
  const text = foldText(marker);
  if (/^[ \n]*$/.test(text)) throw invalid(`${name} is empty or blank, so any screen would match. Give it some text.`);
  if (/(?!\n)\p{Cc}/u.test(text)) {
    throw invalid(`${name} ${show(marker)} holds a control character, which no screen shows. A tab appears as spaces.`);
  }
  return text.includes('\n') ? text.split('\n').map(trimBlanks).join('\n') : text;
}

/** Enough empty rows for a pattern to find as many line breaks as it counts. */
function blankScreenFor({ source }: RegExp): string {
  const counts = Array.from(source.matchAll(/\{(\d+)/g), (match) => Number(match[1]));
  return '\n'.repeat(Math.min(8 + Math.max(0, ...counts), MAX_SIZE));
}

/** As `toNeedle`, for asking whether a screen has a match at all. To a pattern, its empty rows are line breaks. */
export function toScreenNeedle(marker: unknown, name: string = 'The marker'): Needle {
  const needle = toNeedle(marker, name);
  if (typeof needle === 'string' || blankScreenFor(needle).search(needle) < 0) return needle;
  throw matchesBlankScreen(marker, name);
}

/** As `toNeedle`, for a search that looks at one line at a time. */
export function toLineNeedle(marker: unknown): Needle {
  const needle = toNeedle(marker);
  if (typeof needle !== 'string' || !needle.includes('\n')) return needle;
  throw invalid(`The marker ${show(marker)} holds a line break, but is looked for within one line.`);
}

/** Whether one line of folded text, without its trailing blanks, has the needle. */
export function lineHas(line: string, needle: Needle): boolean {
  return typeof needle === 'string' ? `${line} `.includes(needle) : line.search(needle) >= 0;
}
