// A wait that runs out of time names the real reason.
import { afterEach, describe, expect, test, vi } from 'vitest';
import { spawnTerminal, type Terminal, type WaitOptions } from '../../../src/index.js';
import { errorOf, sh } from '../../helpers/helpers.js';

afterEach(() => void vi.unstubAllEnvs());

describe.each<[string, (term: Terminal, options: WaitOptions) => unknown]>([
  ['waitForSettled', (term, options) => term.waitForSettled(options)],
  ['waitForGone', (term, options) => term.waitForGone('Error', options)],
  ['.not.toContainText', (term, options) => expect(term).not.toContainText('Error', options)],
])('%s', (_, call) => {
  test('says so when the program has painted nothing', async () => {
    const term = await sh('read x');
    const { message } = await errorOf(() => call(term, { timeout: 200 }));
    expect(message).toContain('The program has painted nothing');
    expect(message).not.toContain('never settled');
  });

  test('says so when settle is longer than the timeout', async () => {
    const term = await sh('echo ready; while sleep 1; do :; done', { ready: 'ready' });
    const { message } = await errorOf(() => call(term, { timeout: 200, settle: 30_000 }));
    expect(message).toContain('settle is 30000 ms, but the wait had only 200 ms');
    expect(message).not.toContain('never settled');
  });
});

test('a timeout names an inherited CI variable, with which Ink paints nothing', async () => {
  vi.stubEnv('CI', 'true');
  const options = { inheritEnv: true, ready: 'Pick a task', timeout: 1000 };
  await expect(spawnTerminal(process.execPath, ['examples/vitest/menu.js'], options)).rejects.toThrow(
    'It sees the variable CI, with which Ink and others paint nothing until they exit. To hide it, pass env: { CI: undefined }.',
  );
});

test('a timeout does not name a CI variable that the program cannot see', async () => {
  vi.stubEnv('CI', 'true');
  expect((await errorOf(() => sh('read x', { ready: 'never', timeout: 0 }))).message).not.toContain('CI');
});
