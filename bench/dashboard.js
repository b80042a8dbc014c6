import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { get } from 'node:http';
import { setTimeout as pause } from 'node:timers/promises';
import { publish } from '../dist/dashboard.js';
import { CLI } from './cli.js';
import { COUNTER, flood, pressAndAssert, writeFlood } from './library.js';
import { median, report, timed } from './measure.js';
import { closeAllTerminals, spawnTerminal } from './ours.js';

// The server sends this to each viewer, however many terminals there are. It gets a row of its own.
const HEARTBEAT = 'event: beat\ndata:\n\n';

export async function dashboard(folder) {
  const server = spawn(process.execPath, [CLI, 'dashboard']);
  process.once('exit', () => server.kill());
  const url = String((await once(server.stdout, 'data'))[0]).trim();
  const [viewer] = await once(get(`${url}events`), 'response');
  viewer.resume().on('error', () => {});

  const step = pressAndAssert(await spawnTerminal(...COUNTER, { ready: 'count 0.' }));

  // This comes first: the panes of the publishers below are removed a minute after they stop, which is sent too.
  const idle = publish();
  await once(viewer, 'data');
  await pause(1000);
  let received = '';
  const collect = (chunk) => (received += chunk.toString('latin1'));
  viewer.on('data', collect);
  await pause(3000);
  viewer.off('data', collect);
  const forTerminal = received.replaceAll(HEARTBEAT, '').length;
  const verdict = forTerminal === 0 ? 'met' : 'MISSED';
  console.log(`| sent for an idle terminal in 3 s | ${forTerminal} bytes | | | nothing ${verdict} |`);
  console.log(`| heartbeats to a viewer in those 3 s | ${received.length - forTerminal} bytes | | | none |`);
  if (forTerminal > 0) {
    process.exitCode = 1;
  }
  idle.stop();
  await pause(200);

  const file = writeFlood(folder);
  // A step's time shifts with the core that each process is on, so the two sides need many short turns.
  const compare = async (turns, perTurn, work) => {
    const times = [[], []];
    for (let turn = 0; turn < turns * 2; turn++) {
      const publisher = turn % 2 === 0 ? publish() : undefined;
      if (publisher) {
        await once(viewer, 'data');
      }
      await pause(200);
      for (let n = 0; n < perTurn; n++) {
        times[turn % 2].push(await timed(work));
      }
      publisher?.stop();
      await pause(200);
    }
    return times.map(median);
  };
  report('press and assert, with a viewer', await compare(30, 1000, step), 'ms', 'without', { most: 1.2 });
  const floods = await compare(50, 1, () => flood(spawnTerminal, file));
  report('10 MB of output, with a viewer', floods, 'ms', 'without', { most: 1.2 });

  const publisher = publish();
  // A second viewer never reads.
  const [stalled] = await once(get(`${url}events`), 'response');
  stalled.pause().on('error', () => {});
  for (let n = 0; n < 100; n++) {
    await spawnTerminal(
      'perl',
      [
        '-e',
        '$| = 1; while (1) { print "line ", $n++, " ", "x" x ($n % 60), "\\n"; select(undef, undef, undef, 0.05) }',
      ],
      { scrollback: 100 },
    );
  }
  const memory = async () => {
    const samples = [];
    for (let n = 0; n < 20; n++) {
      samples.push(
        await pause(1000).then(() => Number(execFileSync('ps', ['-o', 'rss=', '-p', String(server.pid)])) / 1024),
      );
    }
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
