import { existsSync, statSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { FENCE } from '../../../src/addons/node/messages.js';
import { OutputFence } from '../../../src/addons/node/output-fence.js';
import { spawnNode } from '../../../src/index.js';
import { errorOf, fixture, nodeFile } from '../../helpers/helpers.js';
import { Project } from '../../helpers/project.js';

const onKey = (body: string) =>
  `process.stdin.setRawMode(true).on('data', async (key) => { ${body} }); console.log('up');`;

describe.each(['0', '1'])('with TTYSNAP_PORTABLE=%s', (portable) => {
  beforeEach(() => void vi.stubEnv('TTYSNAP_PORTABLE', portable).stubEnv('TTYSNAP_IDLE_PROBE', '1'));
  afterEach(() => void vi.unstubAllEnvs());

  test('a program that waits for a key is proven idle, so that no window has to pass', async () => {
    const term = await nodeFile(onKey('process.stdout.write(key);'), { ready: 'up', settle: 3_600_000 });
    for (let count = 1; count <= 50; count++) {
      await term.press('a');
      expect((await term.waitForSettled()).row(1)).toBe('a'.repeat(count));
    }
    expect(term.output()).toBe(`up\r\n${'a'.repeat(50)}`);
  });

  test.each([
    ['a timer', 'await new Promise((resolve) => setTimeout(resolve, 200))'],
    ['a promised timer', `await (await import('node:timers/promises')).setTimeout(200, 0, { ref: false })`],
    [
      'a child',
      `await new Promise((resolve) => import('node:child_process').then((cp) => cp.exec('sleep 0.2', resolve)))`,
    ],
    [
      'the thread pool',
      `await new Promise((resolve) => import('node:crypto').then((c) => c.pbkdf2('a', 'b', 2e5, 64, 'sha512', resolve)))`,
    ],
    ['its own work', 'for (const end = Date.now() + 300; Date.now() < end; );'],
  ])('a wait does not end while the program waits on %s', async (_, work) => {
    const term = await nodeFile(onKey(`${work}; console.log('done');`), { ready: 'up', settle: 20_000 });
    await term.press('a');
    expect((await term.waitForSettled()).text()).toBe('up\ndone');
  });

  test('whyNotIdle names a timer', async () => {
    const term = await nodeFile(`${onKey('')} setInterval(() => {}, 100);`, { ready: 'up' });
    expect(await term.whyNotIdle()).toMatch(/^The program has a timer that is due in \d+ ms\.$/);
  });

  test('a program that reads lines, or reads synchronously, still settles', async () => {
    const script = `const fs = require('fs'); console.log('up'); console.log('got', fs.readSync(0, Buffer.alloc(99)));
      process.stdin.on('data', (line) => console.log('then', line.length));`;
    const term = await nodeFile(script, { ready: 'up' }, 'main.cjs');
    await term.submit('abc');
    await term.waitFor('got 4');
    await term.submit('de');
    await expect(term).toMatchScreen(['up', 'abc', 'got 4', 'de', 'then 3']);
  });
});

test('piped streams work, and are no obstacle to a proof', async () => {
  vi.stubEnv('TTYSNAP_IDLE_PROBE', '1');
  const term = await nodeFile(`${onKey('')} console.error('oops');`, { stderr: 'pipe', ready: 'up' });
  expect(await term.whyNotIdle()).toBeUndefined();
  expect(term.stderr.raw()).toBe('oops\n');
  vi.unstubAllEnvs();
});

test('the preload shows nothing of itself, and does not reach a child or a worker', async () => {
  const script = `import { fork } from 'node:child_process'; import { once } from 'node:events'; import { Worker, isMainThread } from 'node:worker_threads';
    const role = isMainThread ? process.argv[2] ?? 'main' : 'worker';
    (await import('node:fs')).writeSync(1, [role, Date.now() < 1e6, process.execArgv, Object.keys(process.env).filter((name) => /PRELOAD/.test(name))].join(' ') + '\\n');
    if (role === 'main') { await once(fork(process.argv[1], ['child']), 'exit'); new Worker(process.argv[1]); }`;
  const term = await nodeFile(script, { clock: 0, nodeArgs: ['--no-warnings'] });
  await expect(term).toHaveExited({ code: 0 });
  expect(term.screen().text()).toMatch(/^main true --no-warnings\nchild false --no-warnings\nworker false/);
});

test('the control channel is in a private folder, which goes on close', async () => {
  const term = await nodeFile(onKey(''), { ready: 'up' });
  const folder = (term.session.process!.folders as any).temp;
  expect(statSync(folder).mode & 0o777).toBe(0o700);
  await term.close();
  expect(existsSync(folder)).toBe(false);
});

test("an entry is a URL, or a path from the test's folder even with files", async () => {
  await expect(await spawnNode(pathToFileURL(fixture('reads.js')), [''])).toContainText('listening');
  await expect(await spawnNode('test/fixtures/reads.js', [''], { files: {} })).toContainText('listening');
});

test.each(['missing.js', 'test'])('the entry %s is SPAWN_FAILED', async (entry) => {
  expect(await errorOf(() => spawnNode(entry))).toMatchObject({ code: 'SPAWN_FAILED' });
});

test('a crash in the first line fails ready at once, with the error', async () => {
  const error = await errorOf(() => nodeFile('throw new Error("first")', { clock: 0, ready: 'up and running' }));
  expect(error.code).toBe('PROCESS_EXITED');
  expect(error.message).toContain('Error: first');
});

describe('TypeScript', () => {
  test.each([
    ['main.ts', 'const word: string = "typed"; console.log(word);'],
    ['main.mts', 'enum Word { typed } console.log(Word[0]);'],
  ])('%s runs, also on a virtual clock', async (name, script) => {
    const term = await nodeFile(`setTimeout(() => { ${script} }, 1000);`, { clock: 0 }, name);
    await expect(term).toHaveExited({ code: 0 });
    expect(term.screen().text()).toBe('typed');
  });

  test('without tsx, the error says what to install', async () => {
    const project = new Project();
    const script = `import { spawnNode } from 'ttysnap'; import fs from 'node:fs'; import os from 'node:os';
      const folder = fs.mkdtempSync(os.tmpdir() + '/ttysnap-bare-'); process.chdir(folder); fs.writeFileSync('a.tsx', '');
      await spawnNode('a.tsx').catch((error) => console.log(error.code, error.message)); fs.rmSync(folder, { recursive: true });`;
    project.write({ 'run.mjs': script });
    expect((await project.node('run.mjs')).out).toMatch(/^SPAWN_FAILED .*npm install --save-dev tsx/);
  });

  test.each<[string, Record<string, string>]>([
    ['import in a CommonJS package', { 'package.json': '{ "type": "commonjs" }', 'a.ts': 'import "node:fs";' }],
    ['an interface imported as a value', { 'a.ts': 'import { B } from "./b.ts"; let b: B;' }],
    ['an import with no ending', { 'a.ts': 'import "./b";' }],
  ])('with tsx, %s runs on any Node', async (_, files) => {
    const project = new Project({ 'b.ts': 'export interface B {}', ...files });
    await expect(await spawnNode(project.path('a.ts'))).toHaveExited({ code: 0 });
  });
});

test('a fence is taken out of the output, however that is cut', () => {
  const text = fc.string({ unit: fc.constantFrom('\x1b', ']', '7', 'a') });
  fc.assert(
    fc.property(text, text, fc.integer({ min: 1, max: 30 }), (before, after, size) => {
      let output = '';
      const fence = new OutputFence((bytes) => (output += bytes));
      void fence.expect();
      const bytes = Buffer.from(before + FENCE + after);
      for (let at = 0; at < bytes.length; at += size) {
        fence.push(bytes.subarray(at, at + size));
      }
      expect(output).toBe(before + after);
    }),
  );
});
