import { toNeedle, toScreenNeedle, type Marker } from '../src/grid/marker.js';
import { contains, firstHits } from '../src/grid/search.js';
import { show } from '../src/support/validate.js';
import { explainMissing } from '../src/waiting/diagnosis.js';
import { listHits } from '../src/terminal/locator.js';
import type { WaitOptions } from '../src/session/options.js';
import type { Matcher } from './support/call.js';
import { check } from '../src/assert/check.js';
import { screenOrSessionOf } from '../src/assert/subject.js';

/** A screen with its scrollback can have a million matches, and a message shows only the first rows. */
const MOST_MARKED_MATCHES = 2000;

export const toContainText: Matcher<[Marker, WaitOptions?]> = (call, received, marker, options) => {
  const subject = screenOrSessionOf(call, received);
  // A pattern for empty rows is on every blank screen, but its absence says something.
  const needle = call.isNot ? toNeedle(marker) : toScreenNeedle(marker);
  return check(call, subject, options, {
    args: show(marker),
    test: (screen) => contains(screen.grid.rows, needle),
    explain(screen, session) {
      if (!call.isNot) {
        return { lines: [`${show(marker)} is not on the screen.`, ...explainMissing(screen, marker, session)] };
      }
      const { hits, total } = firstHits(screen.grid.rows, needle, MOST_MARKED_MATCHES);
      return {
        lines: [`${show(marker)} is on the screen:`, ...listHits(hits, total)],
        marks: hits.flatMap((hit) => hit.spans),
      };
    },
  });
};
