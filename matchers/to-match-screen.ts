import { check } from '../src/assert/check.js';
import { screenOrSessionOf } from '../src/assert/subject.js';
import {
  COMPARE_RULES,
  explainBlindMasks,
  explainDifference,
  explainReplaced,
  viewOf,
  type CompareOptions,
} from '../src/assert/view.js';
import { looksLikeGolden, parseGolden } from '../src/golden/parse.js';
import { gridOfLines, padGrid, type Grid } from '../src/grid/grid.js';
import { sameLook, withoutStyles } from '../src/grid/look.js';
import { foldPattern, foldText } from '../src/grid/marker.js';
import { Screen } from '../src/screen/screen.js';
import { dedent, trimBlanks } from '../src/support/text.js';
import { checkOptions, invalid, isRegExp, listOf, rule, show } from '../src/support/validate.js';
import type { Matcher } from './support/call.js';

/** A template string, rows as strings or patterns, a Screen, or the text of a golden. */
export type ExpectedScreen = string | readonly (string | RegExp)[] | Screen;

/** Gives the expected and the actual grid in a form in which they can be compared. */
type Pairing = (actual: Grid) => [expected: Grid, actual: Grid];

const assertRow = rule(
  'a string of one line, or a RegExp',
  (value) => isRegExp(value) || (typeof value === 'string' && !value.includes('\n')),
);

function sameSize(a: Grid, b: Grid): [Grid, Grid] {
  const cols = Math.max(a.cols, b.cols);
  const rows = Math.max(a.rows.length, b.rows.length);
  return [padGrid(a, cols, rows), padGrid({ ...b, widths: a.widths }, cols, rows)];
}

function rowsOfTemplate(template: string): string[] {
  const lines = foldText(template).split('\n');
  // Only a template that opens with a line break is indented code; in any other, leading blanks are content.
  return lines.length > 1 && lines[0] === '' ? dedent(lines.slice(1)) : lines;
}

function checkedRow(row: string): string {
  const text = trimBlanks(foldText(row));
  if (!/\p{Cc}/u.test(text)) return text;
  throw invalid(
    `The expected row ${show(row)} holds a control character, which no screen shows. A tab appears as spaces.`,
  );
}

function pairText(given: readonly (string | RegExp)[]): Pairing {
  const rows = given.map((row) => (typeof row === 'string' ? checkedRow(row) : row));
  return (actual) => {
    const lines = actual.rows.map((row) => row.text.normalize('NFC'));
    const expected = rows.map((row, index) => {
      if (typeof row === 'string') return row;
      // A pattern stands for the nearest row that it matches, so that a shifted row is told as one.
      const line = lines[index] ?? '';
      const pattern = foldPattern(row);
      const near = [0, 1, -1, 2, -2]
        .map((step) => lines[index + step] ?? '')
        .find((each, at) => (at === 0 || each !== '') && each.search(pattern) >= 0);
      return near ?? `${show(row)}${line === show(row) ? ' (a pattern)' : ''}`;
    });
    return sameSize(
      gridOfLines(expected, actual.widths),
      padGrid(gridOfLines(lines, actual.widths), actual.cols, lines.length),
    );
  };
}

function pairGrid(expected: Grid, { styles = true, cursor = true }: CompareOptions): Pairing {
  const wanted = { ...(styles ? expected : withoutStyles(expected)), cursor: cursor ? expected.cursor : undefined };
  return (actual) => sameSize(wanted, wanted.cursor ? actual : { ...actual, cursor: undefined });
}

export const toMatchScreen: Matcher<[ExpectedScreen, CompareOptions?]> = (call, received, expected, options) => {
  const subject = screenOrSessionOf(call, received);
  const { timeout, settle, ...parts } = checkOptions(options, COMPARE_RULES, call.name);
  let pair: Pairing;
  let view = viewOf(parts);
  if (expected instanceof Screen) {
    // A whole earlier screen gets the same region; one that is already a region is taken as it is.
    const isWhole = (actual: Grid): boolean => expected.cols !== actual.cols || expected.rows !== actual.rows.length;
    pair = (actual) =>
      pairGrid(viewOf(isWhole(actual) ? parts : { ...parts, region: undefined })(expected), parts)(actual);
  } else if (typeof expected === 'string' && looksLikeGolden(expected)) {
    pair = pairGrid(parseGolden(expected), parts);
  } else if (typeof expected === 'string' || Array.isArray(expected)) {
    if (typeof expected !== 'string') listOf(assertRow)(expected, 'The expected rows');
    pair = pairText(typeof expected === 'string' ? rowsOfTemplate(expected) : expected);
    view = viewOf({ ...parts, styles: false, cursor: false });
  } else {
    throw invalid(`${call.name} needs a string, an array of rows or a Screen, but got ${show(expected)}.`);
  }
  return check(
    call,
    subject,
    { timeout, settle },
    {
      args: 'expected',
      until: call.isNot ? 'lasting-match' : 'settled-match',
      view,
      objection: (screen) => explainReplaced(call, screen) ?? explainBlindMasks(screen, parts, view),
      test: (screen) => sameLook(...pair(view(screen))),
      explain: (screen) =>
        call.isNot
          ? { lines: ['The screen is the one that it should not be.'] }
          : explainDifference(call, ...pair(view(screen))),
    },
  );
};
