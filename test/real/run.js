// Usage: node test/real/run.js [--runs N] [--load writing|comparing] [--time fast|real] [--keep FOLDER] [program...]
// The goldens depend on each program's version, so one pass writes them in real time, and the next compares with them.
// That one uses `fastForward`, unless the time is real.
import { spawn, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { copyExample, VITEST } from '../../scripts/example-project.js';
import { GO_ENV, install } from './install.js';
import { withLoopbackOnly } from './offline.js';
import { makeRepository } from './programs.js';

const { values, positionals } = parseArgs({
  options: {
    runs: { type: 'string', default: '2' },
    load: { type: 'string' },
    time: { type: 'string', default: 'fast' },
    keep: { type: 'string' },
  },
  allowPositionals: true,
});
const folder = values.keep ?? mkdtempSync(join(tmpdir(), 'ttysnap-real-'));

function pass(name, runs, time, flags) {
  const isLoaded = values.load === name;
  // Each ends by itself if this process dies.
  const startHog = () => spawn('sh', ['-c', 'while kill -0 $PPID; do :; done'], { stdio: 'ignore' });
  const hogs = Array.from({ length: isLoaded ? 8 : 0 }, startHog);
  const filter = positionals.length > 0 ? ['-t', `^(${positionals.join('|')}) `] : [];
  const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--config', 'test/real/vitest.config.js'];
  // Beside eight busy processes, IPython alone needs more than the default timeout to start.
  const env = {
    ...process.env,
    REAL_FOLDER: folder,
    REAL_RUNS: runs,
    REAL_TIME: time,
    REAL_TIMEOUT: isLoaded ? '30000' : '10000',
  };
  const { status } = spawnSync(...withLoopbackOnly(process.execPath, [...vitest, ...filter, ...flags]), {
    env,
    stdio: 'inherit',
  });
  for (const hog of hogs) {
    hog.kill();
  }
  return status === 0;
}

/** The example needs Go, which only this suite installs. */
function passesExample() {
  const env = { ...process.env, ...GO_ENV, CI: 'true' };
  return (
    spawnSync(process.execPath, [VITEST[0], 'run'], { cwd: copyExample('tui'), env, stdio: 'inherit' }).status === 0
  );
}

try {
  install();
  makeRepository(join(folder, 'repository'));
  const hasPassed =
    passesExample() && pass('writing', '1', 'real', ['-u']) && pass('comparing', values.runs, values.time, []);
  process.exitCode = hasPassed ? 0 : 1;
} finally {
  if (!values.keep) {
    rmSync(folder, { recursive: true, force: true });
  }
}
