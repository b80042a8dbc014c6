import { checkOptions } from '../src/support/validate.js';
import { WAIT_RULES, type WaitOptions } from '../src/session/options.js';
import type { Matcher } from './support/call.js';
import { check } from '../src/assert/check.js';
import { agentOf } from './support/subject.js';

export const toBeIdle: Matcher<[WaitOptions?]> = (call, received, options) => {
  const agent = agentOf(call, received);
  const { timeout, settle, test, until } = agent.idleGoal(checkOptions(options, WAIT_RULES, call.name));
  const { session } = agent.terminal;
  return check(
    call,
    session,
    { timeout, settle },
    {
      subject: 'agent',
      args: '',
      isPatient: true,
      until: call.isNot ? 'first-match' : until,
      test: (screen) => (session.isOver ? call.isNot : test(screen)),
      explain: (screen) => ({
        lines: [call.isNot && !session.isOver ? 'The agent shows no sign of work.' : agent.whyNotIdle(screen)],
      }),
    },
  );
};
