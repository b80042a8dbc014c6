// Budgets the time spent watching a screen (a "look") before a new golden is written. The runner's timeout cannot be
// extended, so looks must leave a test most of its time.
import { currentScope, type Scope } from '../session/scope.js';

/** One short look takes at most this share of the time left. All long looks of a test get the same share together. */
const SHARE_OF_TEST = 1 / 4;
/** One long look may use this share of that budget, which leaves a third for the next. */
const SHARE_OF_LONG_LOOKS = 2 / 3;

const leftForLongLooksMs = new WeakMap<Scope, number>();

export const timeForShortLookMs = (): number => (currentScope()?.timeLeftMs ?? Infinity) * SHARE_OF_TEST;

function timeForAllLongLooksMs(): number {
  const scope = currentScope();
  return Math.min((scope && leftForLongLooksMs.get(scope)) ?? Infinity, timeForShortLookMs());
}

/** Returns how much longer than a short look the next long look may take, and a callback to report the time used. */
export function beginLongLook(): { readonly extraMs: number; readonly end: (takenMs: number) => void } {
  const scope = currentScope();
  const leftMs = timeForAllLongLooksMs();
  function end(takenMs: number): void {
    if (scope) leftForLongLooksMs.set(scope, Math.max(leftMs - Math.max(takenMs, 0), 0));
  }
  return { extraMs: leftMs * SHARE_OF_LONG_LOOKS, end };
}
