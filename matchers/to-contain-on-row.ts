import { check, expectedAndReceived } from '../src/goldens/check.js';
import { isTranscriptSubject } from '../src/goldens/evaluate.js';
import { resolveRow } from '../src/screen/cells/grid.js';
import { Screen } from '../src/screen/screen.js';
import { withoutHits } from '../src/screen/search/erase.js';
import { type Marker, toLineNeedle } from '../src/screen/search/marker.js';
import { contains, search } from '../src/screen/search/search.js';
import type { WaitOptions } from '../src/session/state/options.js';
import { explainMissing } from '../src/session/waiting/diagnosis.js';
import { quote } from '../src/support/text.js';
import { assertInteger, show } from '../src/support/validate.js';
import type { Matcher } from './support/call.js';
import { subjectOf } from './support/subject.js';

export const toContainOnRow: Matcher<[number, Marker, WaitOptions?]> = (call, received, row, marker, options) => {
  const subject = subjectOf(call, received);
  const needle = toLineNeedle(marker);
  // A transcript may still grow to any length, so any row is valid.
  if (isTranscriptSubject(subject)) assertInteger(row, 'The row');
  else resolveRow(row, subject instanceof Screen ? subject.rows : subject.session.size.rows);
  return check(call, subject, options, {
    args: `${row}, ${show(marker)}`,
    loss: (losses) => (row < 0 ? undefined : losses.text),
    test: ({ grid }) => contains([grid.rows.at(row) ?? []].flat(), needle),
    erase: (screen) => withoutHits(screen, search(screen.grid.rows, needle)),
    explain(screen, session) {
      const lines = expectedAndReceived(
        call,
        `${show(marker)} on row ${row}`,
        quote(screen.grid.rows.at(row)?.text ?? ''),
      );
      const elsewhere = screen.find(marker);
      if (call.isNot) return { lines };
      if (!elsewhere) return { lines: [...lines, ...explainMissing(screen, marker, session)] };
      const where = screen.rowContains(elsewhere.row, marker)
        ? `It is on row ${elsewhere.row}.`
        : `It starts on row ${elsewhere.row}, and goes on in the next.`;
      return { lines: [...lines, where] };
    },
  });
};
