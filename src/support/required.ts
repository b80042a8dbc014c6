// For values that our own logic guarantees. A wrong guarantee fails here, by name, and not somewhere further on.

/** A value that must be there. */
export function required<T>(value: T | undefined | null): T {
  if (value === undefined || value === null) throw new TypeError('ttysnap has a bug: a required value is missing.');
  return value;
}

/** The item at an index that must be within the list. A negative index counts from the end. */
export function itemAt<T>(list: ArrayLike<T>, index: number): T {
  const item = list[index < 0 ? list.length + index : index];
  if (item === undefined) throw new RangeError(`ttysnap has a bug: no item ${index} in a list of ${list.length}.`);
  return item;
}
