// One Map holds it all, because Jest deletes the properties of any object that it finds on a finished file's global.
const STORE = Symbol.for('ttysnap.shared');
const globals = globalThis as { [STORE]?: Map<string, unknown> };
globals[STORE] ??= new Map();
const store = globals[STORE];

/**
 * State that every loaded copy of ttysnap shares. The ESM and CommonJS builds can be loaded side by side, and a
 * runner may evaluate a module again, so a module-level variable would not do.
 */
export function shared<T>(name: string, create: () => T): T {
  if (!store.has(name)) store.set(name, create());
  return store.get(name) as T;
}

/** Whether no copy of ttysnap has yet asked this about an object, so that a host's object is patched only once. */
export function isFirstUse(target: object, purpose: string): boolean {
  const used = shared(`used for ${purpose}`, () => new WeakSet<object>());
  const isFirst = !used.has(target);
  used.add(target);
  return isFirst;
}
