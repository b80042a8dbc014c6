import type { WaitOptions } from '../src/session/options.js';
import type { Matcher } from './support/call.js';
import { check } from '../src/assert/check.js';
import { agentOf } from './support/subject.js';

export const toBeIdle: Matcher<[WaitOptions?]> = (call, received, options) => {
  const agent = agentOf(call, received);
  const { session } = agent.terminal;
  return check(call, session, options, {
    subject: 'agent',
    args: '',
    isPatient: true,
    until: call.isNot ? 'first-match' : 'settled-match',
    test: (screen) => (session.isOver ? call.isNot : agent.showsIdle(screen)),
    explain: (screen) => ({
      lines: [call.isNot && !session.isOver ? 'The agent shows no sign of work.' : agent.whyNotIdle(screen)],
    }),
  });
};
