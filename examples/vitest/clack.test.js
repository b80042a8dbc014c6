import { isCancel, select } from '@clack/prompts';
import { mountTerminal } from 'ttysnap';
import { expect, test } from 'vitest';

const options = [{ value: 'build' }, { value: 'test' }];
const ask = (io) => select({ message: 'Pick a task', options, ...io });

test('Down and Enter pick the second task', async () => {
  const term = await mountTerminal(ask, { cols: 40, rows: 9 });
  await term.press('Down');
  await expect(term).toMatchScreenSnapshot();
  await term.press('Enter');
  expect(await term.result).toBe('test');
});

test('Ctrl+C cancels', async () => {
  const term = await mountTerminal(ask);
  await term.press('Ctrl+C');
  expect(isCancel(await term.result)).toBe(true);
});
