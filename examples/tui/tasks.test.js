import { resolve } from 'node:path';
import { spawnTerminal } from 'ttysnap';
import { expect, test } from 'vitest';

const start = () => spawnTerminal(resolve('bin/tasks'), { fastForward: true, cols: 20, rows: 5, ready: 'Width: 20' });

test('keys move the selection and edit the note', async () => {
  const term = await start();
  await term.press('Down');
  await term.type('soon');
  await expect(term).toMatchScreenSnapshot({ after: 'Note: soon' });
});

test('a click selects, and a resize is noticed', async () => {
  const term = await start();
  await term.getByText('Deploy').click();
  await expect(term.getByText('> Deploy')).toHaveCellStyle({ fg: 'green' });
  await term.resize(30, 6);
  await expect(term).toContainText('Width: 30');
});

test('Ctrl+C quits, and leaves the terminal as it was', async () => {
  const term = await start();
  await term.press('Ctrl+C');
  await expect(term).toHaveExited({ code: 0 });
  await expect(term).toHaveRestoredTerminal();
});
