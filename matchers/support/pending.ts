import { adoptStack } from '../../src/support/errors.js';

/** A matcher on something live, and whether the test has waited for it. */
export interface Pending {
  readonly name: string;
  readonly site: { stack?: string };
  /** How many waits of the test had ended when it was called. */
  readonly waitsEndedBefore: number;
  isAwaited: boolean;
  isSettled: boolean;
  /** It has the stack of the code that last took hold of the promise. */
  readonly consumer: { stack?: string };
}

/** Whether a matcher was handed to `Promise.race` or `Promise.any`, which only a stack tells apart from `await`. */
export function isInRace({ consumer }: Pending): boolean {
  return /^\s+at (?:Promise\.|Function\.)?(?:race|any) \((?:<anonymous>|native)\)/m.test(consumer.stack ?? '');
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
  const settle = (): void => {
    pending.isSettled = true;
  };
  promise.then(settle, settle);

  const then: Promise<T>['then'] = (onValue, onError) => {
    const next = promise.then(onValue, onError);
    if (!onValue || !onError) return tracked(next, pending, depth + 1);
    pending.isAwaited = true;
    return next;
  };
  return {
    // `then` is called in a later microtask, but it is looked up at once, while the consumer is on the stack.
    // oxlint-disable-next-line unicorn/no-thenable
    get then() {
      if (depth > 0) captureCallers(pending.consumer);
      return then;
    },
    catch: (onError) => tracked(promise.catch(onError), pending, depth + 1),
    finally: (action) => tracked(promise.finally(action), pending, depth + 1),
    [Symbol.toStringTag]: 'Promise',
  };
}

/** Only the nearest frames are needed, and a runner's limit of 100 would slow every matcher. */
function captureCallers(holder: object): void {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 3;
  Error.captureStackTrace(holder, captureCallers);
  Error.stackTraceLimit = stackTraceLimit;
}
