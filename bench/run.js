// Usage: node bench/run.js [section...]. README.md gives the method.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { diffs, snapshots } from './cli.js';
import { components } from './components.js';
import { dashboard } from './dashboard.js';
import { exploring } from './explore.js';
import { floods, lifetimes, steps } from './library.js';
import { here } from './measure.js';
import { nodePrograms } from './node.js';
import { realPrograms } from './real.js';
import { concurrentTests, redRuns } from './suites.js';
import { pipedLines, transcripts } from './transcripts.js';

const sections = {
  steps,
  lifetimes,
  floods,
  transcripts,
  pipedLines,
  components,
  nodePrograms,
  realPrograms,
  redRuns,
  concurrentTests,
  exploring,
  diffs,
  snapshots,
  dashboard,
};

async function runSection(name) {
  const folder = mkdtempSync(join(tmpdir(), 'ttysnap-bench-'));
  Object.assign(process.env, { TTYSNAP_RUNTIME_DIR: join(folder, 'run'), TTYSNAP_DASHBOARD_DIR: join(folder, 'dash') });
  // That section decides for itself when to publish.
  if (name === 'dashboard') {
    process.env.TTYSNAP_PUBLISH = '0';
  }
  try {
    await sections[name](folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
  process.exit();
}

/** Each section gets a process of its own, since the heap that one leaves makes every later fork slow. */
function runAll(names) {
  // These slow the start of every Node process, which would flatter the ratios.
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, NODE_OPTIONS: undefined };
  console.log(
    `Node ${process.versions.node}, ${process.platform} ${process.arch}, ${cpus().length} × ${cpus()[0].model}\n`,
  );
  console.log('| Work | ttysnap | Against | Ratio | Target |\n| --- | --- | --- | --- | --- |');
  for (const name of names) {
    const { status } = spawnSync(process.execPath, [here('run.js'), '--alone', name], { env, stdio: 'inherit' });
    if (status !== 0) {
      process.exitCode = 1;
    }
  }
}

const args = process.argv.slice(2);
if (args[0] === '--alone') {
  await runSection(args[1]);
} else {
  runAll(args.length > 0 ? args : Object.keys(sections));
}
