import { sessionError } from '../../session/waiting/describe-session.js';
import { atCallSite } from '../../support/errors.js';
import { literal } from '../../support/literal.js';
import { paragraphs } from '../../support/text.js';
import { rule } from '../../support/validate.js';
import { checkExploreOptions, DEFAULT_SEED, type ExploreOptions, type Start } from './options.js';
import { printTest } from './pasted-test.js';
import { describeFinding, describeRemedies, describeTrace, type Spelling } from './report.js';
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
  const report = await search.run();
  if (!report) return search.coverage;
  const { finding, isConfirmed } = report;
  const origin = `The seed is ${options.seed ?? DEFAULT_SEED}. This test fails in the same way:`;
  const message = paragraphs(
    ...describeFinding(finding, isConfirmed),
    describeRemedies(finding, search.home, audience.spelling),
    ...(options.replay ? [] : [origin, audience.imports, printTest(finding, start, options)]),
    describeTrace(finding.session),
  );
  throw sessionError(finding.session, 'BUG_FOUND', message);
}

/**
 * Looks for bugs by resizing a program and pressing the listed keys. Rejects with the first bug that it can confirm,
 * shrunk to the fewest actions.
 *
 * @example
 * await explore((size) => spawnTerminal('./menu', { ...size, ready: 'Pick a task' }), { keys: ['Up', 'Down'], quit: 'q' });
 */
export function explore(start: Start, options?: ExploreOptions): Promise<Coverage> {
  return atCallSite(() => exploreFor(IN_A_TEST, start, options));
}
