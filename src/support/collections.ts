/** Returns the value for a key. If the map has none, creates and stores it first. */
export function getOrCreate<Key, Value>(
  map: { get(key: Key): Value | undefined; set(key: Key, value: Value): unknown },
  key: Key,
  create: () => Value,
): Value {
  const known = map.get(key);
  if (known !== undefined) return known;
  const value = create();
  map.set(key, value);
  return value;
}

/** Removes the entries that were added first, until no more than `limit` are left. */
export function dropOldest<T>(set: Set<T>, limit: number): void {
  for (const oldest of set) {
    if (set.size <= limit) return;
    set.delete(oldest);
  }
}

export function omit<T extends object, Key extends keyof T>(object: T, keys: readonly Key[]): Omit<T, Key> {
  const kept = Object.entries(object).filter(([key]) => !keys.includes(key as Key));
  return Object.fromEntries(kept) as Omit<T, Key>;
}

/** Returns the first item with the highest score. `items` must not be empty. */
export function maxBy<T>(items: readonly T[], score: (item: T) => number): T {
  const scores = items.map(score);
  return itemAt(items, scores.indexOf(Math.max(...scores)));
}

/** Returns a value that our own logic guarantees. If it is missing, throws here instead of failing later. */
export function required<T>(value: T | undefined | null): T {
  if (value === undefined || value === null) throw new TypeError('ttysnap has a bug: a required value is missing.');
  return value;
}

/** Returns the item at an index, or throws if there is none. A negative index counts from the end. */
export function itemAt<T>(list: ArrayLike<T>, index: number): T {
  const item = list[index < 0 ? list.length + index : index];
  if (item === undefined) throw new RangeError(`ttysnap has a bug: no item ${index} in a list of ${list.length}.`);
  return item;
}
