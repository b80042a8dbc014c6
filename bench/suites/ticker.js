// fzf wakes on a timer, so each settled step takes a whole quiet window.
import { describe, test } from 'vitest';
import { spawnTerminal } from '../../dist/index.js';

async function stepThroughList({ expect }) {
  const term = await spawnTerminal('sh', ['-c', 'seq 9 | fzf'], { ready: '9/9' });
  for (let item = 2; item <= 6; item++) {
    await term.press('Up');
    expect(await term.waitForSettled()).toContainText(`> ${item}`);
  }
}

function twentyTests() {
  for (let index = 0; index < 20; index++) {
    test(`test ${index}`, stepThroughList);
  }
}

describe('serial', twentyTests);
describe.concurrent('concurrent', twentyTests);
