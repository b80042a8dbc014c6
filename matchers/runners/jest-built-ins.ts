import { assertCanFail, GUARDED_BUILT_INS } from '../support/built-ins.js';

type JestMatcher = (this: object, received: unknown, ...args: unknown[]) => unknown;

export function guardJestBuiltIns(): void {
  const registry = Reflect.get(globalThis, Symbol.for('$$jest-matchers-object')) as {
    matchers: Record<string, JestMatcher | undefined>;
  };
  for (const name of GUARDED_BUILT_INS) {
    const builtIn = registry.matchers[name];
    if (!builtIn) continue;
    // A proxy keeps the mark by which Jest knows its own matchers.
    registry.matchers[name] = new Proxy(builtIn, {
      apply(target, context: object, [received, ...args]: unknown[]) {
        assertCanFail(name, received);
        return target.call(context, received, ...args);
      },
    });
  }
}
