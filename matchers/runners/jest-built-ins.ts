import { assertCanFail } from '../support/built-ins.js';

type JestMatcher = (this: object, received: unknown, ...args: unknown[]) => unknown;

/** It guards all matchers that there are, so ours must be added afterwards. */
export function guardJestBuiltIns(): void {
  const registry = Reflect.get(globalThis, Symbol.for('$$jest-matchers-object')) as {
    matchers: Record<string, JestMatcher>;
  };
  for (const [name, builtIn] of Object.entries(registry.matchers)) {
    // A proxy keeps the mark by which Jest knows its own matchers.
    registry.matchers[name] = new Proxy(builtIn, {
      apply(target, context: object, [received, ...args]: unknown[]) {
        assertCanFail(name, received, args[0]);
        return target.call(context, received, ...args);
      },
    });
  }
}
