import { check } from '../src/goldens/check.js';
import { describeSpan } from '../src/screen/diff/change.js';
import { contrastsIn, type TextContrast } from '../src/screen/render/contrast.js';
import type { Screen } from '../src/screen/screen.js';
import type { WaitOptions } from '../src/session/state/options.js';
import { itemAt } from '../src/support/collections.js';
import { quote } from '../src/support/text.js';
import { rule } from '../src/support/validate.js';
import type { Matcher } from './support/call.js';
import { subjectOf } from './support/subject.js';

/** The WCAG minimum for normal text, at level AA. */
const DEFAULT_RATIO = 4.5;

const assertRatio = rule('above 1 and at most 21', (value) => typeof value === 'number' && value > 1 && value <= 21);

const contrastsOf = (screen: Screen): TextContrast[] => contrastsIn(screen.grid, screen.state.theme);

function describeContrast({ span, text, ink, paper, ratio }: TextContrast): string {
  // Rounding up could print exactly the required ratio for text that fails it.
  const shownRatio = Math.floor(ratio * 100) / 100;
  return `${describeSpan(span)} ${quote(text)}: ${ink} on ${paper} has a contrast of ${shownRatio}`;
}

export const toHaveContrast: Matcher<[number?, WaitOptions?]> = (call, received, least = DEFAULT_RATIO, options) => {
  const subject = subjectOf(call, received);
  assertRatio(least, `${call.name}: the ratio`);
  const isTooFaint = ({ ratio }: TextContrast): boolean => ratio < least;
  return check(call, subject, options, {
    args: String(least),
    goal: 'lasting',
    test: (screen) => !contrastsOf(screen).some(isTooFaint),
    objection: (screen) => (contrastsOf(screen).length === 0 ? { lines: ['There is no text to judge.'] } : undefined),
    explain(screen) {
      const contrasts = contrastsOf(screen);
      return {
        lines: ['The text that is hardest to read:', `  ${describeContrast(itemAt(contrasts, 0))}`],
        marks: contrasts.filter(isTooFaint).map(({ span }) => span),
      };
    },
  });
};
