import { resolveRow } from '../src/grid/grid.js';
import { toLineNeedle, type Marker } from '../src/grid/marker.js';
import { contains } from '../src/grid/search.js';
import { Screen } from '../src/screen/screen.js';
import { quote } from '../src/support/text.js';
import { show } from '../src/support/validate.js';
import { explainMissing } from '../src/waiting/diagnosis.js';
import type { WaitOptions } from '../src/session/options.js';
import type { Matcher } from './support/call.js';
import { check, expectedAndReceived } from '../src/assert/check.js';
import { screenOrSessionOf } from '../src/assert/subject.js';

export const toContainOnRow: Matcher<[number, Marker, WaitOptions?]> = (call, received, row, marker, options) => {
  const subject = screenOrSessionOf(call, received);
  const needle = toLineNeedle(marker);
  resolveRow(row, subject instanceof Screen ? subject.rows : subject.size.rows);
  return check(call, subject, options, {
    args: `${row}, ${show(marker)}`,
    test: ({ grid }) => contains([grid.rows.at(row) ?? []].flat(), needle),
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
