import { readFileSync } from 'node:fs';
import { here } from './measure.js';
import { spawnNode } from './ours.js';

const AT_ONCE = 5;
const OPTIONS = { clock: '2026-01-01T09:00:00Z', seed: 1, cols: 44, rows: 5, ready: /sync/i };
const PROGRAMS = {
  status: 'an Ink app with a clock, a duration, an id and a file read',
  clack: 'a Clack spinner',
  ora: 'ora',
};

async function goldenOf(name) {
  const term = await spawnNode(here(`../test/fixtures/node/${name}.js`), OPTIONS);
  await term.press('s');
  const screen = await term.waitFor('Synced');
  await term.close();
  return `${screen}\n`;
}

export async function clocks({ scaled, report }) {
  const runs = scaled(500);
  for (const [name, what] of Object.entries(PROGRAMS)) {
    const frozen = readFileSync(here(`../test/frozen/clock-v1-${name}.screen`), 'utf8');
    let started = 0;
    let right = 0;
    async function work() {
      while (started++ < runs) {
        if ((await goldenOf(name)) === frozen) {
          right++;
        }
      }
    }
    await Promise.all(Array.from({ length: AT_ONCE }, work));
    report(`${what} gives its golden on a virtual clock`, `${right} of ${runs}`, right === runs);
  }
}
