import { itemAt } from '../../support/collections.js';
import { TtysnapError } from '../../support/errors.js';
import { count, dedent, quote, trimBlanks } from '../../support/text.js';
import type { Content } from '../cells/content.js';
import {
  type CursorShape,
  type GoldenFormat,
  type Grid,
  makeRow,
  MAX_SIZE,
  type RedefinedColors,
  type Row,
  visibleChars,
} from '../cells/grid.js';
import { type Color, PALETTE, PLAIN, type Style } from '../cells/style.js';
import { toColumns, widthsOf } from '../cells/width.js';
import { startOfImageLines, withImageLines } from './parse-images.js';
import { type Fail, parseTranscript, TRANSCRIPT_HEADER } from './parse-transcript.js';
import { parseStyledLine } from './styled-line.js';

/** A damaged golden. The line counts from 1 in the text that was given. */
export class GoldenError extends TtysnapError {
  readonly line: number;
  readonly reason: string;

  constructor(line: number, reason: string) {
    super('INVALID_GOLDEN', `Line ${line} of the golden is damaged: ${reason}.`);
    this.line = line;
    this.reason = reason;
  }
}

/** Splits a golden into lines, ignoring its BOM, line endings and indentation. `skipped` counts leading blank lines. */
function tidy(text: string): { lines: string[]; skipped: number } {
  const lines = text.replace(/^\ufeff/, '').split(/\r\n|\r|\n/);
  const hasText = (line: string): boolean => /[^ \t]/.test(line);
  const skipped = Math.max(lines.findIndex(hasText), 0);
  return { lines: dedent(lines.slice(skipped, lines.findLastIndex(hasText) + 1)).map(trimBlanks), skipped };
}

/** A golden as it was printed: without a BOM, CRs, indentation or blank lines around it. */
export function normalizeGolden(text: string): string {
  return tidy(text).lines.join('\n');
}

const TRANSCRIPT_START = new RegExp(
  String.raw`^\s*(?:<{7}.*\s+)?${TRANSCRIPT_HEADER}[ \t]*(?:[\r\n]\s*(?:[│├└]|[=<]{7}|$)|$)`,
  'i',
);

/** Whether text is meant to be a golden, damaged or not. */
export function looksLikeGolden(text: string): boolean {
  if (TRANSCRIPT_START.test(text)) return true;
  return /^\s*(?:<{7}.*\s+)?screen (?:v\d+ )?\d+x\d+(?: .*)?\r?\n\s*(?:┌|={7})/i.test(text);
}

/** The format that a golden's header names. */
export const formatOf = (golden: string): GoldenFormat => (/^\s*\w+ v2 /.test(golden) ? 2 : 1);

const CURSOR = String.raw`(?: cursor (?:(hidden)|(\d+),(\d+)(?: (underline|bar))?))?`;
const HEADER = new RegExp(
  String.raw`^screen (v2 )?(\d+)x(\d+)${CURSOR}( widths codepoint)?( ambiguous 2)?((?: [\w-]+ #[\da-f]{6})*)$`,
);

type Header = Omit<Grid, 'kind' | 'rows'> & { readonly height: number };

/** `words` is a list such as ` background #ffffff red #aa0000`. */
function parseColors(words: string, fail: Fail): RedefinedColors | undefined {
  const entries = Array.from(words.matchAll(/(\S+) (\S+)/g), ([, name = '', hex = '']) => [name, hex] as const);
  for (const [name] of entries) {
    const isKnown = name === 'foreground' || name === 'background' || PALETTE.includes(name as Color);
    if (!isKnown) fail(0, `${quote(name)} is not a colour that a program can redefine`);
  }
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function parseHeader(line: string, fail: Fail): Header {
  if (/^screen v(?!2 )\d/.test(line)) fail(0, 'it is in a newer format, so upgrade ttysnap');
  const [, version, width, rows, hidden, row, col, shape = 'block', codepoint, ambiguous, colorList = ''] =
    HEADER.exec(line) ?? fail(0, `expected a header such as "screen 80x24 cursor 0,0", but found ${quote(line)}`);
  const cols = Number(width);
  const height = Number(rows);
  if (cols < 1 || cols > MAX_SIZE || height < 1) fail(0, `a screen cannot be ${width}x${rows}`);
  if (colorList && !version) fail(0, 'only a header that starts with "screen v2" has colours');
  const colors = parseColors(colorList, fail);
  const header: Header = {
    cols,
    height,
    widths: widthsOf({ widths: codepoint ? 'codepoint' : 'grapheme', ambiguousWidth: ambiguous ? 2 : 1 }),
    format: version ? 2 : 1,
    colors,
  };
  if (hidden) return { ...header, cursor: { row: 0, col: 0, visible: false, shape: 'block' } };
  if (row === undefined) return header;
  const cursor = { row: Number(row), col: Number(col), visible: true, shape: shape as CursorShape };
  if (cursor.row >= height || cursor.col >= cols) fail(0, 'the cursor is outside the screen');
  return { ...header, cursor };
}

/** Reads the golden of a screen or of a transcript. */
export function parseGolden(text: string): Content {
  const { lines, skipped } = tidy(text);
  const fail: Fail = (index, reason) => {
    throw new GoldenError(skipped + index + 1, reason);
  };
  const conflict = lines.findIndex((line) => /^(?:<{7}|={7}|>{7})(?: |$)/.test(line));
  if (conflict >= 0) fail(conflict, 'it holds a merge conflict marker');
  const control = lines.findIndex((line) => /\p{Cc}/u.test(line));
  if (control >= 0) fail(control, 'it holds a control character');
  return /^transcript\b/i.test(lines[0] ?? '') ? parseTranscript(lines, fail) : parseFramed(lines, fail);
}

function parseFramed(lines: readonly string[], fail: Fail): Grid {
  const { height, ...header } = parseHeader(lines[0] ?? '', fail);
  const { cols, widths } = header;
  const lineAt = (index: number): string => lines[index] ?? fail(index, 'the golden is cut off');
  const edge = '─'.repeat(cols);
  if (lineAt(1) !== `┌${edge}┐`) fail(1, `expected the top of a frame ${count(cols, 'column')} wide`);

  const picture: { chars: string[]; marked: boolean }[] = [];
  for (let index = 2; index < height + 2; index++) {
    const match =
      /^│(.*)│(\*?)$/su.exec(lineAt(index)) ?? fail(index, `expected row ${index - 2} of ${height}, between two │`);
    const chars = toColumns(itemAt(match, 1), widths);
    if (chars.length !== cols) {
      fail(index, `the row is ${count(chars.length, 'cell')} wide, but the header says ${cols}`);
    }
    picture.push({ chars, marked: match[2] === '*' });
  }
  let next = height + 2;
  if (lineAt(next) !== `└${edge}┘`) fail(next, `expected the bottom of the frame after ${count(height, 'row')}`);

  const plain = Array<Style>(cols).fill(PLAIN);
  const rows = picture.map(({ chars, marked }, row): Row => {
    if (!marked) return makeRow(chars, plain);
    next++;
    if (!lines[next]?.startsWith('* ')) fail(next, `row ${row} is marked with *, but its style line is missing`);
    const styled = parseStyledLine(lineAt(next).slice(2), widths);
    if (typeof styled === 'string') return fail(next, styled);
    if (!styled.styles.at(-1)?.words) fail(next, 'a style line must end with a styled run');
    const length = styled.chars.length;
    if (visibleChars(styled).some((char, col) => char !== chars[col]) || chars[length] === '') {
      fail(next, `its text differs from row ${row} of the picture`);
    }
    return makeRow(styled.chars.concat(chars.slice(length)), styled.styles.concat(plain.slice(length)));
  });
  const imageLines = { start: startOfImageLines(lines, lines.length), end: lines.length };
  if (next + 1 < imageLines.start) fail(next + 1, 'nothing in the picture is marked with * for this line');
  return { kind: 'screen', ...header, rows: withImageLines(rows, lines, imageLines, fail) };
}
