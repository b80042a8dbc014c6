import { check, expectedAndReceived } from '../src/goldens/check.js';
import { checkStyleQuery, hasStyle, type StyleQuery } from '../src/screen/cells/style.js';
import { withoutHits } from '../src/screen/search/erase.js';
import type { WaitOptions } from '../src/session/state/options.js';
import { CHOOSE_ONE, describeQuery, stylesOf } from '../src/terminal/locator.js';
import type { Matcher } from './support/call.js';
import { describeStyles, explainMatches } from './support/matches.js';
import { locatorOf } from './support/subject.js';

export const toHaveCellStyle: Matcher<[StyleQuery, WaitOptions?]> = (call, received, style, options) => {
  const { subject, query } = locatorOf(call, received);
  const wanted = checkStyleQuery(style, call.name);
  return check(call, subject, options, {
    subject: query.label,
    args: describeQuery(wanted),
    // Text that has not appeared yet may come with any style, so wait for it.
    goal: call.isNot && query.find(subject.read().grid).length !== 1 ? 'lasting' : undefined,
    // Without exactly one match, the check fails, with or without `.not`.
    test({ grid }) {
      const [hit, another] = query.find(grid);
      if (!hit || another) return call.isNot;
      return stylesOf(grid, hit).every((cell) => hasStyle(cell, wanted));
    },
    erase: (screen) => withoutHits(screen, query.find(screen.grid)),
    explain(screen) {
      const [hit, another] = query.find(screen.grid);
      if (hit && !another) {
        return {
          lines: expectedAndReceived(call, describeQuery(wanted), describeStyles(stylesOf(screen.grid, hit))),
          marks: hit.spans,
        };
      }
      const { lines, marks } = explainMatches(query, screen, subject.session);
      return {
        lines: another ? [...lines, CHOOSE_ONE] : lines,
        marks,
      };
    },
  });
};
