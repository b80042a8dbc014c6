import { check } from '../src/goldens/check.js';
import type { WaitOptions } from '../src/session/state/options.js';
import { screenOf } from '../src/session/subjects/subject.js';
import { leftBehind, whyUnknown } from '../src/session/verdict/restoration.js';
import type { Matcher } from './support/call.js';
import { sessionOf } from './support/subject.js';

export const toHaveRestoredTerminal: Matcher<[WaitOptions?]> = (call, received, options) => {
  const session = sessionOf(call, received);
  return check(call, screenOf(session), options, {
    args: '',
    goal: 'exit',
    // While the state is unknown, the check fails with or without `.not`.
    test: () => (whyUnknown(session) ? call.isNot : leftBehind(session).length === 0),
    explain() {
      const reason = whyUnknown(session);
      if (reason) return { lines: [reason] };
      return {
        lines: call.isNot ? ['The program left nothing behind.'] : ['The program left behind:', ...leftBehind(session)],
      };
    },
  });
};
