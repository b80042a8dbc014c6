import { adoptStack } from '../../src/support/errors.js';

/** A matcher on something live, and whether the test has waited for it. */
export interface Pending {
  readonly name: string;
  readonly site: { stack?: string };
  isAwaited: boolean;
  isSettled: boolean;
}

/**
 * A promise that notes when it is awaited. `await`, `Promise.all` and a runner that is handed a promise all pass
 * `then` two functions; `expect` itself passes one. Errors from the matcher and from `expect` get the user's stack.
 */
export function tracked<T>(source: Promise<T>, pending: Pending, depth: number = 0): Promise<T> {
  const promise = source.catch((error: unknown) => {
    throw depth <= 1 && typeof (error as Error | undefined)?.stack === 'string'
      ? adoptStack(error as Error, pending.site, 0)
      : error;
  });
  // If nobody awaits it, the test fails for that reason, which says more than an unhandled rejection.
  const settle = (): void => void (pending.isSettled = true);
  promise.then(settle, settle);
  return {
    // oxlint-disable-next-line unicorn/no-thenable
    then(onValue, onError) {
      const next = promise.then(onValue, onError);
      if (!onValue || !onError) return tracked(next, pending, depth + 1);
      pending.isAwaited = true;
      return next;
    },
    catch: (onError) => tracked(promise.catch(onError), pending, depth + 1),
    finally: (action) => tracked(promise.finally(action), pending, depth + 1),
    [Symbol.toStringTag]: 'Promise',
  };
}
