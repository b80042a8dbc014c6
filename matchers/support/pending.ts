import { adoptStack } from '../../src/support/errors.js';

/** An async matcher call, and whether the test has awaited it. */
export interface Pending {
  readonly name: string;
  readonly site: { stack?: string };
  /** How many of the test's waits had ended when the matcher was called. */
  readonly waitsEndedBefore: number;
  isAwaited: boolean;
  isSettled: boolean;
  /** Has the stack of the code that last read the promise's `then`. */
  readonly consumer: { stack?: string };
}

/** Whether a matcher was passed to `Promise.race` or `Promise.any`. Only the stack distinguishes that from `await`. */
export function isInRace({ consumer }: Pending): boolean {
  return /^\s+at (?:Promise\.|Function\.)?(?:race|any) \((?:<anonymous>|native)\)/m.test(consumer.stack ?? '');
}

/**
 * A promise that records when it is awaited. `await`, `Promise.all` and a runner that receives a promise all call
 * `then` with two callbacks; `expect` itself passes one. Errors from the matcher and from `expect` get the user's
 * stack.
 */
export function tracked<T>(source: Promise<T>, pending: Pending, depth: number = 0): Promise<T> {
  const promise = source.catch((error: unknown) => {
    throw depth <= 1 && typeof (error as Error | undefined)?.stack === 'string'
      ? adoptStack(error as Error, pending.site, 0)
      : error;
  });
  // Handle rejections too. A missing `await` fails the test with a clearer message than an unhandled rejection.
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
