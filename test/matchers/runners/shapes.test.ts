import { expect, test, vi } from 'vitest';
import { snapshotStateOf } from '../../../matchers/runners/jest/internals.js';
import { mountTerminal } from '../../../src/index.js';
import { errorOf } from '../../helpers/helpers.js';

test('a snapshot state of another shape is refused by name', async () => {
  const { code, message } = await errorOf(() => snapshotStateOf({ _updateSnapshot: 'new' }));
  expect(code).toBe('UNSUPPORTED');
  expect(message).toContain('This version of Jest has changed its _snapshotData');
});

test('fake timers of another shape are refused by name', async ({ onTestFinished }) => {
  onTestFinished(() => void vi.unstubAllGlobals());
  const term = await mountTerminal(() => {});
  vi.stubGlobal(
    'setTimeout',
    Object.assign(() => {}, { clock: {} }),
  );
  const { message } = await errorOf(() => term.press('a'));
  vi.unstubAllGlobals();
  expect(message).toContain('@sinonjs/fake-timers has changed its countTimers');
});
