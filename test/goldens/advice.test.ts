// What a failed golden advises.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { assertGolden } from '../../src/assert.js';
import { renderScreen } from '../../src/index.js';
import { scratch, sh } from '../helpers/helpers.js';
import { failure } from '../helpers/matchers.js';

function goldenFile(golden: unknown) {
  const path = join(scratch(), 'stored.screen');
  writeFileSync(path, `${String(golden)}\n`);
  return path;
}

test('the clock is advised only for an "after" that went by since the last key', async () => {
  const paint = (text: string) => String.raw`printf '\033[?2026h\033[2J\033[H${text}\033[?2026l'`;
  const script = `stty -echo; ${paint('Form')}; read x; ${paint('Saving')}; ${paint('Done')}; read x`;
  const term = await sh(script, { ready: 'Form' });
  const path = goldenFile(renderScreen('Other'));
  await term.press('Enter');
  await term.waitFor('Done');
  const stale = await failure(() => assertGolden(term, path, { after: 'Form', timeout: 300 }));
  expect(stale).toContain('It was on an earlier frame.');
  expect(stale).not.toContain('option clock');
  expect(await failure(() => assertGolden(term, path, { after: 'Saving', timeout: 300 }))).toContain('option clock');
});

test('an update is not advised after a crash', async () => {
  const term = await sh('echo Oops; exit 2');
  const message = await failure(() => assertGolden(term, goldenFile(renderScreen('Hello'))));
  expect(message).toContain('which the test does not expect');
  expect(message).not.toContain('update the golden');
  await expect(term).toHaveExited({ code: 2 });
});

test('an ending that the golden has too is not called a crash', async () => {
  const term = await sh('echo Usage; exit 2');
  const message = await failure(() => assertGolden(term.transcript, goldenFile('transcript exit 2\n│ Help')));
  expect(message).not.toContain('which the test does not expect');
  expect(message).toContain('update the golden');
  await expect(term).toHaveExited({ code: 2 });
});
