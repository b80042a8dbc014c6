import { spawnTerminal } from 'ttysnap';
import { expect, test } from 'vitest';

const start = () =>
  spawnTerminal('fzf', ['--multi', '--reverse'], {
    cols: 24,
    rows: 7,
    env: { FZF_DEFAULT_COMMAND: "printf '%s\\n' apple apricot banana cherry" },
    ready: '4/4',
  });

test('typing filters the list', async () => {
  const term = await start();
  await term.type('ap');
  await expect(term).toContainText('2/4');
  await expect(term).not.toContainText('banana');
});

test('Tab marks lines, and Enter prints them', async () => {
  const term = await start();
  await term.press('Tab', 'Down', 'Tab', 'Enter');
  await expect(term).toHaveExited({ code: 0 });
  await expect(term).toMatchScreen(['apple', 'banana']);
  await expect(term).toHaveRestoredTerminal();
});

test('a double click picks a line', async () => {
  const term = await start();
  await term.getByText('cherry').dblclick();
  await expect(term).toHaveExited({ code: 0 });
  await expect(term).toMatchScreen('cherry');
});
