// Reads a file argv[3] times through a terminal, and prints the time and this process's peak memory.
import { timed } from '../measure.js';
import { spawnTerminal } from '../ours.js';

const [file, times] = process.argv.slice(2);
const term = await spawnTerminal('sh', [
  '-c',
  'read x; cat "$@"; echo FINISHED; read x',
  'sh',
  ...Array(Number(times)).fill(file),
]);
const time = await timed(() => term.submit().then(() => term.waitFor('FINISHED', { timeout: 600_000 })));
console.log(JSON.stringify([time, process.resourceUsage().maxRSS / 1024]));
await term.close();
