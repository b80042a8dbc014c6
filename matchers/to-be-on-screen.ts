import { check } from '../src/goldens/check.js';
import { withoutHits } from '../src/screen/search/erase.js';
import type { WaitOptions } from '../src/session/state/options.js';
import { forAbsence } from '../src/terminal/locator.js';
import type { Matcher } from './support/call.js';
import { explainMatches } from './support/matches.js';
import { locatorOf } from './support/subject.js';

export const toBeOnScreen: Matcher<[WaitOptions?]> = (call, received, options) => {
  const locator = locatorOf(call, received);
  const { subject } = locator;
  const query = call.isNot ? forAbsence(locator.query) : locator.query;
  return check(call, subject, options, {
    subject: query.label,
    args: '',
    test: ({ grid }) => query.find(grid).length > 0,
    erase: (screen) => withoutHits(screen, query.find(screen.grid)),
    explain: (screen) => explainMatches(query, screen, subject.session),
  });
};
