// The preload must not take a program for idle that it cannot see through.
import { expect, test } from 'vitest';
import { hasProbe, nodeFile } from '../../helpers/helpers.js';
import { failure } from '../../helpers/matchers.js';

const onKey = (work: string) => `import { Worker } from 'node:worker_threads';
  const fail = () => console.log('Error');
  const key = await crypto.subtle.importKey('raw', Buffer.from('a'), 'PBKDF2', false, ['deriveBits']);
  process.stdin.setRawMode(true).on('data', () => { ${work} });
  console.log('up');`;

const WEB_CRYPTO = `crypto.subtle.deriveBits({ name: 'PBKDF2', hash: 'SHA-512', salt: Buffer.from('b'), iterations: 300000 }, key, 256).then(fail)`;
const UNSEEN_THREAD = `new Worker('for (let n = 0; n < 2e8; n++);', { eval: true }).on('exit', fail).unref()`;

async function expectToSeeError(script: string, settle: number) {
  const term = await nodeFile(script, { ready: 'up' });
  await term.press('a');
  const absence = expect(term).not.toContainText('Error', { settle, timeout: 20_000 });
  const closing = term.waitFor('Error', { settle: 0 }).then(() => term.close());
  expect(await failure(() => absence)).toContain('"Error" is on the screen');
  await closing;
}

test('WebCrypto at work is seen', () => expectToSeeError(onKey(WEB_CRYPTO), 20));

test.runIf(hasProbe)('work that the preload does not know is seen by the system', () =>
  expectToSeeError(onKey(UNSEEN_THREAD), 20),
);

test('on a Node whose private fields have changed, the quiet window decides', async () => {
  const term = await nodeFile(`delete process._getActiveHandles; ${onKey('')}`, { ready: 'up' });
  expect(await term.whyNotIdle()).toContain('a version of Node whose timers and handles ttysnap cannot read');
});
