import { itemAt } from '../../support/collections.js';
import { codePointOf } from '../../support/text.js';
import { AMBIGUOUS, PICTOGRAPHIC, WIDE, ZERO_WIDTH } from './unicode-tables.js';

/** How text is measured: by whole emoji sequence, as Ink does, or code point by code point, as wcwidth does. */
export type Widths = 'grapheme' | 'codepoint';

/** A rule, and whether East Asian ambiguous characters take two cells. */
export const ALL_WIDTHS = ['grapheme', 'codepoint', 'grapheme, ambiguous 2', 'codepoint, ambiguous 2'] as const;
export type WidthModel = (typeof ALL_WIDTHS)[number];

export interface WidthOptions {
  /** `'codepoint'` suits programs that measure text with wcwidth. The default is `'grapheme'`. */
  readonly widths?: Widths;
  /** With 2, characters such as `─`, `●` and `→` take two cells, as in many East Asian terminals. The default is 1. */
  readonly ambiguousWidth?: 1 | 2;
}

export const widthsOf = ({ widths = 'grapheme', ambiguousWidth }: WidthOptions): WidthModel =>
  ambiguousWidth === 2 ? `${widths}, ambiguous 2` : widths;

export const joinsEmoji = (widths: WidthModel): boolean => widths === 'grapheme' || widths === 'grapheme, ambiguous 2';

export const widensAmbiguous = (widths: WidthModel): boolean => widths !== 'grapheme' && widths !== 'codepoint';

export const optionsOf = (widths: WidthModel): Required<WidthOptions> => ({
  widths: joinsEmoji(widths) ? 'grapheme' : 'codepoint',
  ambiguousWidth: widensAmbiguous(widths) ? 2 : 1,
});

/** Kitty's placeholder for a cell of an image. */
const IMAGE_PLACEHOLDER = 0x10eeee;

// The kinds of cluster, which decide what can join one. A state uses xterm's packing: kind << 3 | width << 1 | joined.
const BASE = 1;
const EMOJI = 2;
const EMOJI_AND_JOINER = 3;
const HALF_FLAG = 4;
const KEYCAP = 5;

const pack = (kind: number, width: number, joins: number = 0): number => (kind << 3) | (width << 1) | joins;

/** The width in cells of a state's last cluster. */
export const widthIn = (state: number): number => (state >> 1) & 3;

/** Whether the last code point of a state joined the cluster before it. */
export const joined = (state: number): boolean => (state & 1) === 1;

function includes(table: readonly number[], code: number): boolean {
  let low = 0;
  let high = table.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (itemAt(table, middle) <= code) low = middle + 1;
    else high = middle;
  }
  return low % 2 === 1;
}

/** The state after `code`, given the state before it (0 at the start of a row). */
export function advance(code: number, before: number, widths: WidthModel): number {
  const isWidened = widensAmbiguous(widths) && code !== IMAGE_PLACEHOLDER && includes(AMBIGUOUS, code);
  if (code < 0xa9 && isWidened) return pack(BASE, 2);
  if (code < 0xa9) return pack(code === 0x23 || code === 0x2a || (code >= 0x30 && code <= 0x39) ? KEYCAP : BASE, 1);
  if (code >= 0x2500 && code <= 0x259f) return pack(BASE, isWidened ? 2 : 1);
  const kind = joinsEmoji(widths) ? before >> 3 : BASE;
  if (includes(ZERO_WIDTH, code)) {
    if (before === 0) return 0;
    if (code === 0xfe0f && (kind === EMOJI || kind === KEYCAP)) return pack(kind, 2, 1);
    if (code === 0x200d && kind === EMOJI) return pack(EMOJI_AND_JOINER, widthIn(before), 1);
    return pack(kind === EMOJI ? EMOJI : BASE, widthIn(before), 1);
  }
  if (code >= 0x1f1e6 && code <= 0x1f1ff) return kind === HALF_FLAG ? pack(BASE, 2, 1) : pack(HALF_FLAG, 1);
  if (code >= 0x1f3fb && code <= 0x1f3ff && kind === EMOJI) return pack(EMOJI, 2, 1);
  const pictographic = includes(PICTOGRAPHIC, code);
  if (pictographic && kind === EMOJI_AND_JOINER) return pack(EMOJI, 2, 1);
  return pack(pictographic ? EMOJI : BASE, isWidened || includes(WIDE, code) ? 2 : 1);
}

/** The state after all of `text`. */
export function stateAfter(text: string, widths: WidthModel): number {
  let state = 0;
  for (const char of text) state = advance(codePointOf(char), state, widths);
  return state;
}

/** Whether `text` is printable ASCII, where one character is one cell. */
export function isAscii(text: string): boolean {
  return !/[^ -~]/.test(text);
}

/** Lays text out in cells. The second cell of a wide character is `''`. */
export function toColumns(text: string, widths: WidthModel): string[] {
  if (isAscii(text)) return text.split('');
  const columns: string[] = [];
  let state = 0;
  let start = 0;
  for (const char of text) {
    state = advance(codePointOf(char), state, widths);
    if (state === 0) continue;
    if (joined(state)) columns[start] += char;
    else start = columns.push(char) - 1;
    if (columns.length < start + widthIn(state)) columns.push('');
  }
  return columns;
}
