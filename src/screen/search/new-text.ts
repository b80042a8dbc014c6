import type { Grid } from '../cells/grid.js';
import { contains } from './search.js';

/** Finds text to wait for that is on `after` but not on `before`. Avoids digits, since they tend to vary. */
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
  // Prefer the lowest text, which is usually painted last, and a phrase over a short word.
  return fresh.findLast((phrase) => phrase.length >= 4) ?? fresh.at(-1);
}
