import { explore } from '../dist/explore.js';
import { here, race, reportCount } from './measure.js';
import { spawnTerminal } from './ours.js';

const STEPS = 2000;

export async function exploring() {
  const start = (size) => spawnTerminal('python3', ['-B', here('../test/fixtures/explore/menu.py')], size);
  const [time] = await race(3, [() => explore(start, { keys: ['Up', 'Down', 'Tab'], quit: 'q', steps: STEPS })]);
  reportCount('`explore` of a curses menu, with its starts', Math.round((STEPS / time) * 1000), 'steps a second', 100);
}
