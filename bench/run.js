// Usage: node bench/run.js [section...]. docs/performance.md gives the method.
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { diffs, snapshots } from './cli.js';
import { components } from './components.js';
import { dashboard } from './dashboard.js';
import { exploring } from './explore.js';
import { floods, lifetimes, steps } from './library.js';
import { nodePrograms } from './node.js';
import { realPrograms, redRuns } from './real.js';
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
  exploring,
  diffs,
  snapshots,
  dashboard,
};
const folder = mkdtempSync(join(tmpdir(), 'ttysnap-bench-'));
Object.assign(process.env, { TTYSNAP_RUNTIME_DIR: join(folder, 'run'), TTYSNAP_DASHBOARD_DIR: join(folder, 'dash') });

// These slow the start of every Node process, which would flatter the ratios.
for (const name of ['NODE_EXTRA_CA_CERTS', 'NODE_OPTIONS']) {
  delete process.env[name];
}

console.log(
  `Node ${process.versions.node}, ${process.platform} ${process.arch}, ${cpus().length} × ${cpus()[0].model}\n`,
);
console.log('| Work | ttysnap | Against | Ratio | Target |\n| --- | --- | --- | --- | --- |');
try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(sections)) {
    // That section decides for itself when to publish.
    if (name === 'dashboard') {
      process.env.TTYSNAP_PUBLISH = '0';
    }
    await sections[name](folder);
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}
process.exit();
