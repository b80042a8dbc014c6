import { getOrCreate } from '../../../support/collections.js';
import { matchesFilter } from '../../web/page/dom.js';
import type { Entry, Pair } from '../review.js';

const changedTexts = new WeakMap<Pair, string>();

/** The lines that only one of two goldens has. */
function changedTextOf(pair: Pair): string {
  return getOrCreate(changedTexts, pair, () => {
    const old = new Set(pair.before?.split('\n'));
    const current = new Set(pair.after?.split('\n'));
    return [...old, ...current].filter((line) => old.has(line) !== current.has(line)).join('\n');
  });
}

/** The index of the entry's first pair that the filter matches, by its title or with any other text; or -1. */
export function matchingPair({ title, file, status, message, keywords = '', pairs }: Entry, filter: string): number {
  const byOwnName = pairs.findIndex((pair) => matchesFilter(filter, [pair.title]));
  if (byOwnName >= 0) return byOwnName;
  const words = [title, file, status, message, keywords];
  if (matchesFilter(filter, words)) return 0;
  return pairs.findIndex((pair) => matchesFilter(filter, [...words, pair.title, changedTextOf(pair)]));
}
