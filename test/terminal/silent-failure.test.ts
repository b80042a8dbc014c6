// A program that failed and showed nothing proves no absence.
import { describe, expect, test } from 'vitest';
import type { Terminal } from '../../src/index.js';
import { errorOf, sh } from '../support/helpers.js';

describe.each<[string, (term: Terminal) => unknown]>([
  ['waitForGone', (term) => term.waitForGone('Error')],
  ['.not.toContainText', (term) => expect(term).not.toContainText('Error')],
  ['.not.toContainOnRow', (term) => expect(term).not.toContainOnRow(0, 'Error')],
  ['.not.toBeOnScreen', (term) => expect(term.getByText('Error')).not.toBeOnScreen()],
  ['toHaveMatchCount(0)', (term) => expect(term.getByText('Error')).toHaveMatchCount(0)],
  ['toMatchScreen', (term) => expect(term).toMatchScreen([])],
  ['a check of its screen', async (term) => expect(await term.waitForSettled()).not.toContainText('Error')],
])('%s', (_, check) => {
  test('fails on a program that failed in silence', async () => {
    const term = await sh('exit 3');
    expect((await errorOf(() => check(term))).message).toContain('exited with code 3 and showed nothing');
  });

  test('holds once the test has looked at the exit', async () => {
    const term = await sh('exit 1');
    await expect(term).toHaveExited({ code: 1 });
    await check(term);
  });

  test('holds on a program that succeeded in silence', async () => {
    await check(await sh('true'));
  });

  test('holds on a picker that cleared its screen when it was cancelled', async () => {
    const term = await sh(String.raw`printf '\033[?1049hError list'; read x; printf '\033[?1049l'; exit 130`, {
      ready: 'list',
    });
    await term.press('Enter');
    await term.waitFor(() => !term.isAlive);
    await check(term);
  });
});
