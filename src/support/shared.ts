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

// The ESM and CommonJS builds can be loaded at once, so our classes know their instances by a shared symbol.

export type Kind = 'screen' | 'terminal' | 'shell' | 'transcript' | 'locator' | 'agent';

const symbolOf = (kind: Kind): symbol => Symbol.for(`ttysnap.${kind}`);

export function isKind(value: unknown, kind: Kind): boolean {
  return typeof value === 'object' && value !== null && symbolOf(kind) in value;
}

/** Makes `instanceof` hold for the instances that any build has made of this class. */
export function brand(type: { readonly prototype: object }, kind: Kind): void {
  Object.defineProperty(type.prototype, symbolOf(kind), { value: true });
  Object.defineProperty(type, Symbol.hasInstance, { value: (value: unknown) => isKind(value, kind) });
}
