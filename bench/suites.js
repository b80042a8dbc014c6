// Whole runs of Vitest.
import { join } from 'node:path';
import { here, median, race, report, run } from './measure.js';

const VITEST = [here('../node_modules/vitest/vitest.mjs'), 'run', '--root', here('suites')];
/** By default, the first wrong golden of a file waits this long for a program that sleeps. */
const FIRST_WAIT_MS = 1500;

/** For each group of a file, the median time of its tests, without the start of the runner. */
async function durations(env, file, groups) {
  const times = groups.map(() => []);
  for (let round = 0; round < 3; round++) {
    for (const [index, group] of groups.entries()) {
      const { stdout } = await run([...VITEST, file, '-t', `^${group} `, '--reporter=json'], { env });
      const [{ startTime, endTime }] = JSON.parse(stdout).testResults;
      times[index].push(endTime - startTime);
    }
  }
  return times.map(median);
}

export async function redRuns(folder) {
  const vitest = [...VITEST, 'goldens.js'];
  const env = { ...process.env, GOLDENS: join(folder, 'red.snap'), TTYSNAP_OUTPUT_DIR: join(folder, 'red') };
  await run([...vitest, '-u'], { env });
  const green = () => run(vitest, { env });
  const red = (more) => async () => {
    const { stderr } = await run(vitest, { env: { ...env, WORD: 'wrong', ...more } }).catch((error) => error);
    if (!stderr.includes('Failed Tests 20')) {
      throw new Error(`Not all twenty failed:\n${stderr}`);
    }
  };
  const [greenTime, fastTime, defaultTime] = await race(5, [green, red({ FAIL_FAST: '1' }), red({})]);
  report('twenty wrong goldens, with `failFast`', [fastTime, greenTime], 'ms', 'the green run', { most: 2 });
  const lessFirstWait = [defaultTime - FIRST_WAIT_MS, greenTime];
  report('the same by default, less the first 1.5 s', lessFirstWait, 'ms', 'the green run', { most: 2 });

  const [meantToFail, passing] = await durations(env, 'meant-to-fail.js', ['fails', 'passes']);
  report('seven of `test.fails` on a program that sleeps', [meantToFail, passing], 'ms', 'green tests', { most: 2 });
}

export async function concurrentTests(folder) {
  const times = await durations({ ...process.env, TTYSNAP_OUTPUT_DIR: folder }, 'ticker.js', ['concurrent', 'serial']);
  report('twenty concurrent tests of a program with a ticker', times, 'ms', 'serial');
}
