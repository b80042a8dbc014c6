import '../../dist/mount.js';
import { createElement } from 'react';
import { mountTerminal } from '../../dist/index.js';
import { render } from '../../dist/ink.js';
import { Menu, prompts } from '../../test/fixtures/components.js';

const [presses, mounts] = process.argv.slice(2).map(Number);

async function isPickRight() {
  const picks = [];
  const term = await render(createElement(Menu, { onPick: (task) => picks.push(task) }), { cols: 20 });
  await term.press('Down');
  await term.press('Enter');
  const isRight = String(picks) === 'Test';
  await term.close();
  return isRight;
}

async function countRight(atOnce) {
  let started = 0;
  let right = 0;
  async function work() {
    while (started++ < presses) {
      if (await isPickRight()) {
        right++;
      }
    }
  }
  await Promise.all(Array.from({ length: atOnce }, work));
  return right;
}

async function mountInARow(count) {
  const kinds = [
    () => render(createElement(Menu)),
    () => mountTerminal(prompts.inquirer),
    () => mountTerminal(prompts.clack),
  ];
  for (let index = 0; index < count; index++) {
    await (await kinds[index % kinds.length]()).close();
  }
}

function measure() {
  globalThis.gc();
  return {
    listeners: process.eventNames().reduce((sum, name) => sum + process.listenerCount(name), 0),
    timers: process.getActiveResourcesInfo().filter((name) => name === 'Timeout').length,
    heap: process.memoryUsage().heapUsed / 1e6,
  };
}

const first = measure();
const alone = await countRight(1);
const together = await countRight(20);
await mountInARow(60);
const warm = measure();
await mountInARow(mounts);
const last = measure();
const left = { listeners: last.listeners - first.listeners, timers: last.timers - first.timers };
console.log(JSON.stringify({ alone, together, ...left, growth: last.heap - warm.heap }));
