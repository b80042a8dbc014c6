import { check } from '../src/goldens/check.js';
import type { WaitOptions } from '../src/session/state/options.js';
import { screenOf } from '../src/session/subjects/subject.js';
import type { Matcher } from './support/call.js';
import { agentOf } from './support/subject.js';

export const toBeIdle: Matcher<[WaitOptions?]> = (call, received, options) => {
  const agent = agentOf(call, received);
  const { session } = agent.terminal;
  return check(call, screenOf(session), options, {
    subject: 'agent',
    args: '',
    goal: call.isNot ? 'sighting' : 'settledWindow',
    test: (screen) => (session.isOver ? call.isNot : agent.showsIdle(screen)),
    explain: (screen) => ({
      lines: [call.isNot && !session.isOver ? 'The agent shows no sign of work.' : agent.whyNotIdle(screen)],
    }),
  });
};
