import { renderScreen } from '../src/emulator/emulator.js';
import { check } from '../src/goldens/check.js';
import { attempt, type ScreenAssertions } from '../src/goldens/trial.js';
import type { Screen } from '../src/screen/screen.js';
import type { WaitOptions } from '../src/session/state/options.js';
import { messageOf } from '../src/support/errors.js';
import { invalid, rule } from '../src/support/validate.js';
import type { Matcher } from './support/call.js';
import { subjectOf } from './support/subject.js';

export const toSatisfyScreen: Matcher<[ScreenAssertions, WaitOptions?]> = (call, received, assertions, options) => {
  const subject = subjectOf(call, received);
  rule('a function that asserts on a screen', (value) => typeof value === 'function')(assertions, 'Its argument');
  if (call.isNot) throw invalid('toSatisfyScreen cannot be negated, since any error would pass. Put .not inside it.');
  let last: { screen: Screen; failure: ReturnType<typeof attempt> } | undefined;
  let canFail = false;

  function failureOn(screen: Screen): ReturnType<typeof attempt> {
    if (last?.screen === screen) return last.failure;
    const countBefore = call.countAssertions();
    last = { screen, failure: attempt(call.name, assertions, screen) };
    canFail ||= last.failure !== undefined || call.countAssertions() > countBefore;
    return last.failure;
  }

  /** The runner does not count `node:assert` assertions, so detect them by whether they fail on a blank screen. */
  function assertsNothing(screen: Screen): boolean {
    return !failureOn(screen) && !canFail && !attempt(call.name, assertions, renderScreen(''));
  }

  return check(call, subject, options, {
    args: '…',
    // The callback may assert that something is absent, which is true of any half-painted screen.
    goal: 'lasting',
    test: (screen) => failureOn(screen) === undefined,
    objection: (screen) =>
      assertsNothing(screen) ? { lines: ['The function asserts nothing. Call expect() in it.'] } : undefined,
    explain: (screen) => ({ lines: messageOf(failureOn(screen)?.error).split('\n') }),
  });
};
