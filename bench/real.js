import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { install } from '../test/real/install.js';
import { withLoopbackOnly } from '../test/real/offline.js';
import { here, median, report, reportCount } from './measure.js';

const FEWEST_PROVEN = 8;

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
