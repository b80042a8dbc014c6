import { expect, test } from 'vitest';
import { sh } from '../helpers/helpers.js';
import { failure, screen } from '../helpers/matchers.js';

test('a running program has not exited, and proves nothing about its code', async () => {
  const term = await sh('read x; exit 2');
  await expect(term).not.toHaveExited();
  expect(await failure(() => expect(term).not.toHaveExited({ code: 2 }, { timeout: 400 }))).toContain('still running');
});

test('each given part of the status must hold', async () => {
  const term = await sh('exit 2');
  await expect(term).toHaveExited();
  await expect(term).toHaveExited({ code: 2, signal: null });
  await expect(term).not.toHaveExited({ code: 0, signal: null });
});

test('a failure gives both statuses', async () => {
  const term = await sh('read x; exit 2');
  await term.press('Enter');
  expect(await failure(() => expect(term).toHaveExited({ code: 0 }))).toMatchSnapshot();
  await expect(term).toHaveExited({ code: 2 });
});

test('a timeout may stand in the first argument', async () => {
  const term = await sh('read x; exit 2');
  expect(await failure(() => expect(term).toHaveExited({ timeout: 7 }))).toContain('Timed out after 7 ms');
  await term.press('Enter');
  await expect(term).toHaveExited({ code: 2, timeout: 60_000 });
  expect(await failure(() => expect(term).toHaveExited({ code: 0, timeout: 60_000 }))).toContain(
    'Expected: { code: 0 }',
  );
});

test('a screen is refused', async () => {
  expect(await failure(() => expect(screen).toHaveExited())).toContain(
    'needs a Terminal, but expect() was given a Screen',
  );
});
