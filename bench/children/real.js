// Prints, for each real program, the median time from a key to a settled screen, ours and tuistory's.
// Further arguments choose among the programs.
import assert from 'node:assert';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { launchTerminal } from 'tuistory';
import { makeRepository, programs } from '../../test/real/programs.js';
import { median, timed } from '../measure.js';
import { pollingApp } from '../polling-app.js';
import { assertGolden, renderScreen, spawnTerminal } from '../ours.js';

const STEPS = 20;
const FAST_STEPS = 100;
const TIMEOUT_MS = 5000;
const repository = makeRepository(join(process.argv[2], 'real-repository'));

async function medianStep(keys, step, count = STEPS) {
  const times = [];
  for (let index = 0; index < count; index++) {
    times.push(await timed(() => step(keys[index % 2])));
  }
  return median(times);
}

async function start({ command: [file, ...args], options, before = [] }, more) {
  const term = await spawnTerminal(file, args, { isolateHome: true, timeout: 30_000, ...options, ...more });
  for (const key of before) {
    await term.press(key);
  }
  await term.waitForSettled();
  return term;
}

async function settledStep(term, ...keys) {
  await term.press(...keys);
  String(await term.waitForSettled());
}

const escapeAndKey = (term, steps, count) => medianStep(steps, (key) => settledStep(term, 'Escape', key), count);

/** How long it takes to fail a golden that the program never shows. */
async function wrongGolden(term) {
  const path = join(process.argv[2], 'wrong.screen');
  writeFileSync(path, String(renderScreen('something else')));
  const fail = () => assert.rejects(assertGolden(term, path, { timeout: TIMEOUT_MS }), /differs|not match/);
  return medianStep([], fail, 3);
}

async function inRealTime(program) {
  const term = await start(program);
  let provenSteps = 0;
  const time = await medianStep(program.steps, async (key) => {
    // Only a proof ends a wait before the quiet window has passed.
    if ((await timed(() => settledStep(term, key))) < 150) {
      provenSteps++;
    }
  });
  const reason = await term.whyNotIdle();
  const escapeTime = program.hasTicker ? await escapeAndKey(term, program.steps, 3) : undefined;
  await term.close();
  return { time, isProven: provenSteps > STEPS / 2, provenSteps, reason, escapeTime };
}

async function withFastForward(program) {
  const term = await start(program, { fastForward: true });
  const fastTime = await medianStep(program.steps, (key) => settledStep(term, key), FAST_STEPS);
  const ticking = program.hasTicker && {
    fastEscapeTime: await escapeAndKey(term, program.steps, FAST_STEPS),
    wrongTime: await wrongGolden(term),
  };
  await term.close();
  return { fastTime, ...ticking };
}

async function theirs({ command, options: { stdin, ready, ...options }, before = [], steps }, settings) {
  // This terminal only holds the same files and home folder.
  const holder = await spawnTerminal('cat', [], { isolateHome: true, files: {}, ...options });
  const home = { HOME: holder.home, XDG_CONFIG_HOME: join(holder.home, '.config'), XDG_RUNTIME_DIR: holder.home };
  const piped = stdin ? ['sh', '-c', 'printf %s "$0" | "$@"', stdin, ...command] : command;
  // The TERM that tuistory sets is not in terminfo.
  const args = ['TERM=xterm-256color', ...piped];
  const env = { ...home, ...options.env };
  const term = await launchTerminal({ command: 'env', args, cols: 80, rows: 24, cwd: holder.cwd, env, ...settings });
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

const chosen = process.argv.slice(3);
const results = [];
for (const [name, program] of Object.entries({ ...programs(repository), 'a polling Rust app': pollingApp })) {
  if (chosen.length > 0 && !chosen.includes(name)) {
    continue;
  }
  results.push({
    name,
    timeout: TIMEOUT_MS,
    ...(await inRealTime(program)),
    ...(await withFastForward(program)),
    theirTime: await theirs(program),
    tunedTime: await theirs(program, { idleDelayMs: 60 }),
  });
}
process.stdout.write(JSON.stringify(results), () => process.exit());
