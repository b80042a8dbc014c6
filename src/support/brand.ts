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
