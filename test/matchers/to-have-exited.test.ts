import { expect, test } from 'vitest';
import { assertGoodEnding } from '../../src/session/verdict/verdict.js';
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

const leavesScreenWith = (words) => `printf '\\033[?1049hApp'; read x; printf '\\033[?1049l'; echo '${words}'`;

test.for(['Traceback (most recent call last):', 'Caught panic:'])(
  'a full-screen program that ends with "%s" has crashed, though its code is 0',
  async (report) => {
    const term = await sh(leavesScreenWith(report), { ready: 'App' });
    await term.press('Enter');
    expect(await failure(() => expect(term).toHaveExited({ code: 0 }))).toContain('to report a crash');
    expect(() => assertGoodEnding(term.session)).toThrow('to report a crash');
    const expected = await sh(leavesScreenWith(report), { ready: 'App', expectExit: 'any' });
    await expected.press('Enter');
    await expect(expected).toHaveExited({ code: 0 });
  },
);

test('a traceback that a program survives is no crash', async () => {
  const term = await sh(`${leavesScreenWith('Traceback (most recent call last):')}; read y`, { ready: 'App' });
  await term.press('Enter');
  await term.waitFor('Traceback');
  await term.press('Enter');
  await expect(term).toHaveExited({ code: 0 });
});

test.for([
  ['Traceback (most recent call last):\nKeyError: 1\nDuring handling:\nValueError: no row', 'ValueError: no row'],
  ['panic: index out of range\n\ngoroutine 1 [running]:', 'panic: index out of range'],
])('the error of a crash comes before the rest of a failure: %#', async ([report, error]) => {
  const term = await sh(`${leavesScreenWith(report)}; exit 2`, { ready: 'App' });
  await term.press('Enter');
  const message = await failure(() => expect(term).toContainText('Saved'));
  expect(message.split('\n')[3]).toBe(`The last error that it printed: "${error}"`);
  await expect(term).toHaveExited({ code: 2 });
});

test('a crash is the first thing that another failure tells', async () => {
  const term = await sh('echo Hello; exit 2');
  const message = await failure(() => expect(term).toContainText('Saved'));
  expect(message.split('\n')[2]).toBe('The program exited with code 2, which the test does not expect.');
  await expect(term).toHaveExited({ code: 2 });
});
