import { here, run } from './measure.js';

/** Repeats the ordinary tests of right programs, for each way to start one. */
export async function rightPrograms({ scaled, report }) {
  const runs = Math.max(scaled(5), 2);
  // A test runs once more than it is repeated, and with no repeats, it would try the broken program too.
  const env = { ...process.env, TTYSNAP_TEST_PAIR_REPEATS: String(runs - 1) };
  const args = [here('../node_modules/vitest/vitest.mjs'), 'run', 'test/session/verdict/pairs', '--reporter=json'];
  const { stdout } = await run(args, { env, cwd: here('..') }).catch((error) => error);
  const tests = JSON.parse(stdout.slice(stdout.indexOf('{"numTotal'))).testResults[0].assertionResults;
  for (const way of new Set(tests.map((test) => test.ancestorTitles[0]))) {
    const own = tests.filter((test) => test.ancestorTitles[0] === way);
    const flaky = own.filter((test) => test.status !== 'passed');
    for (const { title, failureMessages } of flaky) {
      console.error(`${way}, ${title}: ${failureMessages[0]}`);
    }
    const result = `${flaky.length} of ${own.length} flaked in ${runs} runs each`;
    report(`ordinary tests of right programs, ${way}`, result, flaky.length === 0, way !== 'with no probe');
  }
}
