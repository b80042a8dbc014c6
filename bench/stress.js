// Usage: node bench/stress.js [--short] [--seed N] [section...]. README.md gives the method.
import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { setFlagsFromString } from 'node:v8';
import { closeAllTerminals, configure } from './ours.js';
import { clocks } from './stress-clock.js';
import { components } from './stress-components.js';
import { limits } from './stress-limits.js';
import { rightPrograms } from './stress-pairs.js';
import { agentTurns, lateLine, screens, spinners } from './stress-screens.js';

const { values, positionals } = parseArgs({
  options: { short: { type: 'boolean' }, seed: { type: 'string', default: '1' } },
  allowPositionals: true,
});
const sections = { screens, rightPrograms, lateLine, spinners, agentTurns, components, clocks, limits };
// The tests run the pairs of `rightPrograms` once, and twice more would double the time of the short form.
const usual = Object.keys(sections).filter((name) => !values.short || name !== 'rightPrograms');
const minutes = values.short ? 10 : 90;
const hogCount = values.short ? 2 : 8;
const folder = mkdtempSync(join(tmpdir(), 'ttysnap-stress-'));
Object.assign(process.env, { TMPDIR: folder, TTYSNAP_PUBLISH: '0' });
setFlagsFromString('--expose-gc');
configure({ timeout: 120_000 });

// Each ends by itself if this process dies.
const hogs = Array.from({ length: hogCount }, () =>
  spawn('sh', ['-c', 'while kill -0 $PPID; do :; done'], { stdio: 'ignore' }),
);
setTimeout(() => {
  console.error(`The stress run took more than ${minutes} minutes.`);
  process.exit(1);
}, minutes * 60_000).unref();

let state = Number(values.seed);
const context = {
  folder,
  /** Scales a count down for the short form. */
  scaled: (count) => (values.short ? Math.ceil(count / 20) : count),
  random: (below) => (state = (state * 48_271 + 1) % 2_147_483_647) % below,
  /** `isRequired` is false for a figure that is only reported. */
  report(what, result, holds, isRequired = true) {
    console.log(`| ${what} | ${result}${holds || !isRequired ? '' : ' FAILED'} |`);
    if (!holds && isRequired) {
      process.exitCode = 1;
    }
  },
};

console.log(`Seed ${values.seed}, with ${hogCount} busy processes\n\n| Check | Result |\n| --- | --- |`);
try {
  for (const name of positionals.length > 0 ? positionals : usual) {
    await sections[name](context);
  }
} finally {
  await closeAllTerminals();
  for (const hog of hogs) {
    hog.kill();
  }
  rmSync(folder, { recursive: true, force: true });
}
