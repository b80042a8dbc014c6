import { once } from 'node:events';
import { chmodSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { request } from 'node:http';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { Writable } from 'node:stream';
import { expect, onTestFinished, test, vi } from 'vitest';
import { serve } from '../../../src/dashboard.js';
import { mountTerminal } from '../../../src/index.js';
import { Board } from '../../../src/tools/dashboard/live/board.js';
import { showLocalTerminals } from '../../../src/tools/dashboard/live/local.js';
import { openPage, rowsOf } from '../../helpers/browser.js';
import { start, startDashboard } from '../../helpers/dashboard.js';
import { sh, until } from '../../helpers/helpers.js';
import { Project, RunnerProject, RUNNERS } from '../../helpers/project.js';

const SCRIPT = `import { spawnTerminal } from 'ttysnap';
  const term = await spawnTerminal('sh', ['-c', 'seq 30; echo ' + process.argv[2] + '; cat'], { rows: 6 });
  console.log('up');
  process.stdin.on('data', (text) => term.type(String(text)));`;

test('terminals of three processes, a test run and a tab appear once each and update; a killed one is marked', async (context) => {
  const project = new RunnerProject(RUNNERS[0], {
    'script.mjs': SCRIPT,
    'a.test.js': `test('watched test', async () => { await expect(await sh('echo from-test; until [ -e seen ]; do sleep 0.05; done')).toHaveExited({}, { timeout: 90000 }); });`,
  });
  const early = start(project, ['script.mjs', 'alpha']);
  await once(early.stdout, 'data');
  const page = await openPage(context, (await startDashboard(project)).url);
  const pane = (text: string) => page.locator('.pane', { hasText: text });
  const [beta] = ['beta', 'gamma'].map((name) => start(project, ['script.mjs', name]));
  await once(start(project, ['script.mjs', 'private'], { TTYSNAP_PUBLISH: '0' }).stdout, 'data');
  await project.cli('open', 'work');
  onTestFinished(async () => void (await project.cli('close', '--all')));
  const run = project.test();
  for (const text of ['alpha', 'beta', 'gamma', 'tab work', 'watched test']) {
    await pane(text).waitFor();
  }
  project.write({ seen: '' });
  expect((await run).code).toBe(0);
  await pane('watched test').getByText('test passed · exited with code 0').waitFor();

  early.stdin.write('<img src=x>');
  await pane('alpha').locator('.row', { hasText: '<img src=x>' }).waitFor();
  beta.kill('SIGKILL');
  await pane('beta').getByText('its process is gone').waitFor();
  expect([
    await page.locator('.pane').count(),
    await page.locator('[data-state=running]').count(),
    await page.locator('img').count(),
  ]).toEqual([5, 3, 0]);

  await page.keyboard.type('/gamma\n');
  await pane('alpha').waitFor({ state: 'hidden' });
  await page.keyboard.press('ArrowRight');
  await page.keyboard.press('Enter');
  await page.locator('#zoom-scrollback .row', { hasText: /^1$/ }).waitFor();
  expect(await rowsOf(page.locator('#zoom-screen'))).toEqual(['27', '28', '29', '30', 'gamma']);
});

test('the page recovers from a dropped connection', async (context) => {
  const dashboard = await serve();
  const sockets: Socket[] = [];
  const target = new URL(dashboard.url);
  const relay = createServer((socket) => {
    sockets.push(socket.on('error', () => {}));
    socket.pipe(connect(Number(target.port), '127.0.0.1').on('error', () => {})).pipe(socket);
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  const term = await sh('echo before; cat');
  const page = await openPage(
    context,
    dashboard.url.replace(`:${target.port}`, `:${(relay.address() as AddressInfo).port}`),
    /ERR_|was interrupted|establish a connection/,
  );
  await page.locator('.row', { hasText: 'before' }).waitFor();
  for (const socket of sockets) {
    socket.destroy();
  }
  await term.type('after');
  await page.locator('.row', { hasText: 'after' }).waitFor();
  expect(await page.locator('.pane').count()).toBe(1);
  relay.close();
  await dashboard.stop();
});

test('the server wants its token, its host and its origin, and takes only GET', async () => {
  const { url, stop } = await serve();
  const status = async (to: string, options = {}) =>
    (await once(request(to, options).end(), 'response'))[0].resume().statusCode;
  const { origin, port } = new URL(url);
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/[\w-]{32}\/$/);
  expect([
    await status(url),
    await status(url, { headers: { origin } }),
    await status(url, { headers: { host: `localhost:${port}` } }),
  ]).toEqual([200, 200, 200]);
  expect([
    await status(`${origin}/`),
    await status(`${origin}/${'a'.repeat(32)}/events`),
    await status(url, { method: 'POST' }),
  ]).toEqual([403, 403, 405]);
  expect([
    await status(url, { headers: { host: 'example.com' } }),
    await status(url, { headers: { origin: 'http://example.com' } }),
  ]).toEqual([403, 403]);
  await expect(serve({ port: Number(port) })).rejects.toThrow('the port is in use');
  await stop();
});

test('a host that is not loopback gets a warning', async () => {
  const warn = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
  await (await serve()).stop();
  expect(warn).not.toHaveBeenCalled();
  await (await serve({ host: '0.0.0.0' })).stop();
  expect(warn).toHaveBeenCalledWith(expect.stringContaining('other machines can reach it'));
  warn.mockRestore();
});

test('only changed rows are sent, an idle terminal sends nothing, and a stalled viewer skips frames', async () => {
  const board = new Board();
  onTestFinished(showLocalTerminals(board));
  const term = await sh('echo top; cat', { ready: 'top' });
  const sent: any[] = [];
  const stalled = new Writable({ highWaterMark: 1, write() {} });
  board.stream(new Writable({ write: (line, _, done) => (sent.push(JSON.parse(line)), done()) }), JSON.stringify);
  board.stream(stalled, JSON.stringify);
  const held = stalled.writableLength;
  await term.write('ab');
  await term.waitFor('ab');
  for (let flushes = 0; flushes < 3; flushes++) {
    board.touch(term.id);
    board.flush();
  }
  expect(sent.slice(1).map(({ lines, info }) => [lines, info])).toEqual([[{ 1: 'ab' }, undefined]]);
  expect(stalled.writableLength).toBe(held);
});

test('a malformed publisher and a stale socket are dropped, and the rest go on', async () => {
  const project = new Project({ 'script.mjs': SCRIPT });
  const { child, url } = await startDashboard(project, '--demo');
  const bad = createServer((socket) => socket.on('error', () => {}).write('{"id":"x","info":{"cols":1e9}}\n'));
  // Between bind and listen, a socket under its final name would be taken for a stale one.
  await once(bad.listen(project.path('bad.sock')), 'listening');
  renameSync(project.path('bad.sock'), project.path('.dash/p-000000000000.sock'));
  expect(String((await once(child.stderr, 'data'))[0])).toContain('malformed');
  bad.close();
  rmSync(project.path('.dash/p-000000000000.sock'), { force: true });
  const doomed = start(project, ['script.mjs', 'doomed']);
  await once(doomed.stdout, 'data');
  doomed.kill('SIGKILL');
  await until(() => readdirSync(project.path('.dash')).length === 1);
  let events = '';
  const [response] = await once(request(`${url}events`).end(), 'response');
  response.on('data', (text: Buffer) => (events += String(text))).on('error', () => {});
  await until(() => /request \d+ served/.test(events));
  expect(events).not.toContain('000000000000');
});

test('a publisher that is held up between bind and listen is not taken for a stale one', async () => {
  // It is held until the dashboard has cleared away three dead sockets, one after the other.
  const project = new Project({
    'slow.cjs': `const fs = require('fs');
      const { prototype } = process.binding('pipe_wrap').Pipe;
      const { listen } = prototype;
      prototype.listen = function (backlog) {
        for (const dead of ['.dash/p-1.sock', '.dash/p-2.sock', '.dash/p-3.sock']) {
          for (fs.writeFileSync(dead, ''); fs.existsSync(dead); );
        }
        return listen.call(this, backlog);
      };
      require('ttysnap/dashboard').publish();
      console.log(fs.readdirSync('.dash').sort().join());`,
  });
  await startDashboard(project);
  expect((await project.node('slow.cjs')).stdout).toMatch(/^dashboard\.alive,p-\w+\.sock\n$/);
});

test('publishing keeps no process alive, and without a dashboard a spawn makes no socket', async () => {
  const project = new Project({
    'quiet.mjs': "import { spawnTerminal } from 'ttysnap'; await spawnTerminal('true');",
    'loud.cjs':
      "const { publish } = require('ttysnap/dashboard'); publish(); publish(); console.log(require('fs').readdirSync('.dash').length);",
  });
  expect([(await project.node('quiet.mjs')).code, project.has('.dash')]).toEqual([0, false]);
  expect([(await project.node('loud.cjs')).stdout, readdirSync(project.path('.dash'))]).toEqual(['1\n', []]);
});

test('an enlarged pane keeps its scrollback up to date', async (context) => {
  const { url, stop } = await serve();
  onTestFinished(stop);
  const term = await sh('seq 20; read x; seq 101 120; read x', { ready: '20' });
  const page = await openPage(context, url);
  await page.locator('.pane').click();
  await page.locator('#zoom-scrollback').getByText('15', { exact: true }).waitFor();
  await term.submit();
  await page.locator('#zoom-scrollback').getByText('115', { exact: true }).waitFor();
  expect(await rowsOf(page.locator('#zoom'))).toContain('116');
});

test('a mounted component has a pane like any other terminal', async () => {
  const board = new Board();
  onTestFinished(showLocalTerminals(board));
  await mountTerminal(({ stdout }) => void stdout.write('no process'));
  let sent = '';
  board.stream(new Writable({ write: (line, _, done) => ((sent += line), done()) }), JSON.stringify);
  board.flush();
  expect(sent).toContain('no process');
});

test('an exit is sent at once, since the process may end before the next update', async () => {
  const board = new Board();
  onTestFinished(showLocalTerminals(board));
  const flush = vi.spyOn(board, 'flush');
  const term = await sh('read x');
  let flushesAtExit = 0;
  term.session.subscribe(({ type }) =>
    type === 'exit' ? (flushesAtExit = flush.mock.calls.length) : flush.mockClear(),
  );
  await term.submit();
  await term.waitForExit();
  expect(flushesAtExit).toBeGreaterThan(0);
});

test('a dashboard outlives another that stops, and a folder that stops being private', async () => {
  const project = new Project();
  const [kept, other] = [await startDashboard(project), await startDashboard(project)];
  other.child.kill();
  await once(other.child, 'exit');
  await until(() => project.has('.dash/dashboard.alive'));
  chmodSync(project.path('.dash'), 0o755);
  expect(String((await once(kept.child.stderr, 'data'))[0])).toMatch(/^ttysnap: .*\.dash/);
  expect((await fetch(kept.url)).status).toBe(200);
});
