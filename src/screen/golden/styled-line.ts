// Prints and parses a row as text with inline styles: `> ‹bold blue:Files›`.
import { getOrCreate } from '../../support/collections.js';
import { codePointName, quote } from '../../support/text.js';
import { isKnownPlain, makeRow, padRow, plainRow, type Row, runsOf } from '../cells/grid.js';
import { lookOf } from '../cells/look.js';
import { PLAIN, type Style, styleFromWords } from '../cells/style.js';
import { toColumns, type WidthModel } from '../cells/width.js';

const BRACKET = /[‹›]/;

const spellOut = (char: string): string => `‹${codePointName(char.charCodeAt(0))}›`;
const escape = (text: string): string => (BRACKET.test(text) ? text.replace(/[‹›]/g, spellOut) : text);

/** Matches an escaped bracket, or whitespace other than a space that a transcript escapes at the end of a line. */
const ESCAPE = '‹U\\+(?:203[9A]|00A0|1680|200[0-9A]|202F|205F|3000|FEFF)›';
const ESCAPES = new RegExp(ESCAPE, 'g');
const unescape = (text: string): string =>
  text.replace(ESCAPES, (name) => String.fromCharCode(parseInt(name.slice(3), 16)));

/** Keeps an editor or a runner from trimming a last character such as a no-break space. */
export const protectEnd = (line: string): string => (line.trimEnd() === line ? line : line.replace(/\s$/, spellOut));

/** A row up to the end of its last styled run (`''` when it has none), or up to the end of its text. */
export function printStyledLine(row: Row, upTo: 'last style' | 'last text'): string {
  if (isKnownPlain(row)) return upTo === 'last style' ? '' : escape(row.text);
  const runs = runsOf(lookOf(row));
  const plainTail = runs.at(-1)?.style.words === '' ? runs.pop() : undefined;
  const tail = plainTail?.text ?? '';
  const line = runs
    .map(({ style, text }) => (style.words === '' ? escape(text) : `‹${style.words}:${escape(text)}›`))
    .join('');
  return upTo === 'last style' ? line : line + escape(tail.replace(/(?<! ) +$/, ''));
}

const TEXT = `(?:[^‹›]|${ESCAPE})[^‹›]*(?:${ESCAPE}[^‹›]*)*`;
const WORDS = '[^:‹›(]+(?:\\([^()‹›]*\\)[^:‹›(]*){0,2}';
const TOKEN = new RegExp(`(${TEXT})|‹(${WORDS}):(${TEXT})›`, 'y');
const knownStyles = new Map<string, Style | undefined>();

function styleOf(words: string): Style | undefined {
  if (knownStyles.size > 10_000) knownStyles.clear();
  return getOrCreate(knownStyles, words, () => styleFromWords(words));
}

/** Returns the cells of a styled line, or an error message. */
export function parseStyledLine(line: string, widths: WidthModel): Row | string {
  if (!BRACKET.test(line)) return plainRow(line, widths);
  const chars: string[] = [];
  const styles: Style[] = [];
  for (let at = 0; at < line.length; at = TOKEN.lastIndex) {
    TOKEN.lastIndex = at;
    const token = TOKEN.exec(line);
    if (!token) return `a run must read ‹style:text›, but found ${quote(line.slice(at), 30)}`;
    const [, plainText, words = '', styledText = ''] = token;
    const style = plainText === undefined ? styleOf(words) : PLAIN;
    if (!style) return `${quote(words)} is not a style, or its words are out of order`;
    for (const char of toColumns(unescape(plainText ?? styledText), widths)) {
      chars.push(char);
      styles.push(style);
    }
  }
  return makeRow(chars, styles);
}

/** Parses a line printed with `'last text'`, and pads it to `cols`. A damaged line becomes a blank row. */
export function rowFromStyledLine(line: string, cols: number, widths: WidthModel): Row {
  const row = parseStyledLine(line, widths);
  return padRow(typeof row === 'string' || row.chars.length > cols ? makeRow([], []) : row, cols);
}
