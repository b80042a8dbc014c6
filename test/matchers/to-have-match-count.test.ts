import { expect, test } from 'vitest';
import { sh } from '../helpers/helpers.js';
import { buttons, failure, finding } from '../helpers/matchers.js';

test('the count must be exact', async () => {
  const ok = (await buttons()).getByText('OK');
  await expect(ok).toHaveMatchCount(2);
  await expect(ok).not.toHaveMatchCount(1);
});

test('a count that a list only passes through does not hold', async () => {
  const term = await sh('echo item; sleep 0.05; echo item; read x', { settle: 1500 });
  await term.waitFor('item', { settle: 0 });
  expect(await failure(() => expect(term.getByText('item')).toHaveMatchCount(1, { timeout: 2500 }))).toContain(
    'It has 2 matches',
  );
});

test('a failure lists the matches', async () => {
  const term = await buttons();
  expect(await finding(() => expect(term.getByText('OK')).toHaveMatchCount(3))).toMatchSnapshot();
});
