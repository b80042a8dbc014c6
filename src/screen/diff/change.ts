import type { Span } from '../cells/grid.js';

/** The description of a change, used in both failure messages and reviews. */
export interface Words {
  /** The change without its location: `"a" → "b"`, or `fg green → red`. */
  readonly what: string;
  /** The full description, with the location. */
  readonly line: string;
  /** The location in a word or two, for a list of identical changes. */
  readonly name: string;
  /** Descriptions of the location that may also apply in another golden, best first. Each alone identifies it. */
  readonly subjects: readonly string[];
  /** For a change that only puts one colour in place of another: `cyan → blue`. */
  readonly recolor?: string | undefined;
  /** For a row that a screen has gained or lost. */
  readonly loneRow?: LoneRow | undefined;
}

export interface LoneRow {
  readonly fate: 'inserted' | 'removed';
  readonly row: number;
  /** Its cells, as `describeCells` gives them. */
  readonly text: string;
}

/** One way in which two screens or transcripts differ. */
export interface Change {
  /** The cells that it touches on each side. */
  readonly before: readonly Span[];
  readonly after: readonly Span[];
  /** Truncates text longer than `mostCharacters`. Lazy, since a transcript can have a million changes. */
  words(mostCharacters?: number): Words;
}

/** A change with no location, such as a change of size. */
export function changeOfWhole(what: string, line: string = what): Change {
  return { before: [], after: [], words: () => ({ what, line, name: '', subjects: [] }) };
}

/** `row 3, cols 2-7`. */
export function describeSpan({ row, col, width }: Span): string {
  return `row ${row}, ${width === 1 ? `col ${col}` : `cols ${col}-${col + width - 1}`}`;
}
