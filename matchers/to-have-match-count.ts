import { check } from '../src/goldens/check.js';
import { withoutHits } from '../src/screen/search/erase.js';
import type { WaitOptions } from '../src/session/state/options.js';
import { between } from '../src/support/validate.js';
import { forAbsence } from '../src/terminal/locator.js';
import type { Matcher } from './support/call.js';
import { explainMatches } from './support/matches.js';
import { locatorOf } from './support/subject.js';

export const toHaveMatchCount: Matcher<[number, WaitOptions?]> = (call, received, expected, options) => {
  const locator = locatorOf(call, received);
  const { subject } = locator;
  const isAbsence = expected === 0 && !call.isNot;
  const query = isAbsence ? forAbsence(locator.query) : locator.query;
  between(0, Infinity)(expected, 'The count');
  return check(call, subject, options, {
    subject: query.label,
    args: String(expected),
    // A count needs a settled screen: it rules out more matches, and a half-painted list has every smaller count.
    goal: isAbsence ? 'absence' : 'lasting',
    lineToWaitItOut: `await term.waitFor(() => term.${query.label}.matches().length === 0);`,
    test: ({ grid }) => query.find(grid).length === expected,
    erase: (screen) => withoutHits(screen, query.find(screen.grid)),
    explain: (screen) => explainMatches(query, screen, subject.session),
  });
};
