import { check, expectedAndReceived } from '../src/goldens/check.js';
import { assertSignalName } from '../src/session/state/ending.js';
import { WAIT_RULES, type WaitOptions } from '../src/session/state/options.js';
import { programOf } from '../src/session/subjects/subject.js';
import { HIDDEN_CRASH } from '../src/session/verdict/verdict.js';
import { describeState } from '../src/session/waiting/describe-session.js';
import type { ExitStatus } from '../src/support/exit-status.js';
import { assertInteger, checkOptions, type Rules } from '../src/support/validate.js';
import { describeQuery } from '../src/terminal/locator.js';
import type { Matcher } from './support/call.js';
import { sessionOf } from './support/subject.js';

const RULES: Rules<ExitStatus> = {
  code: (value, name) => value === null || assertInteger(value, name),
  signal: (value, name) => value === null || assertSignalName(value, name),
};

export const toHaveExited: Matcher<[(Partial<ExitStatus> & WaitOptions)?, WaitOptions?]> = (
  call,
  received,
  expected,
  options,
) => {
  const session = sessionOf(call, received);
  const { code, signal, ...waiting } = checkOptions(expected, { ...RULES, ...WAIT_RULES }, call.name);
  const wanted = Object.entries({ code, signal }).filter(([, value]) => value !== undefined);
  const args = wanted.length > 0 ? describeQuery(Object.fromEntries(wanted)) : '';
  const isZeroAfterCrash = (): boolean => code === 0 && session.ending.hidesCrash();
  return check(
    call,
    programOf(session),
    { ...waiting, ...checkOptions(options, WAIT_RULES, call.name) },
    {
      args,
      goal: call.isNot ? 'lasting' : 'exit',
      statesEnding: wanted.some(([, value]) => value !== null),
      // A running program may still exit with the given status, so the check fails with or without `.not`.
      test() {
        const { exit } = session;
        if (!exit) return call.isNot && wanted.length > 0;
        if (isZeroAfterCrash()) return false;
        return wanted.every(([key, value]) => exit[key as keyof ExitStatus] === value);
      },
      explain() {
        const actual = session.exit ? describeQuery(session.exit) : describeState(session);
        const lines = isZeroAfterCrash() ? HIDDEN_CRASH : expectedAndReceived(call, args || 'an exit', actual);
        return { lines, isAboutEnding: true };
      },
    },
  );
};
