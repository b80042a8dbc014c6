import { spawnTerminal } from 'ttysnap';
import { expect, test } from 'vitest';

// Loading Ink can take seconds under Yarn Plug'n'Play.
const start = () => spawnTerminal('node', ['menu.js'], { timeout: 20_000, cols: 30, rows: 7, ready: 'Pick a task' });

test('the arrow key moves the selection', async () => {
  const term = await start();
  await term.press('Down');
  const screen = await term.waitFor('> Test');
  expect(screen).toMatchScreenSnapshot();
});

test('q quits and leaves the terminal as it was', async () => {
  const term = await start();
  await term.press('q');
  await expect(term).toHaveExited({ code: 0 });
  await expect(term).toHaveRestoredTerminal();
});
