// Compares two rows that have been aligned with each other.
import { quote } from '../../support/text.js';
import { charAt, type Row, type Span, styleAt } from '../cells/grid.js';
import { lookOf } from '../cells/look.js';
import { blankLook, type Style } from '../cells/style.js';
import { type Change, describeSpan } from './change.js';
import { describeCells, describeReplacement, describeRestyle, fitsStyle, recolorIn, sliceRow } from './wording.js';
import { type Extent, hasSameText, PLAIN_BLANK, type Stretch, stretchesOf, styleWordsAt, type Token } from './words.js';

/** The differing part of a line is compared word by word only up to this length. */
const MOST_CELLS_BY_WORDS = 2000;
/** The context added on each side of the differing part, so that its words are not cut. */
const CONTEXT_CELLS = 40;
/** How much of a change longer than `MOST_CELLS_BY_WORDS` a message shows. */
const SHOWN_CELLS = 60;

/** A row, and its number. */
export interface NumberedRow {
  readonly cells: Row;
  readonly number: number;
}

/** The position of some text among the other words of its row. */
interface Context {
  /** The word before it, if there is one. */
  readonly label: string | undefined;
  /** How many times the same text occurs earlier in the old row. */
  readonly repeat: number;
}

const widthOf = ({ start, end }: Extent): number => end - start;
const spanOf = ({ number }: NumberedRow, extent: Extent): Span => ({
  row: number,
  col: extent.start,
  width: widthOf(extent),
});
const cellsIn = ({ cells }: NumberedRow, { start, end }: Extent): Row => sliceRow(cells, start, end);

/** Drops the one blank that is added or removed along with a word, on either side of it. */
function withoutSeparator(tokens: readonly Token[]): readonly Token[] {
  const isSeparator = (token: Token | undefined): boolean => token?.isBlank === true && widthOf(token) === 1;
  if (tokens.length < 2) return tokens;
  if (isSeparator(tokens[0])) return tokens.slice(1);
  return isSeparator(tokens.at(-1)) ? tokens.slice(0, -1) : tokens;
}

const extentOf = (tokens: readonly Token[]): Extent => ({ start: tokens[0]?.start ?? 0, end: tokens.at(-1)?.end ?? 0 });

const describeGrowth = (cells: number): string => `${cells > 0 ? 'grew' : 'shrank'} by ${Math.abs(cells)}`;

class RowDiffer {
  readonly changes: Change[] = [];
  readonly #old: NumberedRow;
  readonly #current: NumberedRow;

  constructor(old: NumberedRow, current: NumberedRow) {
    this.#old = { ...old, cells: lookOf(old.cells) };
    this.#current = { ...current, cells: lookOf(current.cells) };
  }

  run(): void {
    const old = this.#old.cells;
    const current = this.#current.cells;
    const whole = { start: 0, end: Math.max(old.chars.length, current.chars.length) };
    let start = 0;
    while (start < whole.end && charAt(old, start) === charAt(current, start)) start++;
    if (start === whole.end) this.#findRestyles(whole, 0);
    else if (whole.end <= MOST_CELLS_BY_WORDS) this.#compareWords(whole, whole);
    else this.#compareLongLines(start);
  }

  #compareLongLines(firstDifference: number): void {
    const oldChars = this.#old.cells.chars;
    const { chars } = this.#current.cells;
    let start = Math.max(firstDifference - CONTEXT_CELLS, 0);
    if (chars[start] === '') start--;
    const lengthOf = (all: readonly string[]): number => Math.max(all.findLastIndex((char) => char !== ' ') + 1, start);
    const shift = lengthOf(chars) - lengthOf(oldChars);
    let end = lengthOf(chars);
    while (Math.min(end, end - shift) > start && (chars[end - 1] ?? ' ') === (oldChars[end - shift - 1] ?? ' ')) end--;
    // Include the following words, or else added or removed blanks would be mistaken for padding.
    while (chars[end] === ' ') end++;
    end = Math.max(Math.min(end + CONTEXT_CELLS, lengthOf(chars)), start + Math.max(shift, 0));
    if (chars[end] === '') end++;
    const old = { start, end: end - shift };
    const current = { start, end };
    this.#findRestyles({ start: 0, end: start }, 0);
    if (Math.max(widthOf(old), widthOf(current)) <= MOST_CELLS_BY_WORDS) this.#compareWords(old, current);
    else this.#addText(old, current, { label: undefined, repeat: 0 }, (most) => this.#describeText(old, current, most));
    this.#findRestyles({ start: end, end: Math.max(chars.length, oldChars.length + shift) }, shift);
  }

  #compareWords(oldExtent: Extent, extent: Extent): void {
    const passed = new Map<string, number>();
    let label: string | undefined;
    for (const stretch of stretchesOf(this.#old.cells, oldExtent, this.#current.cells, extent)) {
      const [first] = stretch.old;
      this.#addStretch(stretch, { label, repeat: first && !first.isBlank ? (passed.get(first.key) ?? 0) : 0 });
      if (!stretch.next) break;
      const { old, current } = stretch.next;
      if (old.key !== current.key) this.#addResizedRun(old, current, { label, repeat: 0 });
      if (old.filler === undefined) label = old.text;
      passed.set(old.key, (passed.get(old.key) ?? 0) + 1);
    }
  }

  #addStretch(stretch: Stretch, context: Context): void {
    const { old, current, next } = stretch;
    const growth = widthOf(extentOf(current)) - widthOf(extentOf(old));
    if (hasSameText(stretch)) {
      return this.#findRestyles(extentOf(current), extentOf(current).start - extentOf(old).start);
    }
    const hasNextMoved = next?.old.start !== next?.current.start;
    const gapFiller = hasNextMoved && old[0]?.isBlank && current[0] ? old[0].filler : PLAIN_BLANK;
    if (next && [...old, ...current].every(({ filler }) => filler === gapFiller)) {
      const word = next.current.filler ? charAt(this.#current.cells, next.current.start) : next.current.text;
      // If earlier text has moved too, the word has moved further than its own gap has grown.
      const isOnlyShift = next.current.start - next.old.start === growth;
      const move = `moved ${growth > 0 ? 'right' : 'left'} by ${Math.abs(growth)}`;
      const describe = (most: number | undefined): string =>
        isOnlyShift ? `${quote(word, most)} ${move}` : `the gap before ${quote(word, most)} ${describeGrowth(growth)}`;
      return this.#addText(next.old, next.current, context, describe);
    }
    const isOneSided = old.length === 0 || current.length === 0;
    const before = extentOf(isOneSided ? withoutSeparator(old) : old);
    const after = extentOf(isOneSided ? withoutSeparator(current) : current);
    const describe = (most: number | undefined): string => this.#describeText(before, after, most);
    if (!isOneSided || hasNextMoved) return this.#addText(before, after, context, describe);
    // Blanks replaced text, or text replaced blanks, in the same cells.
    const cells = old.length > 0 ? before : after;
    this.#addText(cells, cells, context, describe);
  }

  #describeText(old: Extent, current: Extent, most: number | undefined): string {
    const isTooLong = most !== Infinity && Math.max(widthOf(old), widthOf(current)) > MOST_CELLS_BY_WORDS;
    if (isTooLong) {
      const startOf = ({ start, end }: Extent): Extent => ({ start, end: Math.min(end, start + SHOWN_CELLS) });
      return `${widthOf(old)} cells → ${widthOf(current)}, which start so: ${this.#describeText(startOf(old), startOf(current), most)}`;
    }
    if (widthOf(old) === 0) return `${describeCells(cellsIn(this.#current, current), most)} added`;
    if (widthOf(current) === 0) return `${describeCells(cellsIn(this.#old, old), most)} removed`;
    return describeReplacement(cellsIn(this.#old, old), cellsIn(this.#current, current), most);
  }

  #addResizedRun(old: Token, current: Token, context: Context): void {
    const growth = widthOf(current) - widthOf(old);
    const { start } = current;
    const firstCell = { start, end: start + (charAt(this.#current.cells, start + 1) === '' ? 2 : 1) };
    const way = describeGrowth(growth);
    this.#addText(
      old,
      current,
      context,
      (most) => `a run of ${describeCells(cellsIn(this.#current, firstCell), most)} ${way}`,
    );
  }

  #addText(
    old: Extent,
    current: Extent,
    { label, repeat }: Context,
    describe: (most: number | undefined) => string,
  ): void {
    const row = this.#current.number;
    const place = spanOf(this.#current, widthOf(current) > 0 ? current : old);
    this.changes.push({
      before: widthOf(old) > 0 ? [spanOf(this.#old, old)] : [],
      after: widthOf(current) > 0 ? [place] : [],
      words(most) {
        const what = describe(most);
        const byLabel = label === undefined ? 'at the start of a row' : `after ${quote(label, most)}`;
        const byRow = repeat === 0 ? `row ${row}` : `row ${row}, occurrence ${repeat + 1}`;
        return { what, line: `${describeSpan(place)}: ${what}`, name: `row ${row}`, subjects: [byLabel, byRow] };
      },
    });
  }

  /** Records each run of cells whose style changed. In the old row, the same text is `shift` cells further left. */
  #findRestyles({ start, end }: Extent, shift: number): void {
    const old = this.#old.cells;
    const current = this.#current.cells;
    const isRestyled = (col: number): boolean => styleWordsAt(old, col - shift) !== styleWordsAt(current, col);
    for (let col = start; col < end; col++) {
      if (!isRestyled(col)) continue;
      const from = styleAt(old, col - shift);
      const to = styleAt(current, col);
      let last = col;
      for (let at = col; at < end && fitsStyle(old, at - shift, from) && fitsStyle(current, at, to); at++) {
        if (isRestyled(at)) last = at;
      }
      this.#addRestyle({ start: col, end: last + 1 }, shift, from, to);
      col = last;
    }
  }

  #addRestyle(extent: Extent, shift: number, from: Style, to: Style): void {
    const { cells, number: row } = this.#current;
    const span = spanOf(this.#current, extent);
    this.changes.push({
      before: [{ ...span, row: this.#old.number, col: span.col - shift }],
      after: [span],
      words(most) {
        const text = sliceRow(cells, extent.start, extent.end).chars.join('');
        const shown = (style: Style): Style => (/^ +$/.test(text) ? blankLook(style) : style);
        const what = describeRestyle(shown(from), shown(to));
        const subjects = [quote(text, most), describeSpan(span)];
        // A phrase ends at a gap of two blanks or more, or with its row.
        const endsAtGap = charAt(cells, extent.end) === ' ' && charAt(cells, extent.end + 1) === ' ';
        if (endsAtGap && !/^ | $| {2}/.test(text)) subjects.push(`row ${row}, the phrase from col ${span.col}`);
        const name = text.trim() === '' ? 'blanks' : quote(text.trim(), most);
        return {
          what,
          line: `${describeSpan(span)} ${quote(text, most)}: ${what}`,
          name,
          subjects,
          recolor: recolorIn(what),
        };
      },
    });
  }
}

/** The changes from left to right. Past its end, a row is blank. */
export function diffRows(old: NumberedRow, current: NumberedRow): Change[] {
  const differ = new RowDiffer(old, current);
  differ.run();
  return differ.changes;
}
