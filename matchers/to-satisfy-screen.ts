import { check } from '../src/assert/check.js';
import { renderScreen } from '../src/emulator/emulator.js';
import type { Screen } from '../src/screen/screen.js';
import type { WaitOptions } from '../src/session/options.js';
import { messageOf } from '../src/support/errors.js';
import { invalid, isRecord, rule } from '../src/support/validate.js';
import type { Matcher } from './support/call.js';
import { subjectOf } from './support/subject.js';
import { asTrial } from './support/trial.js';

export type ScreenAssertions = (screen: Screen) => unknown;

/** What the function throws for a screen, if it throws. */
function attempt(assertions: ScreenAssertions, screen: Screen): { error: unknown } | undefined {
  let returned: unknown;
  try {
    returned = asTrial(() => assertions(screen));
  } catch (error) {
    return { error };
  }
  // Vitest's matchers give a thenable of their own, which is no Promise.
  if (isRecord(returned) && Reflect.get(returned, Symbol.toStringTag) === 'Promise') {
    (returned as unknown as Promise<unknown>).catch(() => {});
    throw invalid(
      'toSatisfyScreen cannot take an async function. Assert on the screen that it is given, with no await.',
    );
  }
  if (typeof returned !== 'boolean') return undefined;
  throw invalid(`The function of toSatisfyScreen gave ${returned}, which asserts nothing. Call expect() in it.`);
}

export const toSatisfyScreen: Matcher<[ScreenAssertions, WaitOptions?]> = (call, received, assertions, options) => {
  const subject = subjectOf(call, received);
  rule('a function that asserts on a screen', (value) => typeof value === 'function')(assertions, 'Its argument');
  if (call.isNot) throw invalid('toSatisfyScreen cannot be negated, since any error would pass. Put .not inside it.');
  let last: { screen: Screen; failure: ReturnType<typeof attempt> } | undefined;
  let canFail = false;

  function failureOn(screen: Screen): ReturnType<typeof attempt> {
    if (last?.screen === screen) return last.failure;
    const countBefore = call.countAssertions();
    last = { screen, failure: attempt(assertions, screen) };
    canFail ||= last.failure !== undefined || call.countAssertions() > countBefore;
    return last.failure;
  }

  /** The runner does not count the assertions of `node:assert`, so a blank screen gets the chance to fail them. */
  function assertsNothing(screen: Screen): boolean {
    return !failureOn(screen) && !canFail && !attempt(assertions, renderScreen(''));
  }

  return check(call, subject, options, {
    args: '…',
    // The function may say that something is absent, which holds of any screen that is half painted.
    goal: 'lasting',
    test: (screen) => failureOn(screen) === undefined,
    objection: (screen) =>
      assertsNothing(screen) ? { lines: ['The function asserts nothing. Call expect() in it.'] } : undefined,
    explain: (screen) => ({ lines: messageOf(failureOn(screen)?.error).split('\n') }),
  });
};
