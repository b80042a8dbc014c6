/**
 * State that every loaded copy of ttysnap shares. The ESM and CommonJS builds can be loaded side by side, and a
 * runner may evaluate a module again, so a module-level variable would not do.
 */
export function shared<T>(name: string, create: () => T): T {
  const holder = globalThis as Record<symbol, unknown>;
  return (holder[Symbol.for(`ttysnap.${name}`)] ??= create()) as T;
}
