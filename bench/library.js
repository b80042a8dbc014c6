import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { spawn as spawnTuiTest } from '@microsoft/tui-test/lib/terminal/term.js';
import { expect } from '@microsoft/tui-test/lib/test/test.js';
import { launchTerminal } from 'tuistory';
import { here, median, race, report, run } from './measure.js';
import { spawnNaive } from './naive.js';
import { spawnTerminal } from './ours.js';

export const COUNTER = [process.execPath, [here('programs/counter.js')]];

/** One step for each call: the next key, and the wait for its count. */
export function stepper(step) {
  let count = 0;
  return () => step(`count ${++count}.`);
}

export const pressAndAssert = (term) =>
  stepper((text) => term.press('a').then(() => term.waitFor(text, { settle: 0 })));

export function writeFlood(folder) {
  const line = (n) => `\x1b[3${n % 8}m${String(n).padStart(8)}\x1b[m ${'the quick brown fox '.repeat(3)}\n`;
  const file = join(folder, 'flood');
  writeFileSync(file, Array.from({ length: Math.ceil(1e7 / line(0).length) }, (_, n) => line(n)).join(''));
  return file;
}

export async function flood(spawn, file) {
  const term = await spawn('sh', ['-c', 'cat "$0"; echo FINISHED; read x', file]);
  await term.waitFor('FINISHED', { timeout: 600_000 });
  await term.close();
}

export async function steps() {
  const [ours, settled] = [
    await spawnTerminal(...COUNTER, { ready: 'count 0.' }),
    await spawnTerminal(...COUNTER, { ready: 'count 0.' }),
  ];
  const naive = spawnNaive(...COUNTER);
  await naive.waitFor('count 0.');
  const [oursTime, naiveTime] = await race(
    50,
    [pressAndAssert(ours), stepper((text) => (naive.write('a'), naive.waitFor(text)))],
    200,
  );

  const tuiTest = await spawnTuiTest(
    { program: { file: COUNTER[0], args: COUNTER[1] }, cols: 80, rows: 24, env: process.env },
    false,
  );
  const isVisible = (text) => expect(tuiTest.getByText(text)).toBeVisible({ timeout: 5000 });
  await isVisible('count 0.');
  const [tuiTestTime] = await race(30, [stepper((text) => (tuiTest.write('a'), isVisible(text)))]);
  report('press, then assert text', [oursTime, tuiTestTime], 'ms', 'tui-test');
  report('press, then assert text', [oursTime, naiveTime], 'ms', 'naive', { faster: 3 });

  const tuistory = await launchTerminal({ command: COUNTER[0], args: COUNTER[1], cols: 80, rows: 24 });
  await tuistory.waitForText('count 0.');
  const checked = (read) =>
    stepper(async (text) => {
      if (!(await read()).includes(text)) {
        throw new Error(`The screen lacks ${text}`);
      }
    });
  const [settledTime] = await race(
    5,
    [checked(async () => (await settled.press('a'), String(await settled.waitForSettled())))],
    100,
  );
  const [tuistoryTime] = await race(15, [checked(async () => (await tuistory.press('a'), tuistory.text()))]);
  report('press, then a settled styled screen', [settledTime, tuistoryTime], 'ms', 'tuistory', { faster: 50 });
  tuiTest.kill();
  tuistory.close();
  await Promise.all([ours.close(), settled.close(), naive.close()]);
}

export async function lifetimes() {
  const works = (command, args, options) => [
    async () => {
      const term = await spawnTerminal(command, args, { ready: 'count 0.', ...options });
      term.screen().toString();
      await term.close();
    },
    async () => {
      const term = spawnNaive(command, args);
      await term.waitFor('count 0.');
      term.text();
      await term.close();
    },
  ];
  const noHome = { isolateHome: false };
  const lifetime = 'spawn, ready, snapshot, close (Node program, `isolateHome: false`)';
  report(lifetime, await race(800, works(...COUNTER, noHome)), 'ms', 'naive', { most: 1.1 });
  // By default, the first spawn of each test makes a home.
  report('the same with a new home', await race(100, works(...COUNTER, { isolateHome: true })), 'ms', 'naive');
  const oneLiner = works('sh', ['-c', 'echo count 0.; read x'], noHome);
  report('the same for a shell one-liner, with no home', await race(200, oneLiner), 'ms', 'naive');
  const firsts = [[], []];
  for (let round = 0; round < 201; round++) {
    for (const [index, name] of ['ours', 'naive'].entries()) {
      firsts[index].push(Number((await run([here('children/first-spawn.js'), name])).stdout));
    }
  }
  report('import and first spawn', firsts.map(median), 'ms', 'node-pty and xterm', { most: 1.5 });
}

export async function floods(folder) {
  const file = writeFlood(folder);
  report(
    '10 MB of output',
    await race(15, [() => flood(spawnTerminal, file), () => flood(spawnNaive, file)]),
    'ms',
    'naive',
    { most: 1.1 },
  );
  const results = { 10: [], 1: [] };
  for (let round = 0; round < 3; round++) {
    for (const times of [10, 1]) {
      results[times].push(JSON.parse((await run([here('children/flood.js'), file, String(times)])).stdout));
    }
  }
  const column = (index) => [10, 1].map((times) => median(results[times].map((result) => result[index])));
  report('100 MB of output, time', column(0), 'ms', '10 MB', { most: 11 });
  report('100 MB of output, peak memory', column(1), 'MB', '10 MB', { most: 1.3 });
}
