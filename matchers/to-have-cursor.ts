import { check, expectedAndReceived } from '../src/goldens/check.js';
import { type Cursor, resolveCol, resolveRow } from '../src/screen/cells/grid.js';
import { Screen } from '../src/screen/screen.js';
import { screenWith } from '../src/screen/search/erase.js';
import type { WaitOptions } from '../src/session/state/options.js';
import { assertBoolean, assertInteger, checkExpectation, oneOf } from '../src/support/validate.js';
import { describeQuery } from '../src/terminal/locator.js';
import type { Matcher } from './support/call.js';
import { screenOrTerminalOf } from './support/subject.js';

const RULES = {
  row: assertInteger,
  col: assertInteger,
  visible: assertBoolean,
  shape: oneOf('block', 'underline', 'bar'),
};

export const toHaveCursor: Matcher<[Partial<Cursor>, WaitOptions?]> = (call, received, expected, options) => {
  const subject = screenOrTerminalOf(call, received);
  const given = checkExpectation(expected, RULES, call.name);
  const { cols, rows } = subject instanceof Screen ? subject : subject.session.size;
  const wanted = {
    ...given,
    ...(given.row !== undefined && { row: resolveRow(given.row, rows) }),
    ...(given.col !== undefined && { col: resolveCol(given.col, cols) }),
  };
  return check(call, subject, options, {
    args: describeQuery(given),
    // If the cursor is outside the region, all we know is that it is not visible.
    test: ({ grid }) =>
      Object.entries(wanted).every(([key, value]) => (grid.cursor ?? { visible: false })[key as 'visible'] === value),
    erase: (screen) => screenWith(screen, { content: { ...screen.grid, cursor: undefined } }),
    explain: ({ grid: { cursor } }) => ({
      lines: expectedAndReceived(
        call,
        describeQuery(wanted),
        cursor ? describeQuery(cursor) : 'no cursor in this region',
      ),
      marks: cursor && [{ row: cursor.row, col: cursor.col, width: 1 }],
    }),
  });
};
