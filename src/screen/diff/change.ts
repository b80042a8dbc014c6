import type { Span } from '../cells/grid.js';

/** A change in words. A failure and a review both tell it so. */
export interface Words {
  /** What has happened, without its place: `"a" → "b"`, or `fg green → red`. */
  readonly what: string;
  /** The line that tells it, with its place. */
  readonly line: string;
  /** Its place in a word or two, for a list of equal changes. */
  readonly name: string;
  /** Ways to name the place that may also hold in another golden, each enough to find it. The best comes first. */
  readonly subjects: readonly string[];
}

/** One way in which two screens or transcripts differ. */
export interface Change {
  /** The cells that it touches on each side. */
  readonly before: readonly Span[];
  readonly after: readonly Span[];
  /** Longer text is cut. Words are made only on demand, since a transcript can have a million changes. */
  words(mostCharacters?: number): Words;
}

/** A change whose words need no place, such as that of the size. */
export function changeOfWhole(what: string, line: string = what): Change {
  return { before: [], after: [], words: () => ({ what, line, name: '', subjects: [] }) };
}

/** `row 3, cols 2-7`. */
export function describeSpan({ row, col, width }: Span): string {
  return `row ${row}, ${width === 1 ? `col ${col}` : `cols ${col}-${col + width - 1}`}`;
}
