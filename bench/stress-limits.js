import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { getHeapCodeStatistics } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { here, timed } from './measure.js';
import { closeAllTerminals, spawnTerminal } from './ours.js';

const sh = (script, options) => spawnTerminal('sh', ['-c', script], options);

function memory() {
  for (let n = 0; n < 3; n++) {
    runInNewContext('gc')();
  }
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return (heapUsed + arrayBuffers) / 2 ** 20;
}

/** Temporary folders are made in /tmp, whatever TMPDIR says. */
const tempFolders = () => readdirSync('/tmp').filter((name) => /^ttysnap-{2,}\w{6}$/.test(name));

/** What this process holds once its idle keepers have gone. */
async function holdings(folder) {
  await closeAllTerminals();
  await pause(1500);
  const children = readFileSync(`/proc/self/task/${process.pid}/children`, 'utf8').trim().split(' ').length;
  return {
    children,
    descriptors: readdirSync('/proc/self/fd').length,
    files: readdirSync(folder).length + tempFolders().length,
    memory: memory(),
    compiledCode: getHeapCodeStatistics().code_and_metadata_size / 2 ** 20,
  };
}

async function inARow({ folder, scaled, report }) {
  const orphans = [];
  const one = async (n) => {
    const term = await sh('sleep 600 & echo "$! up"; cat', { ready: 'up', isolateHome: n % 2 === 0 });
    orphans.push(parseInt(term.screen().text()));
    await term.type('ab');
    await term.close();
  };
  for (let n = 0; n < 50; n++) {
    await one(n);
  }
  const before = await holdings(folder);
  for (let n = 0; n < scaled(2000); n++) {
    await one(n);
  }
  const after = await holdings(folder);
  const isSleeping = (pid) =>
    readdirSync('/proc').includes(String(pid)) && readFileSync(`/proc/${pid}/stat`, 'utf8').includes('(sleep) S');
  const left = [
    orphans.filter(isSleeping).length + after.children - before.children,
    after.descriptors - before.descriptors,
    after.files - before.files,
  ];
  // V8 goes on compiling for thousands of terminals, and that is no leak.
  const codeGrowth = after.compiledCode - before.compiledCode;
  const dataGrowth = after.memory - before.memory - codeGrowth;
  const growth = `${dataGrowth.toFixed(1)} MB of data and ${codeGrowth.toFixed(1)} MB of compiled code`;
  const result = `${left[0]} processes, ${left[1]} descriptors, ${left[2]} files left; heap grew by ${growth}`;
  report(`${scaled(2000)} terminals in a row`, result, left.every((count) => count === 0) && dataGrowth < 1);
}

/** The live processes that are a keeper, or have the word in their command line. */
function processesWith(word) {
  return readdirSync('/proc').filter((pid) => {
    try {
      const command = readFileSync(`/proc/${pid}/cmdline`, 'utf8');
      return command.includes(word) || /^ttysnap[\0 ]*$/.test(command);
    } catch {
      return false;
    }
  });
}

async function killedTests({ scaled, random, report }) {
  const seconds = `600.${process.pid}`;
  const before = new Set([...processesWith(seconds), ...tempFolders()]);
  const isNew = (name) => !before.has(name);
  for (let n = 0; n < scaled(200); n++) {
    const test = spawn(process.execPath, [here('children/endless-spawns.js'), seconds], {
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    await once(test.stdout, 'data');
    await pause(random(300));
    test.kill('SIGKILL');
    await once(test, 'exit');
  }
  const deadline = performance.now() + 30_000;
  while (processesWith(seconds).some(isNew) && performance.now() < deadline) {
    await pause(100);
  }
  await pause(500);
  const processes = processesWith(seconds).filter(isNew).length;
  const folders = tempFolders().filter(isNew);
  const result = `${processes} processes and ${folders.length} folders left`;
  report(`${scaled(200)} test processes killed at a random moment`, result, processes === 0 && folders.length === 0);
}

async function atOnce({ report }) {
  const terminals = await Promise.all(
    Array.from({ length: 200 }, (_, n) => sh(`echo up; read x; echo "$x-${n}."; read x`, { ready: 'up' })),
  );
  const screens = await Promise.all(terminals.map((term) => term.submit('a').then(() => term.waitForSettled())));
  const right = screens.filter((screen, n) => screen.text() === `up\na\na-${n}.`).length;
  await closeAllTerminals();
  report('200 terminals at once', `${right} right`, right === 200);
}

async function floods({ scaled, report }) {
  const seconds = Math.max(scaled(20), 4);
  const sources = {
    '`yes`': 'yes',
    'endless frames': String.raw`i=0; while :; do printf '\033[?2026h\033[H%s\033[?2026l' $((i+=1)); done`,
    'an escape sequence that never ends': String.raw`printf '\033]2;'; yes | tr -d '\n'`,
    'queries whose answers are never read': String.raw`stty raw -echo; yes "$(printf '\033[6n')"`,
  };
  const base = memory();
  const flood = async (name, script) => {
    const term = await sh(script);
    const late =
      (await timed(() => term.waitFor('never', { timeout: seconds * 1000 }).catch(() => {}))) - seconds * 1000;
    const other = await timed(() => sh('echo hi; read x', { ready: 'hi' }));
    await pause(seconds * 1000);
    const held = memory() - base;
    await closeAllTerminals();
    report(
      name,
      `timeout ${Math.round(late)} ms late, another terminal ready in ${Math.round(other)} ms, ${Math.round(held)} MB held`,
      late < 10_000 && other < 10_000 && held < 100,
    );
  };
  for (const [name, script] of Object.entries(sources)) {
    await flood(name, script);
  }
}

export async function limits(context) {
  await floods(context);
  await inARow(context);
  await atOnce(context);
  await killedTests(context);
}
