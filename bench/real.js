import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { install } from '../test/real/install.js';
import { withLoopbackOnly } from '../test/real/offline.js';
import { here, median, race, report, reportCount, run } from './measure.js';

const FEWEST_PROVEN = 8;
const TIMEOUT_MS = 5000;

export async function realPrograms(folder) {
  install();
  // A namespace for processes ends the servers of tmux and zellij that tuistory leaves.
  const contained = ['--pid', '--fork', '--mount-proc', 'sh', '-c', '"$@"; exit', 'sh'];
  const command = withLoopbackOnly('unshare', [...contained, process.execPath, here('children/real.js'), folder]);
  const results = JSON.parse((await promisify(execFile)(...command)).stdout);
  for (const { name, time, theirTime, isProven, provenSteps, reason } of results) {
    const work = `a step in ${name} (${provenSteps} of 20 proven${isProven ? '' : `: ${reason}`})`;
    report(work, [time, theirTime], 'ms', 'tuistory', isProven ? undefined : { faster: 1 });
  }
  const proven = results.filter(({ isProven }) => isProven);
  reportCount('programs proven idle', proven.length, 'of 14', FEWEST_PROVEN);
  const medians = [median(proven.map(({ time }) => time)), median(proven.map(({ theirTime }) => theirTime))];
  report('a step, the median over those', medians, 'ms', 'tuistory', { faster: 10 });
}

export async function redRuns(folder) {
  const vitest = [here('../node_modules/vitest/vitest.mjs'), 'run', '--root', here('red-run')];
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
  const lessOneTimeout = [defaultTime - TIMEOUT_MS, greenTime];
  report('the same by default, less one timeout', lessOneTimeout, 'ms', 'the green run', { most: 2 });
}
