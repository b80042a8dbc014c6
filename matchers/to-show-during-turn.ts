import { check } from '../src/goldens/check.js';
import { type Marker, plainTextOf, toLineNeedle } from '../src/screen/search/marker.js';
import type { WaitOptions } from '../src/session/state/options.js';
import { screenOf } from '../src/session/subjects/subject.js';
import { quote } from '../src/support/text.js';
import { show } from '../src/support/validate.js';
import type { Matcher } from './support/call.js';
import { agentOf } from './support/subject.js';

export const toShowDuringTurn: Matcher<[Marker, WaitOptions?]> = (call, received, marker, options) => {
  const agent = agentOf(call, received);
  const needle = plainTextOf(toLineNeedle(marker));
  const findLine = agent.requireTurn(call.name).finder(needle);
  const { session } = agent.terminal;
  return check(call, screenOf(session), options, {
    subject: 'agent',
    args: show(marker),
    goal: 'settledWindow',
    // One occurrence decides the result at once. Absence is known only when the turn has ended normally.
    shortcut: () => findLine() !== undefined,
    precondition: (screen) => !session.isOver && agent.showsIdle(screen),
    test: () => findLine() !== undefined,
    explain(screen) {
      const line = findLine();
      if (line !== undefined) return { lines: [`During the turn, the agent showed ${quote(line)}.`] };
      return {
        lines: [
          !session.isOver && agent.showsIdle(screen)
            ? `The turn never showed ${show(marker)}.`
            : agent.whyNotIdle(screen),
        ],
      };
    },
  });
};
