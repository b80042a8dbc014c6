import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { get } from 'node:http';
import { setTimeout as pause } from 'node:timers/promises';
import { publish } from '../dist/dashboard.js';
import { CLI } from './cli.js';
import { COUNTER, flood, pressAndAssert, writeFlood } from './library.js';
import { median, report, timed } from './measure.js';
import { closeAllTerminals, spawnTerminal } from './ours.js';

export async function dashboard(folder) {
  const server = spawn(process.execPath, [CLI, 'dashboard']);
  const url = String((await once(server.stdout, 'data'))[0]).trim();
  const [viewer] = await once(get(`${url}events`), 'response');
  let received = 0;
  viewer.on('data', (chunk) => (received += chunk.length)).on('error', () => {});

  const step = pressAndAssert(await spawnTerminal(...COUNTER, { ready: 'count 0.' }));
  const file = writeFlood(folder);
  const [steps, floods] = [
    [[], []],
    [[], []],
  ];
  for (let round = 0; round < 14; round++) {
    const publisher = round % 2 === 0 ? publish() : undefined;
    if (publisher) await once(viewer, 'data');
    for (let n = 0; n < 1000; n++) steps[round % 2].push(await timed(step));
    floods[round % 2].push(await timed(() => flood(spawnTerminal, file)));
    publisher?.stop();
    await pause(200);
  }
  report('press and assert, with a viewer', steps.map(median), 'ms', 'without', { most: 1.2 });
  report('10 MB of output, with a viewer', floods.map(median), 'ms', 'without', { most: 1.2 });

  const publisher = publish();
  await pause(1000);
  const before = received;
  await pause(3000);
  console.log(
    `| sent for an idle terminal in 3 s | ${received - before} bytes | | | nothing ${received === before ? 'met' : 'MISSED'} |`,
  );
  if (received !== before) process.exitCode = 1;

  // A second viewer never reads.
  const [stalled] = await once(get(`${url}events`), 'response');
  stalled.pause().on('error', () => {});
  for (let n = 0; n < 100; n++)
    await spawnTerminal(
      'perl',
      [
        '-e',
        '$| = 1; while (1) { print "line ", $n++, " ", "x" x ($n % 60), "\\n"; select(undef, undef, undef, 0.05) }',
      ],
      { scrollback: 100 },
    );
  const memory = async () => {
    const samples = [];
    for (let n = 0; n < 20; n++)
      samples.push(
        await pause(1000).then(() => Number(execFileSync('ps', ['-o', 'rss=', '-p', String(server.pid)])) / 1024),
      );
    return median(samples);
  };
  await memory();
  const early = await memory();
  await memory();
  report("server's memory with 100 busy panes, at 70 s", [await memory(), early], 'MB', 'at 30 s', { most: 1.1 });
  publisher.stop();
  server.kill();
  await closeAllTerminals();
}
