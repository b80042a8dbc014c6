import { chai } from 'vitest';
import { isFirstUse } from '../../src/support/shared.js';
import { assertCanFail, LOOKING_FOR_TEXT } from '../support/built-ins.js';

type AssertionMethod = (this: object, ...args: unknown[]) => unknown;

function guard(name: string, builtIn: AssertionMethod): AssertionMethod {
  return function guarded(...args) {
    try {
      assertCanFail(name, chai.util.flag(this, 'object'), args[0]);
      return builtIn.apply(this, args);
    } catch (error) {
      // The failures of a user's other tests must not seem to come from ttysnap.
      if (error instanceof Error) Error.captureStackTrace(error, guarded);
      throw error;
    }
  };
}

export function guardVitestBuiltIns(): void {
  const methods = chai.Assertion.prototype as unknown as Record<string, AssertionMethod | undefined>;
  // With `isolate: false`, each file's setup meets the same prototype again.
  if (!isFirstUse(methods, 'built-ins')) return;
  // Each built-in matcher gives its result to `assert`.
  for (const name of ['assert', ...LOOKING_FOR_TEXT]) {
    const builtIn = methods[name];
    if (builtIn) methods[name] = guard(name, builtIn);
  }
}
