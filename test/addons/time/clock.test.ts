// The options `clock` and `seed` for a program in any language.
import { once } from 'node:events';
import http from 'node:http';
import { createServer } from 'node:net';
import { setTimeout as pause } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { explore } from '../../../src/explore.js';
import { configure, runCommand, spawnShell, spawnTerminal, type Terminal } from '../../../src/index.js';
import { errorOf, hasTracer, need, run, scratch, sh } from '../../helpers/helpers.js';

const CLOCK = { clock: '2026-01-01T09:00:00Z' };
const TICKING = String.raw`while :; do date +%T | tr '\n' '\r'; sleep 1; done`;
const python = (script: string, options = {}) => runCommand('/usr/bin/python3', ['-c', script], options);

describe.runIf(hasTracer)('clock', () => {
  test('stands still until the test moves it', async () => {
    const term = await sh(TICKING, { ...CLOCK, ready: '09:00:00' });
    await term.clock.advance(61_000);
    expect(term.screen().text()).toBe('09:01:01');
    expect(term.clock.now()).toBe(Date.parse('2026-01-01T09:01:01.150Z'));
    await term.waitFor('09:01:04');
  });

  test('a key reaches a program that reads only between its sleeps', async () => {
    const script = 'stty -icanon -echo min 0; echo up; while sleep 0.1; do key=$(head -c 1); printf %s "$key"; done';
    const term = await sh(script, { ...CLOCK, ready: 'up' });
    await term.type('hi');
    await expect(term).toContainText('hi');
  });

  test('the timers that keys set run in the order of the keys', async () => {
    const script = `import asyncio, os, tty
loop = asyncio.new_event_loop()
tty.setcbreak(0); print('up')
loop.add_reader(0, lambda: loop.call_later(0.3, os.write, 1, os.read(0, 1)))
loop.run_forever()`;
    const term = await spawnTerminal('/usr/bin/python3', ['-c', script], { ...CLOCK, ready: 'up' });
    const before = term.clock.now();
    await term.type('abcdefgh');
    await term.press('i');
    expect(term.clock.now()).toBe(before);
    await term.clock.advance(300);
    expect(term.screen().text()).toBe('up\nabcdefghi');
  });

  test('a program that rounds its timeouts down keeps its ticks after keys', async () => {
    const script = `import os, select, time, tty
tty.setcbreak(0); print('up')
poll = select.poll(); poll.register(0, select.POLLIN)
due = time.monotonic_ns()
for tick in range(1, 100):
    due += 10**9
    polls = 0
    while (left := due - time.monotonic_ns()) > 0:
        polls += 1
        if poll.poll(left // 10**6): os.read(0, 1)
    print(tick if polls < 1000 else 'slow', end=' ', flush=True)`;
    const term = await spawnTerminal('/usr/bin/python3', ['-c', script], { ...CLOCK, ready: 'up' });
    for (const ticks of ['1', '1 2', '1 2 3']) {
      await term.type('abc');
      await term.clock.advance(1000);
      expect(term.screen().lines()[1]).toBe(ticks);
    }
  });

  test('a wait for text that shows, in a program that never rests, does not call it missing', async () => {
    const term = await sh('echo Go; while :; do :; done', CLOCK);
    await expect(term).toContainText('Go');
    const { message } = await errorOf(() => term.waitFor('Go', { timeout: 200 }));
    expect(message).toContain('did not come to rest');
    expect(message).not.toMatch(/wrapped|earlier frame/);
  });

  test('a program that is stopped sleeps for the rest of its time afterwards', async () => {
    const term = await sh('echo up; exec sleep 10', { ...CLOCK, ready: 'up' });
    await term.signal('SIGSTOP');
    await term.clock.advance(3000);
    await term.signal('SIGCONT');
    await term.waitForExit();
    expect(term.clock.now()).toBe(Date.parse('2026-01-01T09:00:10Z'));
  });

  test('time waits for each answer from outside, on a connection that is kept alive too', async () => {
    const server = createServer((socket) =>
      socket.on('data', (data) => void pause(300).then(() => socket.write(data))),
    );
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    const script = `import socket, time
link = socket.create_connection(('127.0.0.1', ${(server.address() as { port: number }).port}), timeout=0.01)
for word in b'one', b'two':
    link.send(word); print(link.recv(9), time.time()); time.sleep(5)`;
    expect((await python(script, { clock: 0 })).transcript.lines()).toEqual(["b'one' 0.0", "b'two' 5.0"]);
  });

  test.for([{}, { 'content-length': 3 }])(
    'time waits for all of an HTTP answer with the headers %j',
    async (headers) => {
      const server = http.createServer((_, response) => {
        response.writeHead(200, headers).write('a');
        setTimeout(() => response.write('b'), 400);
        setTimeout(() => response.end('c'), 800);
      });
      await once(server.listen(0, '127.0.0.1'), 'listening');
      onTestFinished(() => void server.close());
      const script = `import http.client, time
link = http.client.HTTPConnection('127.0.0.1', ${(server.address() as { port: number }).port}, timeout=0.01)
link.request('GET', '/'); print(link.getresponse().read(), time.time())`;
      expect((await python(script, { clock: 0 })).transcript.text()).toBe("b'abc' 0.0");
    },
  );

  test.for(['1969-12-31', '2026-02-30'])('the date %s is refused', async (clock) => {
    expect((await errorOf(() => run('true', { clock }))).code).toBe('INVALID_OPTION');
  });

  test('time waits for a stub, and for piped input', async () => {
    const commands = { slow: () => pause(300, 'answer\n') };
    const term = await run('timeout 5 slow; timeout 0.01 wc -c', {
      ...CLOCK,
      commands,
      stdin: 'x'.repeat(3_000_000),
    });
    expect(term.transcript.lines()).toEqual(['answer', '3000000']);
  });

  test("time waits for the bytes in a PTY of the program's own", async () => {
    const script = `import os, select, tty
ours, theirs = os.openpty(); tty.setraw(theirs)
if os.fork() == 0:
    for _ in range(300): os.write(theirs, os.read(theirs, 1))
    os._exit(0)
print(sum(bool(os.write(ours, b'x') and select.select([ours], [], [], 0.001)[0] and os.read(ours, 1)) for _ in range(300)))`;
    expect((await python(script, CLOCK)).transcript.text()).toBe('300');
  });

  test('a program gets real time to tidy up when its terminal is closed', async () => {
    const script = 'trap "sleep 0.05; echo done >tidied; exit" HUP; echo up; while :; do sleep 9 & wait; done';
    const term = await sh(script, { ...CLOCK, ready: 'up', cwd: scratch() });
    await term.close();
    expect((await run('cat tidied', { cwd: term.cwd })).transcript.text()).toBe('done');
  });

  test('a shell has it too, and so has each terminal after configure', async () => {
    configure(CLOCK);
    const starting = spawnShell('bash');
    configure({ clock: undefined });
    expect((await (await starting).run('sleep 30; date +%T')).output).toBe('09:00:30');
  });

  test('explore gives it to the terminals that it starts', async () => {
    const started: Terminal[] = [];
    async function start(size: object) {
      started.push(await sh(TICKING, { ...size, ready: '09' }));
      return started.at(-1)!;
    }
    await explore(start, { ...CLOCK, steps: 2, minSize: { cols: 20, rows: 3 }, checks: { leftovers: false } });
    expect(new Set(started.map((term) => new Date(term.clock.now()).getUTCFullYear()))).toEqual(new Set([2026]));
  });

  test('a debugger inside fails the test, with the cause', async () => {
    const { message } = await errorOf(() =>
      python('import ctypes, time; ctypes.CDLL(None).ptrace(0, 0, 0, 0); time.sleep(9)', CLOCK),
    );
    expect(message).toMatch(/^clock cannot work for this program\. The thread "python3" uses ptrace/);
  });

  test('inside a traced program, clock is refused', async ({ skip }) => {
    need(skip, 'strace');
    const script = `import { runCommand } from ${JSON.stringify(new URL('../../../dist/index.js', import.meta.url))};
      await runCommand('true', { clock: 0 }).catch((error) => console.log(error.message));
      const term = await (await import(${JSON.stringify(new URL('../../../dist/index.js', import.meta.url))})).spawnTerminal('sh', ['-c', 'while sleep 0.05; do printf .; done'], { fastForward: true, ready: '...' });
      console.log(await term.whyNotIdle());
      await term.close();`;
    const args = ['-f', '-o', '/dev/null', '-e', 'trace=none', process.execPath, '--input-type=module', '-e', script];
    const { stdout } = await runCommand('strace', args, { stdout: 'pipe' });
    expect(stdout.text()).toContain(
      'Cannot start "true": clock cannot work, since this system refuses ptrace (EPERM).',
    );
    expect(stdout.text()).toContain('fastForward waits in real time, since this system refuses ptrace (EPERM).');
  });
});

describe.runIf(hasTracer)('seed', () => {
  const DRAWS =
    "import os; print(os.urandom(4).hex(), os.urandom(4).hex(), open('/dev/urandom', 'rb', 0).read(4).hex())";

  test('gives the values that goldens have stored', async () => {
    expect((await python(DRAWS, { seed: 1 })).transcript.text()).toBe('da51dfc3 f356dda9 967afae3');
  });

  test('differs by the seed and by the process', async () => {
    const script = 'for n in 1 2; do od -An -N8 -tx8 /dev/urandom; done';
    const runs = await Promise.all([1, 1, 2].map(async (seed) => (await run(script, { seed })).transcript.lines()));
    expect(runs[0]).toEqual(runs[1]);
    expect(new Set(runs.flat()).size).toBe(4);
  });

  test("fixes a language's own generator, the order of its sets and its addresses", async () => {
    const script = "import random, uuid; print(random.random(), uuid.uuid4(), set('abcdefgh'), object())";
    const [first, second] = await Promise.all([python(script, { seed: 7 }), python(script, { seed: 7 })]);
    expect(first.transcript.text()).toBe(second.transcript.text());
  });

  test('leaves time real', async () => {
    const before = Date.now();
    const date = Number((await run('sleep 0.2; date +%s%3N', { seed: 1 })).transcript.text());
    expect(date).toBeGreaterThanOrEqual(before + 199);
    expect(date).toBeLessThanOrEqual(Date.now() + 1);
  });
});

test('on another system, clock and seed are refused, and fastForward says that it waits', async () => {
  vi.stubEnv('TTYSNAP_PORTABLE', 'macos');
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const options of [CLOCK, { seed: 1 }]) {
    const { code, message } = await errorOf(() => spawnTerminal('true', options));
    expect([code, message]).toEqual(['UNSUPPORTED', expect.stringMatching(/cannot work here, since .* Linux on x64/)]);
  }
  const term = await sh('echo up; cat', { fastForward: true, ready: 'up' });
  expect(await term.whyNotIdle()).toContain('fastForward waits in real time, since tracing a program needs Linux');
  await term.close();
});
