import type { Screen } from '../../screen/screen.js';
import { toScreenNeedle } from '../../screen/search/marker.js';
import { contains } from '../../screen/search/search.js';
import { orWrapped, wrappedNeedle } from '../../screen/search/wrapped-text.js';
import { isKind } from '../../support/shared.js';
import { invalid, isRecord, show } from '../../support/validate.js';
import type { Condition } from '../state/options.js';

/** If a predicate returned a value that is truthy whatever the screen shows, says what is wrong with it. */
function faultOf(answer: unknown): string | undefined {
  if (typeof answer === 'function') return 'a function. Is a call missing?';
  if (answer === -1) return '-1, which counts as true. Compare the index with 0.';
  if (!isRecord(answer)) return undefined;
  if (typeof answer.then === 'function') return `${show(answer)}. It cannot be async.`;
  if (isKind(answer, 'locator')) return 'a locator. Use await expect(locator).toBeOnScreen().';
  if (isKind(answer, 'screen')) return 'a screen. Ask it something, such as contains().';
  if (isKind(answer, 'transcript')) return 'a transcript. Ask it something, such as contains().';
  if (typeof answer.next === 'function') return 'an iterator. Spread it into an array.';
  return undefined;
}

/** Converts the result of a user's predicate to a boolean. An empty array or collection counts as false. */
function toBoolean(answer: unknown): boolean {
  if (typeof answer === 'boolean') return answer;
  const fault = faultOf(answer);
  if (fault) throw invalid(`A test of the screen must give true or false, but gave ${fault}`);
  if (Array.isArray(answer)) return answer.length > 0;
  if (isRecord(answer) && Symbol.iterator in answer && 'size' in answer) return answer.size !== 0;
  return Boolean(answer);
}

/** Turns a condition into a predicate on a screen. */
export function toTest(condition: Condition, isWrapped: boolean = false): (screen: Screen) => boolean {
  if (typeof condition === 'function' && !isWrapped) return (screen) => toBoolean(condition(screen));
  const needle = isWrapped ? wrappedNeedle(condition) : toScreenNeedle(condition);
  return (screen) => contains(screen.grid.rows, needle);
}

/** A predicate that a screen lacks the condition. Unless `isWrapped` is false, wrapped text counts as present. */
export function toAbsenceTest(condition: Condition, isWrapped: boolean | undefined): (screen: Screen) => boolean {
  if (typeof condition === 'function' || isWrapped !== undefined) {
    const isThere = toTest(condition, isWrapped);
    return (screen) => !isThere(screen);
  }
  const needle = orWrapped(toScreenNeedle(condition));
  return (screen) => !contains(screen.grid.rows, needle);
}
