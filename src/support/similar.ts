import { itemAt } from './collections.js';

/**
 * The edit distance from `wanted` to each prefix of `text`. With `anywhere`, skipping the start of `text` is free,
 * so each entry is the distance to the best substring that ends there.
 */
function distances(wanted: string, text: string, anywhere: boolean): number[] {
  let row = Array.from({ length: text.length + 1 }, (_, end) => (anywhere ? 0 : end));
  for (let i = 0; i < wanted.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < text.length; j++) {
      const substitution = itemAt(row, j) + (wanted[i] === text[j] ? 0 : 1);
      const deletion = itemAt(row, j + 1) + 1;
      const insertion = itemAt(next, j) + 1;
      next.push(Math.min(substitution, deletion, insertion));
    }
    row = next;
  }
  return row;
}

const reverse = (text: string): string => text.split('').reverse().join('');

/** The part of `text` that is most like `wanted`, and how many edits apart they are. */
export function closestPart(wanted: string, text: string): { start: number; end: number; distance: number } {
  const ends = distances(wanted, text, true);
  const distance = Math.min(...ends);
  let end = ends.indexOf(distance);
  while (ends[end + 1] === distance) end++;
  const length = distances(reverse(wanted), reverse(text.slice(0, end)), false).lastIndexOf(distance);
  return { start: end - length, end, distance };
}

/** ` Did you mean "x"?` for the name nearest to `given`, or nothing when none is near. */
export function didYouMean(given: string, names: Iterable<string>): string {
  const wanted = given.slice(0, 64).toLowerCase();
  let best: string | undefined;
  let limit = Math.max(2, Math.floor(wanted.length / 2)) + 1;
  for (const name of names) {
    const distance = itemAt(distances(wanted, name.toLowerCase(), false), -1);
    if (distance < limit) {
      best = name;
      limit = distance;
    }
  }
  return best === undefined ? '' : ` Did you mean "${best}"?`;
}
