import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { mountTerminal, renderScreen, type Terminal, type TerminalOptions } from '../../../src/index.js';
import { finishLastInput } from '../../../src/session/verdict/last-input.js';
import { errorOf, hasTracer, node, nodeFile, scratch, sh } from '../../helpers/helpers.js';

const fast = (script: string, options?: TerminalOptions) => sh(script, { fastForward: true, ...options });
const skippedMs = (term: Terminal) => term.session.clock.leadMs;
/** Shows a file once it exists. */
const POLLING = 'echo up; until cat news 2>/dev/null; do sleep 0.25; done; cat';

async function realMsOf(work: () => Promise<unknown>) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

describe.runIf(hasTracer)('fastForward', () => {
  test('a wait skips to what it waits for, and time is real between waits', async () => {
    const term = await fast('sleep 30; echo first; sleep 30; echo second; cat');
    await term.waitFor('first');
    const skipped = skippedMs(term);
    expect(skipped).toBeGreaterThan(15_000);
    await pause(100);
    expect([skippedMs(term), term.screen().text()]).toEqual([expect.closeTo(skipped, -1), 'first']);
    expect(await term.whyNotIdle()).toBeUndefined();
  });

  test('what comes after the timeout in real time comes too late here too', async () => {
    const term = await fast('echo up; for n in 1 2 3 4 5 6; do sleep 0.25; done; echo late; cat', { ready: 'up' });
    expect((await errorOf(() => term.waitFor('late', { timeout: 1000 }))).code).toBe('WAIT_TIMEOUT');
  });

  test.for([
    ["longer than the test's own timeout", 600, 700_000],
    ['nearly as long as the timeout', 19, 20_000],
    ['with no timeout', 60, Infinity],
  ] as const)('a sleep is skipped that is %s', async ([, seconds, timeout]) => {
    const term = await fast(`sleep ${seconds}; echo done; cat`);
    await term.waitFor('done', { timeout });
    expect(skippedMs(term)).toBeGreaterThan(seconds * 500);
  });

  test('a failure says how much was skipped', async () => {
    const term = await fast('sleep 20');
    expect((await errorOf(() => term.waitFor('done'))).message).toMatch(/time is \d+ ms ahead of the test's/);
  });

  test.for([{}, { fastForward: true }])(
    'a crash is seen that computes for long before it ends, with %j',
    async (time) => {
      const script = `process.stdin.setRawMode(true).on('data', () => setTimeout(crash, 200)); console.log('up');
      function crash() { for (const end = Date.now() + 600; Date.now() < end; ); setTimeout(() => process.exit(3), 170); }`;
      const term = await node(script, { ...time, ready: 'up' });
      await term.press('x');
      await finishLastInput(term.session, 'closed with its test');
      expect(term.exit).toEqual({ code: 3, signal: null });
      term.session.noteEndingStated();
    },
  );

  test('a wait fails no sooner than in real time', async () => {
    const term = await fast(POLLING, { ready: 'up' });
    expect(await realMsOf(() => errorOf(() => term.waitFor('never', { timeout: 600 })))).toBeGreaterThan(550);
  });

  test.for([
    ['a wait', (term: Terminal) => term.waitFor('arrived')],
    [
      'a golden with after',
      (term: Terminal) => expect(term).toMatchScreenFile(goldenOf('up\narrived'), { after: 'arrived', timeout: 9000 }),
    ],
  ] as const)('%s sees what the test does a while later', async ([, wait]) => {
    const cwd = scratch();
    const term = await fast(POLLING, { cwd, ready: 'up', timeout: 9000 });
    void pause(1000).then(() => writeFileSync(join(cwd, 'news'), 'arrived'));
    await wait(term);
    expect(term.screen().text()).toContain('arrived');
  });

  function goldenOf(text: string) {
    const path = join(scratch(), 'a.screen');
    writeFileSync(path, String(renderScreen(text, { cols: 40, rows: 6 })));
    return path;
  }

  test('a wrong screen fails once the timeout has passed for the program', async () => {
    const term = await fast(POLLING.replace('0.25', '1'), { ready: 'up' });
    const before = skippedMs(term);
    await expect(expect(term).toMatchScreen('down', { timeout: 20_000 })).rejects.toThrow('"down" → "up"');
    expect(skippedMs(term) - before).toBeGreaterThan(5000);
  });

  test('a wait that is left over does not move time', async () => {
    const term = await fast('sleep 1; echo won; while sleep 1; do :; done');
    await Promise.race([term.waitFor('won'), term.waitFor('lost').catch(() => {})]);
    const skipped = skippedMs(term);
    await pause(200);
    expect(skippedMs(term)).toBeCloseTo(skipped, -1);
  });

  test('time does not jump while another terminal of the test works', async () => {
    const cwd = scratch();
    const script =
      "console.log('up'); for (const end = Date.now() + 1000; Date.now() < end; ); fs.writeFileSync('news', 'in time')";
    await node(script, { cwd, ready: 'up', settle: 0 });
    const term = await fast('sleep 20; cat news || echo too soon; cat', { cwd });
    await term.waitFor(/in time|too soon/);
    expect(term.screen().text()).toBe('in time');
  });

  test('time does not jump while a connection leads outside', async () => {
    const server = createServer((socket) => void pause(500).then(() => socket.write('answer\n')));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    const { port } = server.address() as { port: number };
    const term = await fast(
      `exec bash -c 'exec 5</dev/tcp/127.0.0.1/${port}; read -t 20 -u 5 line; echo "[$line]"; cat'`,
    );
    await term.waitFor(']');
    expect(term.screen().text()).toBe('[answer]');
    expect(await term.whyNotIdle()).toMatch(/"bash" has a connection to port \d+\. fastForward waits in real time/);
  });

  test("it jumps past a connection between the program's own processes", async () => {
    const script = `net.createServer((socket) => setTimeout(() => socket.write('answer'), 20_000))
      .listen('link', () => net.connect('link').pipe(process.stdout))`;
    const term = await node(script, { fastForward: true, files: {}, ready: 'answer' });
    expect(skippedMs(term)).toBeGreaterThan(10_000);
  });

  test('a stub may take real time', async () => {
    const term = await fast('timeout 20 slow || echo too soon; cat', {
      commands: { slow: () => pause(500, 'answer') },
    });
    await term.waitFor(/answer|too soon/);
    expect(term.screen().text()).toBe('answer');
  });

  test('spawnNode has it, unless it has a clock', async () => {
    const script = "setTimeout(() => console.log('later'), 20_000); process.stdin.resume();";
    expect(skippedMs(await nodeFile(script, { fastForward: true, ready: 'later' }))).toBeGreaterThan(10_000);
    const clocked = await nodeFile(script, { fastForward: true, clock: 0, ready: 'later' });
    expect([skippedMs(clocked), clocked.clock.now()]).toEqual([0, 20_150]);
  });
});

test('a mount accepts fastForward', async () => {
  const term = await mountTerminal(({ stdout }) => void stdout.write('up'), { fastForward: true });
  await expect(term).toContainText('up');
});
