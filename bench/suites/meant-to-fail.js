// The same seven tests, with a marker that comes and with one that never does.
import { describe, expect, test } from 'vitest';
import { spawnTerminal } from '../../dist/index.js';

const counter = new URL('../programs/counter.js', import.meta.url).pathname;

async function expectCount(text) {
  const term = await spawnTerminal(process.execPath, [counter], { ready: 'count 0.' });
  await term.press('a');
  await expect(term).toContainText(text);
}

for (let index = 0; index < 7; index++) {
  describe('passes', () => test(`test ${index}`, () => expectCount('count 1.')));
  describe('fails', () => test.fails(`test ${index}`, () => expectCount('count 2.')));
}
