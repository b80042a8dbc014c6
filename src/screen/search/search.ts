import { itemAt } from '../../support/collections.js';
import { trimBlanks } from '../../support/text.js';
import { type Row, type Span, visibleChars } from '../cells/grid.js';
import { isAscii } from '../cells/width.js';
import type { Needle, TextNeedle } from './marker.js';

/** Where a marker was found. A match that crosses rows starts at `row` and `col`, and covers `width` cells in all. */
export interface Match {
  readonly row: number;
  readonly col: number;
  readonly width: number;
  readonly text: string;
}

/** A match with its cells, one span a row. */
export interface Hit {
  readonly text: string;
  readonly spans: readonly [Span, ...Span[]];
}

const BEYOND_ASCII = /[^\0-\x7f]/;

export const normalized = (text: string): string => (BEYOND_ASCII.test(text) ? text.normalize('NFC') : text);

/** Normalizes each text on its own, and joins them. One look at the whole tells whether any needs that. */
export function joinNormalized(
  texts: readonly string[],
  separator: string,
): { parts: readonly string[]; text: string } {
  const text = texts.join(separator);
  if (!BEYOND_ASCII.test(text)) return { parts: texts, text };
  const parts = texts.map(normalized);
  return { parts, text: parts.join(separator) };
}

/** The cells of a row that belong to its line. Excludes the blank left when a wide character wraps to the next row. */
function cellsInLine(rows: readonly Row[], index: number): readonly string[] {
  const chars = visibleChars(itemAt(rows, index));
  const next = rows[index + 1];
  return next?.wrapped && next.chars[1] === '' && chars.at(-1) === ' ' ? chars.slice(0, -1) : chars;
}

/** The text of each row, with a line break unless it soft-wraps. With `padded`, trailing blanks are kept. */
function pieces(rows: readonly Row[], padded: boolean): string[] {
  return rows.map((row, index) => {
    if (rows[index + 1]?.wrapped) return cellsInLine(rows, index).join('');
    return `${padded ? visibleChars(row).join('') : row.text}\n`;
  });
}

/** The lines as the program wrote them, with soft wraps undone. */
export function unwrappedLines(rows: readonly Row[]): string[] {
  return pieces(rows, false).join('').split('\n').slice(0, -1).map(trimBlanks);
}

/** A string such as `'$ '` must find the blank cell after a prompt, while `/: .+/` must not match blanks. */
const needsPadding = ({ text }: Needle): boolean => typeof text === 'string' && text.endsWith(' ');

export function* matchRanges(text: string, needle: TextNeedle): Generator<[start: number, end: number]> {
  if (typeof needle === 'string') {
    for (let at = text.indexOf(needle); at >= 0; at = text.indexOf(needle, at + needle.length)) {
      yield [at, at + needle.length];
    }
  } else {
    for (const match of text.matchAll(needle)) yield [match.index, match.index + match[0].length];
  }
}

/** The leading words of a text that Unicode normalization cannot produce. Excludes K: the Kelvin sign becomes K. */
const PLAIN_START = /^[a-zA-JL-Z\d]+(?: [a-zA-JL-Z\d]+)*/;

/** A fast check that rules out most texts without joining and normalizing the rows. */
function lacksStart(rows: readonly Row[], text: string): boolean {
  const start = PLAIN_START.exec(text)?.[0];
  return start !== undefined && rows.every((row) => !row.wrapped && !row.text.includes(start));
}

export function contains(rows: readonly Row[], needle: Needle): boolean {
  const { text, styleTest } = needle;
  if (styleTest) return !eachHit(rows, needle).next().done;
  if (typeof text === 'string' && rows.some((row) => row.text.includes(text) && isAscii(row.text))) return true;
  if (typeof text === 'string' && lacksStart(rows, text)) return false;
  return !matchRanges(joinNormalized(pieces(rows, needsPadding(needle)), '').text, text).next().done;
}

/** Yields each match in reading order. The cells of a match are computed lazily. */
export function* eachHit(rows: readonly Row[], needle: Needle): Generator<Hit, undefined> {
  const { parts, text } = joinNormalized(pieces(rows, needsPadding(needle)), '');
  let row = 0;
  let rowStart = 0;
  let columns: number[] | undefined;
  for (const [start, end] of matchRanges(text, needle.text)) {
    const spans: Span[] = [];
    while (row < rows.length) {
      const part = itemAt(parts, row);
      const from = Math.max(start - rowStart, 0);
      const to = Math.min(end - rowStart, part.length - (part.endsWith('\n') ? 1 : 0));
      if (from < to) {
        columns ??= cellsInLine(rows, row).flatMap((char, col) => Array<number>(normalized(char).length).fill(col));
        const last = itemAt(columns, Math.min(to, columns.length) - 1);
        const col = columns[from] ?? last;
        spans.push({ row, col, width: last - col + (itemAt(rows, row).chars[last + 1] === '' ? 2 : 1) });
      }
      if (end <= rowStart + part.length) break;
      rowStart += part.length;
      row++;
      columns = undefined;
    }
    const [first, ...rest] = spans;
    if (first && (needle.styleTest?.(rows, spans) ?? true)) {
      yield { text: text.slice(start, end), spans: [first, ...rest] };
    }
  }
}

/** Every match, in reading order. */
export function search(rows: readonly Row[], needle: Needle): Hit[] {
  return [...eachHit(rows, needle)];
}

/** The first matches, up to `limit`, and how many there are in all. */
export function firstHits(rows: readonly Row[], needle: Needle, limit: number): { hits: Hit[]; total: number } {
  const hits: Hit[] = [];
  let total = 0;
  for (const hit of eachHit(rows, needle)) {
    if (total < limit) hits.push(hit);
    total++;
  }
  return { hits, total };
}

/** The row on which the last match starts. */
export function rowOfLastHit(rows: readonly Row[], needle: Needle): number | undefined {
  const { parts, text } = joinNormalized(pieces(rows, needsPadding(needle)), '');
  let lastStart: number | undefined;
  for (const [start] of matchRanges(text, needle.text)) lastStart = start;
  if (lastStart === undefined) return undefined;
  let rowEnd = 0;
  for (const [row, part] of parts.entries()) {
    rowEnd += part.length;
    if (lastStart < rowEnd) return row;
  }
  return undefined;
}

export function toMatch({ text, spans }: Hit): Match {
  const [{ row, col }] = spans;
  return { row, col, width: spans.reduce((sum, span) => sum + span.width, 0), text };
}
