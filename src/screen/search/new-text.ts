import type { Grid } from '../cells/grid.js';
import { contains } from './search.js';

/** Text that is on `after` and was not on `before`, to wait for. Digits are avoided, since they tend to vary. */
export function newText(before: Grid | undefined, after: Grid): string | undefined {
  const phrases = after.rows.flatMap((row) =>
    row.text.normalize('NFC').split(/ {2,}|\S*\p{N}\S*|[\u2500-\u259f\u2800-\u28ff]+/u),
  );
  const fresh = phrases
    .map((phrase) => /^.{0,40}(?= |$)|^.{40}/u.exec(phrase.trim())?.[0].trim() ?? '')
    .filter(
      (phrase) =>
        /\p{L}{2}/u.test(phrase) &&
        contains(after.rows, { text: phrase }) &&
        !(before && contains(before.rows, { text: phrase })),
    );
  // What is painted last is usually lowest, and a phrase says more than a short word.
  return fresh.findLast((phrase) => phrase.length >= 4) ?? fresh.at(-1);
}
