// Pairs the items of two lists, in their order.

/** The index of an item in the old list, and that of its partner in the new one. */
export type IndexPair = readonly [old: number, current: number];

/** Past this many pairs of items, the table would cost more than it gives. */
const MOST_TABLE_CELLS = 250_000;

/** The pairs, in order, whose scores have the highest sum. A score of 0 forbids a pair. Long lists get no pairs. */
export function bestPairsInOrder(
  oldCount: number,
  count: number,
  scoreOf: (old: number, current: number) => number,
): IndexPair[] {
  if (oldCount * count > MOST_TABLE_CELLS) return [];
  const sums = new Float64Array((oldCount + 1) * (count + 1));
  const sumFrom = (old: number, current: number): number => sums[old * (count + 1) + current] ?? 0;
  for (let old = oldCount - 1; old >= 0; old--) {
    for (let current = count - 1; current >= 0; current--) {
      const byPairing = sumFrom(old + 1, current + 1) + scoreOf(old, current);
      sums[old * (count + 1) + current] = Math.max(byPairing, sumFrom(old + 1, current), sumFrom(old, current + 1));
    }
  }
  const pairs: IndexPair[] = [];
  let old = 0;
  let current = 0;
  while (old < oldCount && current < count) {
    const score = scoreOf(old, current);
    const best = sumFrom(old, current);
    if (score > 0 && best === sumFrom(old + 1, current + 1) + score) pairs.push([old++, current++]);
    else if (best === sumFrom(old + 1, current)) old++;
    else current++;
  }
  return pairs;
}

/** The stretches of two lists that lie before, between and after some pairs of their items. */
export function stretchesBetween<Item>(
  oldItems: readonly Item[],
  items: readonly Item[],
  pairs: readonly IndexPair[],
): { old: Item[]; current: Item[] }[] {
  const ends: IndexPair[] = [...pairs, [oldItems.length, items.length]];
  return ends.map(([oldEnd, end], index) => {
    const [oldLast, last] = pairs[index - 1] ?? [-1, -1];
    return { old: oldItems.slice(oldLast + 1, oldEnd), current: items.slice(last + 1, end) };
  });
}
