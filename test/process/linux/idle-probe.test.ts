import { describe, expect, test, vi } from 'vitest';
import { spawnTerminal, type Terminal } from '../../../src/index.js';
import { type Sleeper, wakeTime } from '../../../src/process/linux/syscalls.js';
import { fixture, hasProbe, need, node, probeOf, until } from '../../helpers/helpers.js';

const STACK = '0x7ffc00000000 0x7f0000000000';
const DOUBT = { reason: expect.any(String) };
const timespec = Buffer.from(new BigInt64Array([2n, 500_000_000n]).buffer);
const sleeper = (arch: Sleeper['arch']): Sleeper => ({
  arch,
  since: 1000,
  memory: (address) => ({ 16: timespec, 32: Buffer.from([9, 0, 0, 0, 1, 0, 0, 0]) })[Number(address)],
  readyAt: (fd) => (fd === 9 ? { reason: 'waits on a socket' } : Infinity),
  readTimeoutEnd: (fd) => (fd === 4 ? 1100 : Infinity),
  clockOffset: () => 7,
});

test.each([
  ['x64', '0 0x0 0x0 0x0 0x0 0x0 0x0', Infinity],
  ['arm64', '63 0x0 0x0 0x0 0x0 0x0 0x0', Infinity],
  ['arm64', '0 0x0 0x0 0x0 0x0 0x0 0x0', undefined],
  ['x64', '0 0x4 0x0 0x0 0x0 0x0 0x0', 1100],
  ['x64', '0 0x9 0x0 0x0 0x0 0x0 0x0', undefined],
  ['x64', '281 0x3 0x0 0x0 0xffffffff 0x0 0x0', Infinity],
  ['arm64', '22 0x3 0x0 0x0 0x32 0x0 0x0', 1050],
  ['x64', '281 0x9 0x0 0x0 0xffffffff 0x0 0x0', undefined],
  ['x64', '7 0x20 0x1 0xffffffff 0x0 0x0 0x0', undefined],
  ['arm64', '73 0x0 0x0 0x10 0x0 0x0 0x0', 3500],
  ['x64', '230 0x1 0x1 0x10 0x0 0x0 0x0', 2507],
  ['arm64', '98 0x0 0x89 0x0 0x10 0x0 0x0', 2507],
  ['x64', '202 0x0 0x80 0x0 0x99 0x0 0x0', undefined],
  ['x64', '43 0x0 0x0 0x0 0x0 0x0 0x0', undefined],
  ['riscv64', '63 0x0 0x0 0x0 0x0 0x0 0x0', undefined],
] as const)('on %s, a thread in "%s" wakes at %s', (arch, call, time) => {
  expect(wakeTime(`${call} ${STACK}\n`, sleeper(arch))).toEqual(time ?? DOUBT);
});

test('a running thread, an unreadable file and a 32-bit program prove nothing', () => {
  for (const line of ['running', '', '0 0x0 0x0 0x0 0x0 0x0 0x0 0xffc00000 0xf7000000']) {
    expect(wakeTime(line, sleeper('x64'))).toEqual(DOUBT);
  }
});

describe.runIf(hasProbe)('with the idle probe', () => {
  async function verdict(term: Terminal, horizon: number) {
    let activity = 'busy';
    await until(async () => {
      activity = (await probeOf(term).sample(horizon)).state;
      return activity !== 'busy';
    });
    return activity;
  }

  test('a program that waits for a key settles long before the window has passed', async () => {
    const term = await spawnTerminal('sh', ['-c', 'echo ready; read x']);
    expect((await term.waitForSettled({ settle: 3_600_000 })).text()).toBe('ready');
  });

  test.each([
    ['nothing', '', 'idle'],
    ['a timer within the horizon', 'setInterval(() => {}, 400)', 'unknown'],
    ['a socket', 'require("net").createServer().listen(0, "127.0.0.1")', 'unknown'],
    [
      'a child that sleeps',
      'require("child_process").spawn("sh", ["-c", "while sleep 0.4; do :; done"], { stdio: "inherit" })',
      'unknown',
    ],
  ])('a Node program that also waits on %s is %s', async (_, extra, expected) => {
    const term = await node(`process.stdin.resume(); ${extra}; setImmediate(console.log, 'ready')`, { ready: 'ready' });
    // Node has a housekeeping timer of its own, which a slow machine may bring within the horizon.
    if (expected === 'idle') {
      await until(async () => (await verdict(term, 500)) === 'idle');
    }
    expect(await verdict(term, expected === 'idle' ? 0 : 500)).toBe(expected);
  });

  test.for([
    ['sleep', '0.05'],
    ['compute', '0.3'],
  ])('a program that pauses to %s for %s s is not caught half-painted', async (args, { skip }) => {
    need(skip, 'python3');
    const term = await spawnTerminal('python3', [fixture('two-writes.py'), ...args], { ready: 'ready' });
    for (let n = 1; n <= 3; n++) {
      await term.press('x');
      expect((await term.waitFor(`first ${n}`)).text()).toBe(`first ${n}\nsecond ${n}`);
    }
  });

  test('a busy loop settles in the end', async () => {
    const term = await spawnTerminal('sh', ['-c', 'echo ready; while :; do :; done']);
    expect((await term.waitForSettled()).text()).toBe('ready');
  });

  test('a wait that needs no settling reads nothing from /proc', async () => {
    const term = await spawnTerminal('sh', ['-c', 'echo ready; read x']);
    const sample = vi.spyOn(probeOf(term), 'sample');
    await expect(term).toContainText('ready');
    await term.waitFor('ready', { settle: 0 });
    expect(sample).not.toHaveBeenCalled();
  });
});
