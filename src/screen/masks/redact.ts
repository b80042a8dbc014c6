// Hides secrets in what ttysnap writes. Each is replaced by stars of its own width, so that pictures keep their shape.
import { getOrCreate } from '../../support/collections.js';
import { applyEdits } from '../../support/text-edits.js';
import { type Grid, makeRow, type Row } from '../cells/grid.js';
import { toColumns } from '../cells/width.js';

/** Shorter values are not treated as secrets, and shorter pieces of a secret reveal nothing. */
export const SHORTEST_SECRET = 4;

/** Where a picture, a soft wrap, a colour, a mask or a quotation may have cut a secret. */
const CUT_BEFORE = /(?:^|[\r\n│›…"▒>]|\x1b\[[\d;?]*[A-Za-z]|‹[^:‹›]*:) *$/;
const CUT_AFTER = /^ *(?:$|[\r\n│‹›…"▒<\x1b])/;
const CUT_LENGTH = 40;
/** An escape code or a golden's style markup, which may appear between any two characters of a secret. */
const MARKUP = /(\x1b\[[\d;:?]*[A-Za-z]|‹[^:‹›]*:|›)/;

type Range = readonly [start: number, end: number];

export class Redactor {
  /** Maps each substring of `SHORTEST_SECRET` characters to where it occurs in the secrets. */
  readonly #places = new Map<string, { readonly secret: string; readonly offset: number }[]>();

  constructor(secrets: Iterable<string>) {
    const lines = new Set([...secrets].flatMap((secret) => secret.split(/\p{Cc}+/u)).map((line) => line.trim()));
    for (const secret of lines) {
      for (let offset = 0; offset + SHORTEST_SECRET <= secret.length; offset++) {
        getOrCreate(this.#places, secret.slice(offset, offset + SHORTEST_SECRET), () => []).push({ secret, offset });
      }
    }
  }

  get isEmpty(): boolean {
    return this.#places.size === 0;
  }

  /** Whether the text contains a secret, or a cut-off piece of one. */
  isIn(text: string): boolean {
    return this.text(text) !== text;
  }

  text(text: string): string {
    return this.parts([text]).join('');
  }

  /** Hides secrets in text that is split into parts, even if a secret spans several parts. */
  parts(parts: readonly string[]): string[] {
    if (this.isEmpty) return [...parts];
    // After the split, text is at the even indexes and markup at the odd ones.
    const pieces = parts.map((part) => part.split(MARKUP));
    const hiddenTexts = this.#hide(pieces.flatMap((each) => each.filter((_, index) => index % 2 === 0))).values();
    const withMarkup = pieces.map((each) => each.map((piece, index) => (index % 2 ? piece : hiddenTexts.next().value)));
    return this.#hide(withMarkup.map((each) => each.join('')));
  }

  grid(grid: Grid): Grid {
    return this.isEmpty ? grid : { ...grid, rows: grid.rows.map((row) => this.row(row)) };
  }

  row(row: Row): Row {
    if (this.isEmpty || !this.isIn(row.chars.join(''))) return row;
    const cells = this.parts(row.chars);
    const isHidden = (col: number): boolean => cells[col] !== row.chars[col];
    const chars = row.chars.map((char, col) => (isHidden(char === '' ? col - 1 : col) ? '*' : char));
    return { ...row, ...makeRow(chars, row.styles, row.wrapped) };
  }

  #hide(parts: readonly string[]): string[] {
    const ranges = this.#rangesIn(parts.join(''));
    let start = 0;
    let first = 0;
    return parts.map((part) => {
      const partStart = start;
      start += part.length;
      while ((ranges[first]?.[1] ?? Infinity) <= partStart) first++;
      let end = first;
      while ((ranges[end]?.[0] ?? Infinity) < start) end++;
      const own = ranges.slice(first, end).map(([from, to]): Range => [Math.max(from - partStart, 0), to - partStart]);
      return withStars(part, own);
    });
  }

  /** The ranges are in order, and do not overlap. */
  #rangesIn(text: string): Range[] {
    const ranges: [number, number][] = [];
    for (let start = 0; start + SHORTEST_SECRET <= text.length; start++) {
      const end = this.#endOfSecretAt(text, start);
      const last = ranges.at(-1);
      if (end === start) continue;
      if (last && last[1] >= start) last[1] = Math.max(last[1], end);
      else ranges.push([start, end]);
    }
    return ranges;
  }

  #endOfSecretAt(text: string, start: number): number {
    let longestEnd = start;
    for (const { secret, offset } of this.#places.get(text.slice(start, start + SHORTEST_SECRET)) ?? []) {
      if (offset > 0 && !CUT_BEFORE.test(text.slice(Math.max(start - CUT_LENGTH, 0), start))) continue;
      let length = SHORTEST_SECRET;
      while (offset + length < secret.length && text[start + length] === secret[offset + length]) length++;
      const end = start + length;
      const endsWell = offset + length === secret.length || CUT_AFTER.test(text.slice(end, end + CUT_LENGTH));
      if (endsWell) longestEnd = Math.max(longestEnd, end);
    }
    return longestEnd;
  }
}

function withStars(text: string, ranges: readonly Range[]): string {
  const stars = ([start, end]: Range): string => '*'.repeat(toColumns(text.slice(start, end), 'grapheme').length);
  return applyEdits(
    text,
    ranges.map((range) => ({ start: range[0], end: range[1], text: stars(range) })),
  );
}
