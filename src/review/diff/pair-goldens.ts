import type { FoundGolden } from '../../golden/find.js';
import { getOrCreate } from '../../support/collections.js';

/** A golden before and after a change. One side is missing if it was added or removed. */
export interface GoldenPair {
  readonly from: FoundGolden | undefined;
  readonly to: FoundGolden | undefined;
}

interface OwnedGoldens {
  readonly old: FoundGolden[];
  readonly current: FoundGolden[];
}

/** Pairs the goldens of one test in order. Those at the end that are as they were have only been pushed along. */
function pairInOrder({ old, current }: OwnedGoldens): GoldenPair[] {
  while (old.length > 0 && old.at(-1)?.text === current.at(-1)?.text) {
    old.pop();
    current.pop();
  }
  const length = Math.max(old.length, current.length);
  return Array.from({ length }, (_, index) => ({ from: old[index], to: current[index] }));
}

/** A removal and an addition of the same golden are one whose test was renamed. */
function withoutRenames(pairs: readonly GoldenPair[]): GoldenPair[] {
  const removalsByText = new Map<string, GoldenPair[]>();
  for (const pair of pairs) {
    if (pair.from && !pair.to) getOrCreate(removalsByText, pair.from.text, () => []).push(pair);
  }
  const renames = new Set<GoldenPair>();
  for (const pair of pairs) {
    const removal = pair.to && !pair.from ? removalsByText.get(pair.to.text)?.pop() : undefined;
    if (removal) renames.add(pair).add(removal);
  }
  return pairs.filter((pair) => !renames.has(pair));
}

/** The goldens of a file that differ. */
export function pairGoldens(old: readonly FoundGolden[], current: readonly FoundGolden[]): GoldenPair[] {
  const owners = new Map<string, OwnedGoldens>();
  const goldensOf = (owner: string): OwnedGoldens => getOrCreate(owners, owner, () => ({ old: [], current: [] }));
  for (const found of current) goldensOf(found.owner).current.push(found);
  for (const found of old) goldensOf(found.owner).old.push(found);
  const pairs = withoutRenames([...owners.values()].flatMap(pairInOrder));
  return pairs.filter(({ from, to }) => from?.text !== to?.text);
}
