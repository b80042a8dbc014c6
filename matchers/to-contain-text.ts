import { check } from '../src/goldens/check.js';
import { isTranscriptSubject, nounFor } from '../src/goldens/evaluate.js';
import { Screen } from '../src/screen/screen.js';
import { withoutHits } from '../src/screen/search/erase.js';
import { type Marker, type Needle, toNeedle, toScreenNeedle } from '../src/screen/search/marker.js';
import { contains, firstHits, search } from '../src/screen/search/search.js';
import { orWrapped, wrappedNeedle } from '../src/screen/search/wrapped-text.js';
import { MARKER_WAIT_RULES, type MarkerWaitOptions } from '../src/session/state/options.js';
import { recentOutputOf } from '../src/session/subjects/recent-output.js';
import type { Subject } from '../src/session/subjects/subject.js';
import { explainMissing } from '../src/session/waiting/diagnosis.js';
import { literal } from '../src/support/literal.js';
import { checkOptions, show } from '../src/support/validate.js';
import { listHits } from '../src/terminal/locator.js';
import type { Matcher } from './support/call.js';
import { subjectOf } from './support/subject.js';

/** A screen with its scrollback can have a million matches, and a message shows only the first rows. */
const MOST_MARKED_MATCHES = 2000;

const ONLY_WRAPPED = 'It goes on over a line break. If that is no word wrap, pass { wrapped: false }.';

function needleFor(marker: Marker, isWrapped: boolean | undefined, isNot: boolean): Needle {
  if (isWrapped) return wrappedNeedle(marker);
  if (!isNot) return toScreenNeedle(marker);
  // A pattern for empty rows matches every blank screen, but asserting its absence is meaningful.
  return isWrapped === false ? toNeedle(marker) : orWrapped(toNeedle(marker));
}

function placeOf(subject: Screen | Subject, screen: Screen): string {
  if (isTranscriptSubject(subject)) return `in the ${nounFor(subject)}`;
  const isBeyondScreen = screen.content.kind === 'transcript';
  return isBeyondScreen ? 'on the screen, or has scrolled off or gone to a pipe since the last input' : 'on the screen';
}

export const toContainText: Matcher<[Marker, MarkerWaitOptions?]> = (call, received, marker, options) => {
  const given = subjectOf(call, received);
  const isTerminal = !(given instanceof Screen) && given.name === 'terminal';
  const subject = call.isNot && isTerminal ? recentOutputOf(given.session) : given;
  const { wrapped, ...limits } = checkOptions(options, MARKER_WAIT_RULES, call.name);
  const needle = needleFor(marker, wrapped, call.isNot);
  return check(call, subject, limits, {
    args: show(marker),
    test: (screen) => contains(screen.grid.rows, needle),
    erase: (screen) => withoutHits(screen, search(screen.grid.rows, needle)),
    lineToWaitItOut: isTranscriptSubject(subject) ? undefined : `await term.waitForGone(${literal(marker)});`,
    explain(screen, session) {
      const place = placeOf(subject, screen);
      if (!call.isNot) {
        return { lines: [`${show(marker)} is not ${place}.`, ...explainMissing(screen, marker, session)] };
      }
      const { hits, total } = firstHits(screen.grid.rows, needle, MOST_MARKED_MATCHES);
      const isOnlyWrapped = wrapped === undefined && !contains(screen.grid.rows, toNeedle(marker));
      return {
        lines: [`${show(marker)} is ${place}:`, ...listHits(hits, total), ...(isOnlyWrapped ? [ONLY_WRAPPED] : [])],
        marks: hits.flatMap((hit) => hit.spans),
      };
    },
  });
};
