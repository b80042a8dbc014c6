import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { install } from '../test/real/install.js';
import { withLoopbackOnly } from '../test/real/offline.js';
import { here, median, medianBy, report, reportCount } from './measure.js';
import { buildPollingApp } from './polling-app.js';

const FEWEST_PROVEN = 8;

function reportFastForward(results) {
  for (const { name, fastTime, theirTime, tunedTime } of results) {
    const target = (faster) => (name === 'zellij' ? undefined : { faster });
    const work = `a step in ${name}, with fastForward`;
    report(work, [fastTime, theirTime], 'ms', 'tuistory', target(10));
    report(work, [fastTime, tunedTime], 'ms', 'tuistory, idleDelayMs: 60', target(4));
  }
  const middle = medianBy(results, ({ theirTime, fastTime }) => theirTime / fastTime);
  report('the median of those ratios', [middle.fastTime, middle.theirTime], 'ms', 'tuistory', { faster: 30 });
  for (const { name, escapeTime, fastEscapeTime, wrongTime, timeout } of results.filter((each) => each.wrongTime)) {
    report(`Escape and a key in ${name}, with fastForward`, [fastEscapeTime, escapeTime], 'ms', 'real time', {
      faster: 10,
    });
    report(`a wrong golden of ${name}, with fastForward`, [wrongTime, timeout], 'ms', 'its timeout', { faster: 10 });
  }
}

export async function realPrograms(folder) {
  install();
  buildPollingApp();
  // A namespace for processes ends the servers of tmux and zellij that tuistory leaves.
  const contained = ['--pid', '--fork', '--mount-proc', 'sh', '-c', '"$@"; exit', 'sh'];
  const command = withLoopbackOnly('unshare', [...contained, process.execPath, here('children/real.js'), folder]);
  const results = JSON.parse((await promisify(execFile)(...command)).stdout);
  for (const { name, time, theirTime, isProven, provenSteps, reason } of results) {
    const work = `a step in ${name} (${provenSteps} of 20 proven${isProven ? '' : `: ${reason}`})`;
    report(work, [time, theirTime], 'ms', 'tuistory', isProven ? undefined : { faster: 1 });
  }
  const proven = results.filter(({ isProven }) => isProven);
  reportCount('programs proven idle', proven.length, `of ${results.length}`, FEWEST_PROVEN);
  const medians = [median(proven.map(({ time }) => time)), median(proven.map(({ theirTime }) => theirTime))];
  report('a step, the median over those', medians, 'ms', 'tuistory', { faster: 10 });
  reportFastForward(results);
}
