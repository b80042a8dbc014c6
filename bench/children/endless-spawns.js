// Starts and closes terminals until it is killed. Each program leaves a daemon that sleeps for the given seconds.
import { spawnTerminal } from '../../dist/index.js';

const script = '(env -i setsid sh -c \'trap "" HUP; sleep "$0"\' "$0" &); echo up; cat';
const variants = [{}, { files: { 'a.txt': 'a' } }, { stdin: 'in', stderr: 'pipe' }, { commands: { git: () => '' } }];

async function goOn(options) {
  for (;;) {
    const term = await spawnTerminal('sh', ['-c', script, process.argv[2]], { ...options, timeout: 120_000 });
    await term.waitFor('up');
    await term.kill();
    await term.close();
  }
}

console.log('started');
await Promise.all(variants.map(goOn));
