import { redactorOf } from '../../session/state/secrets.js';
import { atCallSite, TtysnapError } from '../../support/errors.js';
import { literal } from '../../support/literal.js';
import { paragraphs } from '../../support/text.js';
import { rule } from '../../support/validate.js';
import type { Report } from './bug-log.js';
import { checkExploreOptions, DEFAULT_SEED, type ExploreOptions, type Start } from './options.js';
import { printTest } from './pasted-test.js';
import { describeFinding, describeRemedies, describeTrace, type Spelling, summarize } from './report.js';
import { type Coverage, type ProgressListener, Search } from './search.js';

/** @internal What differs between a test and the command line. */
export interface Audience {
  readonly spelling: Spelling;
  /** The import lines to print before a test that the user can paste. */
  readonly imports: readonly string[];
  readonly onProgress?: ProgressListener;
}

const IN_A_TEST: Audience = {
  spelling: {
    checkOff: (check) => `checks: { ${check}: false }`,
    minSize: (size) => `minSize: ${literal(size)}`,
    expectExit: (ending) =>
      `start it with the option expectExit: ${literal(typeof ending === 'number' ? { code: ending } : { signal: ending })}`,
  },
  imports: [],
};

const assertStart = rule('a function that starts the program at a size', (value) => typeof value === 'function');

/** @internal */
export async function exploreFor(
  audience: Audience,
  start: Start,
  given: ExploreOptions | undefined,
): Promise<Coverage> {
  assertStart(start, 'The first argument of explore');
  const options = checkExploreOptions(given);
  const search = new Search(start, options, audience.onProgress);
  const reports = await search.run();
  if (reports.length === 0) return search.coverage;
  const origin = `The seed is ${options.seed ?? DEFAULT_SEED}. This test fails in the same way:`;
  const describe = (report: Report, index: number): string =>
    paragraphs(
      reports.length > 1 ? `── Bug ${index + 1} of ${reports.length} ──` : '',
      ...describeFinding(report),
      describeRemedies(report, audience.spelling),
      ...(options.replay ? [] : [origin, audience.imports, printTest(report.finding, start, options)]),
      describeTrace(report.finding.session),
    );
  const headlines = reports.map(({ finding }, index) => `  ${index + 1}. ${summarize(finding)}`);
  const summary = reports.length > 1 ? [`explore has found ${reports.length} bugs:`, ...headlines] : [];
  const message = paragraphs(summary, ...reports.map(describe), search.cutShortBy ?? '');
  const redactor = redactorOf(reports.map(({ finding }) => finding.session));
  throw new TtysnapError('BUG_FOUND', redactor.text(message));
}

/**
 * Looks for bugs by resizing a program and pressing the listed keys. Rejects with each bug that it can confirm,
 * shrunk to the fewest actions.
 *
 * @example
 * await explore((size) => spawnTerminal('./menu', { ...size, ready: 'Pick a task' }), { keys: ['Up', 'Down'], quit: 'q' });
 */
export function explore(start: Start, options?: ExploreOptions): Promise<Coverage> {
  return atCallSite(() => exploreFor(IN_A_TEST, start, options));
}
