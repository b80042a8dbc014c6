// Prints, for each real program, the median time from a key to a settled screen, ours and tuistory's.
import { join } from 'node:path';
import { launchTerminal } from 'tuistory';
import { makeRepository, programs } from '../../test/real/programs.js';
import { median, timed } from '../measure.js';
import { spawnTerminal } from '../ours.js';

const STEPS = 20;
const repository = makeRepository(join(process.argv[2], 'real-repository'));

async function medianStep(keys, step) {
  const times = [];
  for (let index = 0; index < STEPS; index++) {
    times.push(await timed(() => step(keys[index % 2])));
  }
  return median(times);
}

async function ours({ command: [file, ...args], options, before = [], steps }) {
  const term = await spawnTerminal(file, args, { isolateHome: true, timeout: 30_000, ...options });
  for (const key of before) {
    await term.press(key);
  }
  await term.waitForSettled();
  let provenSteps = 0;
  const time = await medianStep(steps, async (key) => {
    const start = performance.now();
    await term.press(key);
    String(await term.waitForSettled());
    // Only a proof ends a wait before the quiet window has passed.
    if (performance.now() - start < 150) {
      provenSteps++;
    }
  });
  const reason = await term.whyNotIdle();
  await term.close();
  return { time, isProven: provenSteps > STEPS / 2, provenSteps, reason };
}

async function theirs({ command, options: { stdin, ready, ...options }, before = [], steps }) {
  // This terminal only holds the same files and home folder.
  const holder = await spawnTerminal('cat', [], { isolateHome: true, files: {}, ...options });
  const home = { HOME: holder.home, XDG_CONFIG_HOME: join(holder.home, '.config'), XDG_RUNTIME_DIR: holder.home };
  const piped = stdin ? ['sh', '-c', 'printf %s "$0" | "$@"', stdin, ...command] : command;
  // The TERM that tuistory sets is not in terminfo.
  const args = ['TERM=xterm-256color', ...piped];
  const env = { ...home, ...options.env };
  const term = await launchTerminal({ command: 'env', args, cols: 80, rows: 24, cwd: holder.cwd, env });
  // It answers no queries, and some programs do not start without these.
  term.subscribe((output) => {
    if (output.includes('\x1b[6n')) {
      term.writeRaw('\x1b[1;1R');
    }
    if (/\x1b\[0?c/.test(output)) {
      term.writeRaw('\x1b[?62c');
    }
  });
  try {
    await term.waitForText(ready, { timeout: 30_000 });
    for (const key of before) {
      await term.press(key);
    }
    return await medianStep(steps, async (key) => {
      await term.press(key);
      await term.text();
    });
  } finally {
    await term.press(['ctrl', 'q']).catch(() => {});
    term.close();
    await holder.close();
  }
}

const results = [];
for (const [name, program] of Object.entries(programs(repository))) {
  results.push({ name, ...(await ours(program)), theirTime: await theirs(program) });
}
process.stdout.write(JSON.stringify(results), () => process.exit());
