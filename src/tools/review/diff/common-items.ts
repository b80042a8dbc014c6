import type * as Diff from 'diff';
import { load } from '../../../support/package.js';
import type { IndexPair } from '../../../support/pairs.js';

/** Lists that differ in more places than this have nothing in common that a reader could use. */
const MOST_EDITS = 5000;

/** The most items that two lists have in common, in order. */
export function commonItems(oldKeys: readonly string[], keys: readonly string[]): IndexPair[] {
  const { diffArrays } = load('diff') as typeof Diff;
  const pairs: IndexPair[] = [];
  let old = 0;
  let current = 0;
  for (const { added, removed, count } of diffArrays([...oldKeys], [...keys], { maxEditLength: MOST_EDITS }) ?? []) {
    for (let offset = 0; offset < count && !added && !removed; offset++) pairs.push([old + offset, current + offset]);
    if (!added) old += count;
    if (!removed) current += count;
  }
  return pairs;
}
