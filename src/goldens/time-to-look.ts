// A runner's timeout cannot be moved, so the looks at new goldens must leave their test most of its time.
import { currentScope, type Scope } from '../session/scope.js';

/** One short look takes at most this share of the time that is left. All long looks of a test get as much in all. */
const SHARE_OF_TEST = 1 / 4;
/** One long look leaves a third of that for the next. */
const SHARE_OF_LONG_LOOKS = 2 / 3;

const leftForLongLooksMs = new WeakMap<Scope, number>();

export const timeForShortLookMs = (): number => (currentScope()?.timeLeftMs ?? Infinity) * SHARE_OF_TEST;

function timeForAllLongLooksMs(): number {
  const scope = currentScope();
  return Math.min((scope && leftForLongLooksMs.get(scope)) ?? Infinity, timeForShortLookMs());
}

/** How much longer than a short look the next long one may take, and the function that is told how much it took. */
export function beginLongLook(): { readonly extraMs: number; readonly end: (takenMs: number) => void } {
  const scope = currentScope();
  const leftMs = timeForAllLongLooksMs();
  function end(takenMs: number): void {
    if (scope) leftForLongLooksMs.set(scope, Math.max(leftMs - Math.max(takenMs, 0), 0));
  }
  return { extraMs: leftMs * SHARE_OF_LONG_LOOKS, end };
}
