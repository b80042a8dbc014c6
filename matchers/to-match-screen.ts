import { check } from '../src/goldens/check.js';
import { ALL_OUTPUT, isTranscriptSubject, nounFor } from '../src/goldens/evaluate.js';
import { ExpectedRows, rowsOfText } from '../src/goldens/expected-rows.js';
import { mayFailFast, patienceOf } from '../src/goldens/patience.js';
import {
  assertComparable,
  COMPARE_RULES,
  type CompareOptions,
  explainBlindMasks,
  explainDifference,
  lossForGolden,
  viewOf,
} from '../src/goldens/view.js';
import { END_OF_FRAME, withEndOfFrame, withWholeFrame } from '../src/goldens/whole-frame.js';
import { type Content, exitIn, layOut, mapRows } from '../src/screen/cells/content.js';
import { type Grid, padGrid } from '../src/screen/cells/grid.js';
import { forgetLinkTargets } from '../src/screen/cells/links.js';
import { sameLook, withoutStyles } from '../src/screen/cells/look.js';
import { readableLines } from '../src/screen/cells/piped-text.js';
import { countChangedCells } from '../src/screen/diff/diff.js';
import { looksLikeGolden, parseGolden } from '../src/screen/golden/parse.js';
import { printGolden } from '../src/screen/golden/print.js';
import type { Losses } from '../src/screen/provenance.js';
import { Screen } from '../src/screen/screen.js';
import { anyLines } from '../src/screen/search/any-lines.js';
import type { View } from '../src/session/pace/goals.js';
import {
  assertBoolean,
  checkOptions,
  invalid,
  isRegExp,
  listOf,
  rule,
  type Rules,
  show,
} from '../src/support/validate.js';
import type { Matcher } from './support/call.js';
import { subjectOf } from './support/subject.js';

/** A template string, rows as strings or patterns, a Screen, or the text of a golden. */
export type ExpectedScreen = string | readonly (string | RegExp | typeof anyLines)[] | Screen;

/** Which parts of a screen to compare, and how to read expected text. */
export interface ScreenCompareOptions extends CompareOptions {
  /**
   * Treat the text as an Ink frame: keep its indentation and blank lines, and expect no style where it has no colour
   * codes.
   */
  readonly exact?: boolean;
}

const RULES: Rules<ScreenCompareOptions> = { ...COMPARE_RULES, exact: assertBoolean };

/** Returns the expected and the actual content in a form in which they can be compared. */
type Pairing = (actual: Content) => [expected: Content, actual: Content];

const assertRow = rule(
  'a string of one line, a RegExp or anyLines',
  (value) => value === anyLines || isRegExp(value) || (typeof value === 'string' && !value.includes('\n')),
);

/** Drops styles from a view, so that they do not affect settling either. */
function withTextOnly(view: View): View {
  return (screen) => {
    const content = view(screen);
    return withoutStyles(content.kind === 'transcript' ? mapRows(content, readableLines) : content);
  };
}

function withMarkedEnd(view: View, usualHeight?: number): View {
  const wholeFrame = withWholeFrame(view, usualHeight);
  return (screen) => withEndOfFrame(layOut(wholeFrame(screen)));
}

/** A transcript's golden does not record how widths were measured, so both sides are parsed from their text. */
function pairTranscript(expected: Content, options: CompareOptions): Pairing {
  const wanted = viewOf({ styles: options.styles, links: options.links })({ masked: expected });
  return (actual) => [wanted, parseGolden(printGolden(actual))];
}

function pairScreen(expected: Grid, { styles = true, cursor = true, links }: CompareOptions): Pairing {
  const linked = links === false ? forgetLinkTargets(expected) : expected;
  const wanted = { ...(styles ? linked : withoutStyles(expected)), cursor: cursor ? expected.cursor : undefined };
  return (content) => {
    const actual = layOut(content);
    const cols = Math.max(wanted.cols, actual.cols);
    const rows = Math.max(wanted.rows.length, actual.rows.length);
    const shown = { ...actual, widths: wanted.widths, cursor: wanted.cursor && actual.cursor };
    return [padGrid(wanted, cols, rows), padGrid(shown, cols, rows)];
  };
}

const pairWith = (expected: Content, options: CompareOptions): Pairing =>
  expected.kind === 'screen' ? pairScreen(expected, options) : pairTranscript(expected, options);

export const toMatchScreen: Matcher<[ExpectedScreen, ScreenCompareOptions?]> = (call, received, expected, options) => {
  const subject = subjectOf(call, received);
  const { timeout, settle, failFast, exact = false, ...parts } = checkOptions(options, RULES, call.name);
  assertComparable(call, subject, parts);
  let pair: Pairing;
  let loss = (losses: Losses): string | undefined => lossForGolden(losses, parts);
  let view = viewOf(parts);
  let statesEnding = false;
  const marksEnd = exact && !parts.region && (subject instanceof Screen ? subject : subject.read()).grid.isOpenEnded;
  function assertSameKind({ kind }: Content): void {
    if ((kind === 'transcript') === isTranscriptSubject(subject)) return;
    const remedy = nounFor(subject) === 'output' ? ALL_OUTPUT : 'Give both as the same kind, or give text.';
    throw invalid(`${call.name} cannot compare a transcript with a screen. ${remedy}`);
  }
  if (expected instanceof Screen && marksEnd && expected.grid.isOpenEnded) {
    view = withMarkedEnd(viewOf(parts, 2));
    pair = pairWith(view(expected), parts);
  } else if (expected instanceof Screen) {
    assertSameKind(expected.content);
    statesEnding = exitIn(expected.content) !== undefined;
    const { format = 2 } = expected.content;
    view = viewOf(parts, format);
    // A whole expected screen is cropped to the same region. One that is already a region is used as it is.
    const isWhole = (actual: Grid): boolean => expected.cols !== actual.cols || expected.rows !== actual.rows.length;
    pair = (actual) =>
      pairWith(
        viewOf(isWhole(layOut(actual)) ? parts : { ...parts, region: undefined }, format)(expected),
        parts,
      )(actual);
  } else if (typeof expected === 'string' && looksLikeGolden(expected)) {
    const golden = parseGolden(expected);
    assertSameKind(golden);
    statesEnding = exitIn(golden) !== undefined;
    view = viewOf(parts, golden.format);
    pair = pairWith(golden, parts);
  } else if (typeof expected === 'string' || Array.isArray(expected)) {
    if (typeof expected !== 'string') listOf(assertRow)(expected, 'The expected rows');
    const given = typeof expected === 'string' ? rowsOfText(expected, exact) : expected;
    const rows = new ExpectedRows(marksEnd ? [...given, END_OF_FRAME] : given, { styles: parts.styles, exact });
    pair = (actual) => rows.pairWith(actual);
    view = viewOf({ ...parts, cursor: false, links: false });
    if (marksEnd) view = withMarkedEnd(view, given.length);
    if (!rows.hasStyles) view = withTextOnly(view);
    loss = (losses) => losses.text;
  } else {
    const needed = 'a string, an array of rows or a Screen, such as that of term.screen()';
    throw invalid(`${call.name} needs ${needed}, but got ${show(expected)}.`);
  }
  return check(
    call,
    subject,
    { timeout, settle },
    {
      args: 'expected',
      goal: call.isNot ? 'absence' : 'settled',
      patienceMs:
        call.isNot || subject instanceof Screen ? undefined : patienceOf(call, subject, { failFast, timeout }),
      mayEndEarly: () => !call.isNot && !(subject instanceof Screen) && mayFailFast(subject, { failFast }),
      view,
      loss,
      statesEnding,
      objection: (screen) => explainBlindMasks(screen, parts, view),
      test: (screen) => sameLook(...pair(view(screen))),
      distance: call.isNot ? undefined : (screen) => countChangedCells(...pair(view(screen))),
      explain: (screen) =>
        call.isNot
          ? { lines: ['The screen is the one that it should not be.'] }
          : explainDifference(call, ...pair(view(screen))),
    },
  );
};
