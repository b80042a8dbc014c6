// Aligns two lists with the fewest edits. Used for rows, lines, words and the goldens of a test.
import { getOrCreate } from './collections.js';

/** An item's index in each list. One index is missing if only one list has the item. */
export interface Pair {
  readonly old?: number;
  readonly current?: number;
}

/** The cost of each edit. Pairing two items with the same key costs 0. */
export interface Costs {
  change(old: number, current: number): number;
  remove(old: number): number;
  insert(current: number): number;
}

const ONLY_EQUAL_ITEMS: Costs = { change: () => Infinity, remove: () => 1, insert: () => 1 };
/** Enough for two screens of the greatest height. */
const MOST_TABLE_CELLS = 2 ** 20;

/** Where an alignment starts or ends in each list. */
type Point = Required<Pair>;

const fitsTable = (from: Point, to: Point): boolean =>
  (to.old - from.old + 1) * (to.current - from.current + 1) <= MOST_TABLE_CELLS;

class Aligner {
  readonly pairs: Pair[] = [];
  readonly #oldKeys: readonly string[];
  readonly #keys: readonly string[];
  readonly #costs: Costs;

  constructor(oldKeys: readonly string[], keys: readonly string[], costs: Costs) {
    this.#oldKeys = oldKeys;
    this.#keys = keys;
    this.#costs = costs;
  }

  /** Splits lists that are too long for one table at equal items. This takes linear time and seldom adds edits. */
  run(): void {
    const end = { old: this.#oldKeys.length, current: this.#keys.length };
    let from = { old: 0, current: 0 };
    while (from.old < end.old || from.current < end.current) {
      const isEqual = this.#oldKeys[from.old] === this.#keys[from.current];
      let to = { old: from.old + 1, current: from.current + 1 };
      if (!isEqual) to = fitsTable(from, end) ? end : this.#nearestEqualItems(from, end);
      if (isEqual) this.pairs.push(from);
      else if (fitsTable(from, to)) this.#pairByTable(from, to);
      else this.#pairByPosition(from, to);
      from = to;
    }
  }

  #costOfPair(old: number, current: number): number {
    return this.#oldKeys[old] === this.#keys[current] ? 0 : this.#costs.change(old, current);
  }

  #nearestEqualItems(from: Point, end: Point): Point {
    const oldPlaces = new Map<string, number>();
    const places = new Map<string, number>();
    for (let { old, current } = from; old < end.old || current < end.current; old++, current++) {
      const oldKey = this.#oldKeys[old] ?? '';
      const key = this.#keys[current] ?? '';
      if (oldKey !== '') getOrCreate(oldPlaces, oldKey, () => old);
      if (key !== '') getOrCreate(places, key, () => current);
      const inCurrent = places.get(oldKey);
      const inOld = oldPlaces.get(key);
      if (inCurrent !== undefined) return { old, current: inCurrent };
      if (inOld !== undefined) return { old: inOld, current };
    }
    return end;
  }

  #pairByPosition(from: Point, to: Point): void {
    let { old, current } = from;
    while (old < to.old && current < to.current && this.#costOfPair(old, current) < Infinity) {
      this.pairs.push({ old: old++, current: current++ });
    }
    while (old < to.old) this.pairs.push({ old: old++ });
    while (current < to.current) this.pairs.push({ current: current++ });
  }

  #pairByTable(from: Point, to: Point): void {
    // Each cell holds the least cost of aligning all items from there on.
    const width = to.current - from.current + 1;
    const table = new Float64Array((to.old - from.old + 1) * width);
    const cellOf = (old: number, current: number): number => (old - from.old) * width + current - from.current;
    const least = (old: number, current: number): number => table[cellOf(old, current)] ?? Infinity;
    const byPairing = (old: number, current: number): number =>
      old < to.old && current < to.current ? least(old + 1, current + 1) + this.#costOfPair(old, current) : Infinity;
    const byRemoving = (old: number, current: number): number =>
      old < to.old ? least(old + 1, current) + this.#costs.remove(old) : Infinity;
    const byInserting = (old: number, current: number): number =>
      current < to.current ? least(old, current + 1) + this.#costs.insert(current) : Infinity;
    for (let old = to.old; old >= from.old; old--) {
      for (let current = old === to.old ? to.current - 1 : to.current; current >= from.current; current--) {
        const cost = Math.min(byPairing(old, current), byRemoving(old, current), byInserting(old, current));
        table[cellOf(old, current)] = cost;
      }
    }

    let { old, current } = from;
    while (old < to.old || current < to.current) {
      const cost = least(old, current);
      const mayRemove = cost === byRemoving(old, current);
      // Among the cheapest steps, prefer an insertion or removal that lines up two equal items.
      const differs = this.#oldKeys[old] !== this.#keys[current];
      if (differs && cost === byInserting(old, current) && this.#areAlike(old, current + 1)) {
        this.pairs.push({ current: current++ });
      } else if (differs && mayRemove && this.#areAlike(old + 1, current)) {
        this.pairs.push({ old: old++ });
      } else if (cost === byPairing(old, current)) {
        this.pairs.push({ old: old++, current: current++ });
      } else {
        this.pairs.push(mayRemove ? { old: old++ } : { current: current++ });
      }
    }
  }

  #areAlike(old: number, current: number): boolean {
    return Boolean(this.#oldKeys[old]) && this.#oldKeys[old] === this.#keys[current];
  }
}

/** Returns every item of both lists, in order. An empty key means a blank, which is a weak hint for pairing. */
export function align(oldKeys: readonly string[], keys: readonly string[], costs: Costs = ONLY_EQUAL_ITEMS): Pair[] {
  const aligner = new Aligner(oldKeys, keys, costs);
  aligner.run();
  return aligner.pairs;
}

export const isWholePair = (pair: Pair): pair is Point => pair.old !== undefined && pair.current !== undefined;

/** Returns the slices of two lists before, between and after the given pairs. */
export function stretchesBetween<Item>(
  oldItems: readonly Item[],
  items: readonly Item[],
  pairs: readonly Point[],
): { old: Item[]; current: Item[] }[] {
  const ends = [...pairs, { old: oldItems.length, current: items.length }];
  return ends.map((end, index) => {
    const last = pairs[index - 1] ?? { old: -1, current: -1 };
    return { old: oldItems.slice(last.old + 1, end.old), current: items.slice(last.current + 1, end.current) };
  });
}
