// The ESM and CommonJS builds can be loaded at once. This file lets them share state, and lets our classes recognize
// instances from either build by a shared symbol.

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

/** Returns true only on the first call for an object and purpose in any copy of ttysnap, to avoid patching it twice. */
export function isFirstUse(target: object, purpose: string): boolean {
  const used = shared(`used for ${purpose}`, () => new WeakSet<object>());
  const isFirst = !used.has(target);
  used.add(target);
  return isFirst;
}

export type Kind = 'screen' | 'terminal' | 'shell' | 'transcript' | 'locator' | 'agent';

const symbolOf = (kind: Kind): symbol => Symbol.for(`ttysnap.${kind}`);

export function isKind(value: unknown, kind: Kind): boolean {
  return typeof value === 'object' && value !== null && symbolOf(kind) in value;
}

/** Makes `instanceof` work for instances of this class from either build. */
export function brand(type: { readonly prototype: object }, kind: Kind): void {
  Object.defineProperty(type.prototype, symbolOf(kind), { value: true });
  Object.defineProperty(type, Symbol.hasInstance, { value: (value: unknown) => isKind(value, kind) });
}
