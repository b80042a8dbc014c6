// One Map holds it all, because Jest deletes the properties of any object that it finds on a finished file's global.
const store = ((globalThis as Record<symbol, unknown>)[Symbol.for('ttysnap.shared')] ??= new Map()) as Map<
  string,
  unknown
>;

/**
 * State that every loaded copy of ttysnap shares. The ESM and CommonJS builds can be loaded side by side, and a
 * runner may evaluate a module again, so a module-level variable would not do.
 */
export function shared<T>(name: string, create: () => T): T {
  if (!store.has(name)) store.set(name, create());
  return store.get(name) as T;
}
