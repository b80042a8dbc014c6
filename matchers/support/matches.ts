import type { Explanation } from '../../src/goldens/evaluate.js';
import { describeSpan } from '../../src/screen/diff/change.js';
import type { Screen } from '../../src/screen/screen.js';
import { toNeedle } from '../../src/screen/search/marker.js';
import { search } from '../../src/screen/search/search.js';
import type { Session } from '../../src/session/session.js';
import { explainMissing } from '../../src/session/waiting/diagnosis.js';
import { count } from '../../src/support/text.js';
import { listHits, type Query, stylesOf } from '../../src/terminal/locator.js';

/** The distinct styles of a match, written as in a golden. */
export function describeStyles(styles: ReturnType<typeof stylesOf>): string {
  return [...new Set(styles.map((style) => style.words || 'no style'))].join('; ');
}

/** What a locator finds, or hints at why it finds nothing. */
export function explainMatches({ find, marker }: Query, screen: Screen, session: Session): Explanation {
  const hits = find(screen.grid);
  if (hits.length > 0) {
    return {
      lines: [`It has ${count(hits.length, 'match', 'matches')}:`, ...listHits(hits)],
      marks: hits.flatMap((hit) => hit.spans),
    };
  }
  if (marker === undefined) return { lines: ['It has no match.'] };
  const [text] = search(screen.grid.rows, { text: toNeedle(marker).text });
  const hints = text
    ? [`The text is at ${describeSpan(text.spans[0])}, with ${describeStyles(stylesOf(screen.grid, text))}.`]
    : explainMissing(screen, marker, session);
  return { lines: ['It has no match.', ...hints] };
}
