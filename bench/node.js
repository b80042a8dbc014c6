import { here, race, report, timed } from './measure.js';
import { spawnNode, spawnShell, spawnTerminal } from './ours.js';

const COUNTER = here('programs/counter.js');
const MENU = [here('../test/fixtures/components.js'), 'ink'];
const TASKS = ['> Build', '> Test', '> Deploy'];
const MINUTE_MS = 60_000;

function menuStep(term) {
  let count = 0;
  return async () => {
    await term.press('Down');
    await term.waitFor(TASKS[++count % TASKS.length]);
  };
}

function settledStep(term) {
  let count = 0;
  return async () => {
    await term.press('a');
    if (!(await term.waitForSettled()).contains(`count ${++count}.`)) {
      throw new Error('The screen is wrong');
    }
  };
}

async function skipAMinute() {
  const term = await spawnNode(here('programs/minute.js'), { clock: 0, ready: 'waiting' });
  const time = await timed(() => term.clock.advance(MINUTE_MS));
  if (!term.screen().contains('rung')) {
    throw new Error('The timer has not fired');
  }
  await term.close();
  return time;
}

const startUp = (spawn) => async () => (await spawn()).close();

export async function nodePrograms() {
  const ready = '> Build';
  const menus = [await spawnNode(MENU[0], ['ink'], { ready, clock: 0 }), await spawnNode(MENU[0], ['ink'], { ready })];
  report('a step in an Ink menu, with `clock`', await race(10, menus.map(menuStep), 10), 'ms', 'real time', {
    faster: 1.5,
  });
  await Promise.all(menus.map((term) => term.close()));
  report('skipping a 60-second timer', [await skipAMinute(), MINUTE_MS], 'ms', 'waiting', { faster: 50 });

  for (const [name, args, marker, rounds] of [
    ['a small program', [COUNTER], 'count 0.', 200],
    ['an Ink menu', MENU, ready, 15],
  ]) {
    const ours = startUp(() => spawnNode(args[0], args.slice(1), { ready: marker }));
    const plain = startUp(() => spawnTerminal(process.execPath, args, { ready: marker }));
    report(`\`spawnNode\` starts ${name}`, await race(rounds, [ours, plain]), 'ms', '`spawnTerminal`', { most: 1.2 });
  }

  const shell = await spawnShell('sh', { commands: { git: () => 'main\n' } });
  const calls = await race(30, [() => shell.run('git branch'), () => shell.run(`'${process.execPath}' -e ''`)]);
  report('a call of a stubbed command', calls, 'ms', '`node -e ""`', { most: 1.5 });
  await shell.close();

  process.env.TTYSNAP_PORTABLE = '1';
  const options = { ready: 'count 0.' };
  const counters = [await spawnNode(COUNTER, options), await spawnTerminal(process.execPath, [COUNTER], options)];
  const times = await race(5, counters.map(settledStep), 5);
  report('a settled step of `spawnNode`, without /proc', times, 'ms', '`spawnTerminal`', { faster: 10 });
  await Promise.all(counters.map((term) => term.close()));
  delete process.env.TTYSNAP_PORTABLE;
}
