import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import nodeCrypto from 'node:crypto';
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { ClockDriver } from '../../../src/addons/clock/clock-driver.js';
import { assertGolden } from '../../../src/assert.js';
import { type NodeOptions, spawnNode } from '../../../src/index.js';
import { errorOf, fixture, nodeFile, scratch } from '../../helpers/helpers.js';

const clock = '2026-01-01T09:00:00Z';
const START = Date.parse(clock);
const STAYS = 'process.stdin.setRawMode(true).resume();';
const timed = (script: string, options?: NodeOptions) => nodeFile(script, { clock, ...options });

async function serve(answer: (response: ServerResponse) => void) {
  const server = createServer((_, response) => answer(response));
  onTestFinished(() => server.close().closeAllConnections());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

describe.each(['0', '1'])('with TTYSNAP_PORTABLE=%s', (portable) => {
  beforeEach(() => void vi.stubEnv('TTYSNAP_PORTABLE', portable));
  afterEach(() => void vi.unstubAllEnvs());

  test.each(['status', 'clack', 'ora'])('%s gives its frozen golden with no mask', async (name) => {
    const term = await spawnNode(fixture(`node/${name}.js`), { clock, seed: 1, cols: 44, rows: 5, ready: /sync/i });
    await term.press('s');
    await term.waitFor('Synced', { settle: 0 });
    await expect(term).toMatchScreenFile(`../../frozen/clock-v1-${name}.screen`, { after: 'Synced' });
  });

  test('the clock does not overtake a key', async () => {
    const term = await timed(
      `${STAYS} console.log('ready'); process.stdin.on('data', () => process.stdout.write(performance.now() + ' '));`,
      { ready: 'ready', settle: 0 },
    );
    for (let round = 0; round < 30; round++) {
      await term.press('a');
      await term.clock.advance(1);
    }
    expect(term.fullText()).toBe(`ready\n${Array.from({ length: 30 }, (_, ms) => ms).join(' ')}`);
  });

  test('all output has arrived when advance resolves', async () => {
    const term = await timed(`${STAYS} setTimeout(() => console.log('x'.repeat(300000) + '\\nend'), 60000);`);
    await term.clock.advance(60_000);
    expect(term.screen().text()).toMatch(/end$/);
  });

  test('a blocked event loop ends a wait with the cause', async () => {
    const term = await timed(`console.log('up'); setTimeout(() => { for (;;); }, 1000);`, { ready: 'up' });
    const { message } = await errorOf(() => term.waitFor('never', { timeout: 1000 }));
    expect(message).toContain('has blocked its event loop');
  });
});

test('a crash that the last key has scheduled comes before the verdict', async () => {
  const script = `${STAYS} console.log('up'); process.stdin.on('data', () => { console.log('Saved'); setTimeout(() => null.x, 50); });`;
  const term = await timed(script, { ready: 'up', expectExit: { code: 1 } });
  await term.press('s');
  await expect(term).toContainText('Saved');
  await term.close();
  expect(term.exit).toEqual({ code: 1, signal: null });
});

test('every source of time agrees with the clock', async () => {
  const term = await timed(`
    import { setTimeout as sleep, setInterval as every, scheduler } from 'node:timers/promises';
    import { performance as imported } from 'node:perf_hooks';
    import { promisify } from 'node:util';
    await sleep(1000);
    await scheduler.wait(1000);
    await promisify(setTimeout)(1000);
    let beats = 0;
    for await (const _ of every(500)) if (++beats === 2) break;
    const keeper = setTimeout(() => {}, 9000);
    await new Promise((resolve) => AbortSignal.timeout(1000).addEventListener('abort', resolve));
    clearTimeout(+keeper);
    const shown = new Intl.DateTimeFormat('en-GB', { timeStyle: 'medium' }).format();
    console.log(Date.now() - performance.timeOrigin, performance.now(), imported.now(), String(process.hrtime.bigint()), process.uptime(), shown);`);
  await expect(term).toHaveExited({ code: 0 });
  expect(term.screen().text()).toBe('5000 5000 5000 5000000000 5 09:00:05');
  expect(term.clock.now()).toBe(START + 5000);
});

test("timers keep the program alive, and carry its context, as Node's do", async () => {
  const term = await timed(`
    import { AsyncLocalStorage } from 'node:async_hooks';
    import { setTimeout as sleep } from 'node:timers/promises';
    const say = (what) => console.log(what, performance.now());
    const storage = new AsyncLocalStorage();
    storage.run('context', () => setTimeout((word) => say(word + storage.getStore()), 100, 'with '));
    let rounds = 0;
    setTimeout(function () { say('refreshed'); if (++rounds < 2) this.refresh(); }, 150);
    sleep(5000, 0, { signal: AbortSignal.timeout(200) }).catch((error) => say(error.name));
    sleep(4000, 0, { ref: false }).then(() => say('never'));
    setInterval(() => say('never'), 1000).unref();`);
  await expect(term).toHaveExited({ code: 0 });
  expect(term.screen().text()).toBe('with context 100\nrefreshed 150\nAbortError 200\nrefreshed 300');
});

describe('what moves the clock', () => {
  const TICKER = `const show = () => process.stdout.write('\\rtick ' + performance.now() + '.'); show(); setInterval(show, 100);`;

  test('a matcher moves it to its first match, and waitFor then by settle', async () => {
    const term = await timed(TICKER);
    await expect(term).toContainText('tick 300.');
    expect(term.clock.now()).toBe(START + 300);
    expect((await term.waitFor('tick 1000.')).text()).toBe('tick 1000.');
    expect(term.clock.now()).toBe(START + 1150);
  });

  test('a golden moves it by settle, and never searches for a frame that matches', async () => {
    const path = join(scratch(), 'a.screen');
    writeFileSync(path, 'screen 9x1\n┌─────────┐\n│tick 900.│\n└─────────┘\n');
    const term = await timed(TICKER);
    const golden = assertGolden(term, path, { region: { rows: 1, cols: 9 }, cursor: false, styles: false });
    expect((await errorOf(() => golden)).message).toContain('tick 100.');
    expect(term.clock.now()).toBe(START + 150);
  });

  test('a toast that stays for an hour fails a wait for it to go, which gives the virtual time', async () => {
    const term = await timed(`${TICKER} console.log(' Saved'); setTimeout(() => console.log('\\x1b[2J'), 3600000);`, {
      ready: 'Saved',
    });
    const { message } = await errorOf(() => term.waitForGone('Saved', { timeout: 1050 }));
    expect(message).toContain('Virtual time: 2026-01-01T09:00:01.200Z, 1200 ms after the start');
  });

  test('after advance, a matcher looks no further than settle, until the next input', async () => {
    const script = `${STAYS} console.log('Saved'); setTimeout(() => console.log('\\x1b[2Jgone'), 400); setTimeout(() => console.log('end'), 5000);`;
    const term = await timed(script, { ready: 'Saved', settle: 10 });
    await term.clock.advance(90);
    const options = { timeout: 500 };
    const checks = [
      () => expect(term).not.toContainText('Saved', options),
      () => expect(term).toContainText('gone', options),
      () => assertGolden(term, join(scratch(), 'a.screen'), { ...options, after: 'gone' }),
    ];
    for (const check of checks) {
      expect((await errorOf(check)).message).toContain('next timer is due in 300 ms');
    }
    await term.waitForGone('Saved');
    await term.press('a');
    await expect(term).toContainText('end');
  });

  test('a check that comes too late for a toast tells how far waits have moved the clock', async () => {
    const script = `${STAYS} process.stdin.on('data', () => { console.log('Saved'); setTimeout(() => console.log('\\x1b[2Jgone'), 3000); }); console.log('up');`;
    const term = await timed(script, { ready: 'up' });
    await term.press('Enter');
    await term.waitFor('Saved');
    await term.clock.advance(2000);
    await term.clock.advance(900);
    const { message } = await errorOf(() => expect(term).toContainText('Saved', { timeout: 300 }));
    expect(message).toContain('the clock has moved by 3050 ms: 2900 by clock.advance, and 150 by waits.');
    expect(message).toContain('It was on an earlier frame. It has gone by this time.');
  });

  test('a timeout is not told as time that has passed for the program', async () => {
    const term = await timed(TICKER);
    const { message } = await errorOf(() => expect(term).toContainText('never', { timeout: 300 }));
    expect(message).toContain('Timed out after 300 ms of real time.');
  });

  test('the advice to advance does not depend on the last answer of the program', async () => {
    const term = await timed(`${STAYS} console.log('Saved'); setTimeout(() => {}, 400);`, {
      ready: 'Saved',
      settle: 10,
    });
    await term.clock.advance(90);
    // A busy machine holds a program up in the same way, with no signal from the test.
    const signal = (name: string) => execFileSync('kill', [name, String(term.pid)]);
    signal('-STOP');
    const { message } = await errorOf(() => expect(term).toContainText('gone', { timeout: 100 }));
    signal('-CONT');
    expect(message).toContain('does not answer');
    expect(message).toContain('next timer is due in 300 ms');
  });

  test("an advance that runs out of the test's time tells how often the program has woken", async () => {
    const term = await timed(`${STAYS} console.log('up'); setInterval(() => {}, 10);`, { ready: 'up', settle: 0 });
    for (const getter of ['isOutOfTime', 'isTestOutOfTime'] as const) {
      const spy = vi.spyOn(ClockDriver.prototype, getter, 'get');
      spy.mockImplementation(() => term.clock.now() - START >= 2000);
      onTestFinished(() => spy.mockRestore());
    }
    const { message } = await errorOf(() => term.clock.advance(60_000));
    expect(message).toContain('The program has woken for 200 timers so far');
  });

  test('an absence must last for settle', async () => {
    const term = await timed(`${STAYS} console.log('up'); setTimeout(() => console.log('Error'), 100);`, {
      ready: 'up',
      settle: 0,
    });
    await expect(expect(term).not.toContainText('Error', { settle: 150, timeout: 1000 })).rejects.toThrow('Error');
  });

  test('Escape and the next key are not taken for one', async () => {
    const script = `import { emitKeypressEvents } from 'node:readline'; emitKeypressEvents(process.stdin); ${STAYS}
      process.stdin.on('keypress', (_, key) => console.log(key.name)); console.log('up');`;
    const term = await timed(script, { ready: 'up' });
    await term.press('Escape', 'j');
    await expect(term).toMatchScreen(['up', 'escape', 'j']);
  });
});

describe('time does not run ahead of', () => {
  const after = async (work: string, options?: NodeOptions) => {
    const term = await timed(
      `import { promisify } from 'node:util'; setInterval(() => {}, 10); ${work}; console.log('done at', performance.now());`,
      options,
    );
    return (await term.waitFor('done')).text();
  };

  test.each([
    [
      'file reads',
      `const fs = await import('node:fs/promises'); for (let n = 0; n < 200; n++) await fs.readFile(process.argv[1])`,
    ],
    ['a child process', `await promisify((await import('node:child_process')).exec)('sleep 0.4')`],
    ['a key derivation', `await promisify((await import('node:crypto')).pbkdf2)('a', 'b', 200000, 64, 'sha512')`],
    [
      'WebCrypto',
      `const key = await crypto.subtle.importKey('raw', Buffer.from('a'), 'PBKDF2', false, ['deriveBits']);
       await crypto.subtle.deriveBits({ name: 'PBKDF2', hash: 'SHA-512', salt: Buffer.from('b'), iterations: 200000 }, key, 256)`,
    ],
    [
      'compression',
      `await promisify((await import('node:zlib')).gzip)((await import('node:crypto')).randomBytes(5e6))`,
    ],
  ])('%s', async (_, work) => {
    expect(await after(work)).toBe('done at 0');
  });

  test.each([
    ['fetch', `await (await fetch(url, { signal: AbortSignal.timeout(3000) })).text()`],
    ['http.get', `await new Promise((done) => http.get(url, (answer) => answer.resume().on('end', done)))`],
    [
      'a socket',
      `const socket = net.connect(url.port, url.hostname); socket.write('GET / HTTP/1.0\\r\\n\\r\\n'); await once(socket, 'data')`,
    ],
  ])('the answer to %s', async (_, request) => {
    const url = await serve((answer) => {
      setTimeout(() => answer.flushHeaders(), 200);
      setTimeout(() => answer.end('hello'), 400);
    });
    const imports = `import http from 'node:http'; import net from 'node:net'; import { once } from 'node:events';`;
    expect(await after(`${imports} const url = new URL('${url}'); ${request}`, { settle: 20 })).toBe('done at 0');
  });

  test('a request that is never answered, but only for a while', async () => {
    const url = await serve(() => {});
    expect(await after(`await fetch('${url}', { signal: AbortSignal.timeout(50) }).catch(() => {})`)).toBe(
      'done at 50',
    );
  });
});

test('apart from the time, a program cannot tell the virtual clock from the real one', async () => {
  const script = `
    import { inspect, types } from 'node:util';
    class Later extends Date {}
    const format = new Intl.DateTimeFormat('en');
    const order = [];
    setTimeout(() => order.push('a'), 1);
    setTimeout(() => order.push('b'), 0);
    await new Promise((resolve) => setTimeout(resolve, 50));
    const codeOf = (call) => { try { call(); } catch (error) { return error.code ?? error.name; } };
    console.log(JSON.stringify([
      order, Object.getOwnPropertyNames(Date.prototype), Object.getOwnPropertyNames(Date), Date.name, Date.length, Date.now.name,
      new Date().constructor === Date, new Later(0) instanceof Later, types.isDate(new Date()), inspect(new Later(0)), typeof Date(),
      String(new Date(undefined)), format instanceof Intl.DateTimeFormat, Intl.DateTimeFormat('en') instanceof Intl.DateTimeFormat,
      format.format === format.format, [0].map(format.format), Object.keys(performance), codeOf(() => setTimeout('a')),
      performance.measure('m', { start: 1, duration: 2 }).duration, codeOf(() => performance.measure('m', 'missing')),
    ]));`;
  const [real, virtual] = [await nodeFile(script), await timed(script)];
  await expect(real).toHaveExited({ code: 0 });
  await expect(virtual.transcript).toMatchScreen(real.transcript.text());
});

test('marks, measures and Temporal go by the clock', async () => {
  const term = await timed(`
    const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
    await sleep(100);
    const start = [performance.mark('a').startTime, process.hrtime()];
    await sleep(1950);
    const measures = [[], ['a'], [{ start: 'a' }], [{ detail: 1 }]].map((args) => performance.measure('m', ...args).duration);
    console.log([start[0], ...measures, ...process.hrtime(start[1])].join(' '));
    console.log(String(globalThis.Temporal?.Now.plainTimeISO() ?? '09:00:02.05'));`);
  await expect(term).toMatchScreen(['100 2050 1950 1950 2050 1 950000000', '09:00:02.05']);
});

describe('faults', () => {
  test.each(['setTimeout(again, 0)', 'Promise.resolve().then(() => setTimeout(again))'])(
    'an endless chain of %s is named',
    async (step) => {
      const term = await timed(`console.log('up'); (function again() { ${step}; })();`);
      const { message } = await errorOf(() => term.waitForSettled({ timeout: 2000 }));
      expect(message).toContain('timers with no delay');
      await term.kill();
    },
  );

  test('an exit in a timer ends advance', async () => {
    const term = await timed(`setTimeout(() => process.exit(3), 500);`, { expectExit: { code: 3 } });
    await term.clock.advance(1000);
    expect(term.exit).toEqual({ code: 3, signal: null });
  });

  test("an error in a timer is the program's own", async () => {
    const term = await timed(`setTimeout(() => { throw new Error('boom'); }, 500);`);
    await expect(term).toHaveExited({ code: 1 });
    await expect(term.transcript).toContainText('Error: boom');
  });

  test('a terminal without the option has no clock', async () => {
    const term = await nodeFile('');
    expect(() => term.clock).toThrow('needs a virtual clock');
  });

  test.each([{ clock: 'tomorrow' }, { clock: '1/2/2026' }, { seed: 1.5 }, { seed: -1 }])(
    '%o is refused',
    async (options) => {
      expect(await errorOf(() => nodeFile('', options))).toMatchObject({ code: 'INVALID_OPTION' });
    },
  );
});

test('a date without a zone is in UTC', async () => {
  expect((await nodeFile(STAYS, { clock: '2026-01-01T09:00' })).clock.now()).toBe(START);
});

test('a seed gives its frozen values, and numbers do not shift ids', async () => {
  const term = await nodeFile(
    `import { randomUUID } from 'node:crypto'; for (const make of [Math.random, randomUUID, Math.random, () => crypto.randomUUID()]) console.log(String(make()));`,
    { seed: 1, cols: 38, rows: 5 },
  );
  await term.waitForExit();
  await expect(term).toMatchScreenFile('../../frozen/seed-v1.screen');
});

test('a seed fixes random bytes and whole numbers, and they shift no other value', async () => {
  const script = `import { randomBytes, randomFill, randomFillSync, randomInt, getRandomValues } from 'node:crypto';
    import { promisify } from 'node:util';
    const hex = (bytes) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength).toString('hex');
    const filled = [randomBytes(5), await promisify(randomBytes)(2), randomFillSync(new Uint16Array(3), 1, 1)];
    filled.push(await promisify(randomFill)(Buffer.alloc(2)), getRandomValues(new Uint8Array(2)), crypto.getRandomValues(new Uint8Array(2)));
    console.log(...filled.map(hex));
    console.log([randomInt(100), randomInt(-9, -5), await promisify(randomInt)(2 ** 40), Math.random()].join(' '));
    try { randomInt(0); } catch (error) { console.log(error.code); }`;
  const term = await nodeFile(script, { seed: 1 });
  await term.waitForExit();
  await expect(term.transcript).toMatchScreenFile('../../frozen/seed-v1-bytes.txt');
  await expect(term).toContainText('0.6270739405881613\nERR_OUT_OF_RANGE');
});

test.runIf('randomUUIDv7' in nodeCrypto)('seed and clock fix a UUID of version 7', async () => {
  const script = `import { randomUUIDv7 } from 'node:crypto'; console.log(randomUUIDv7());`;
  const term = await nodeFile(script, { seed: 1, clock: 0x0123456789ab });
  await term.waitForExit();
  expect(term.fullText()).toMatchInlineSnapshot(`"01234567-89ab-7df5-86e8-83892b39fd1d"`);
});
