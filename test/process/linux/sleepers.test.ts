import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { spawnTerminal, type TerminalOptions } from '../../../src/index.js';
import { parsePeers } from '../../../src/process/linux/unix-sockets.js';
import { fixture, hasProbe, need, scratch, sh } from '../../helpers/helpers.js';

async function sleeper(args: string[], options?: TerminalOptions) {
  const term = await spawnTerminal('python3', [fixture('sleepers.py'), ...args], options);
  await term.waitFor('ready', { settle: 150 });
  return term;
}

describe.runIf(hasProbe)('the idle probe', () => {
  beforeEach(({ skip }) => need(skip, 'python3', 'ss'));

  test.each([
    ['a short VTIME', 'has a timer'],
    ['a POSIX timer', 'has a POSIX timer'],
    ['sigwait for an alarm', 'waits for SIGALRM'],
    ['signalfd for an alarm', 'waits for SIGALRM'],
    ['a socket with a timeout', 'reads a socket'],
  ])('proves nothing of %s, and says why', async (how, reason) => {
    expect(await (await sleeper([how])).whyNotIdle()).toContain(`The thread "python3" ${reason}`);
  });

  test.each([
    'a long VTIME',
    'sigwait for another signal',
    'signalfd for another signal',
    'a distant timerfd',
    'a socket pair',
    'a listening socket',
  ])('proves a program idle that waits on %s', async (how) => {
    expect(await (await sleeper([how])).whyNotIdle()).toBeUndefined();
  });

  test('proves nothing of connections to a server outside', async () => {
    const path = join(scratch(), 's');
    const server = createServer((socket) => socket.resume()).listen(path);
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    expect(await (await sleeper(['outside', path])).whyNotIdle()).toContain('other end is outside the program');
  });

  test.each([
    ["one thread has brought forward another's timer", 'rearmed'],
    ['a read of the terminal has gained a timeout since the last one', 'VTIME after a key'],
  ])('sees that %s', async (_change, how) => {
    const term = await sleeper([how], { settle: 600_000 });
    expect(await term.whyNotIdle()).toBeUndefined();
    await term.press('x');
    await term.session.pace.untilRead();
    expect(await term.whyNotIdle()).toContain('has a timer');
  });

  test('keeps Escape apart from the next key for a program that reads with VTIME', async () => {
    const term = await sleeper(['a short VTIME']);
    await term.press('Escape', 'j');
    expect((await term.waitFor('j')).text()).toBe('ready Escape j');
  });

  test('names a busy loop', async () => {
    expect(await (await sh('while :; do :; done')).whyNotIdle()).toBe('The program does not stop computing.');
  });
});

test('only a row of ss that names its peer without doubt gives a pair', () => {
  const listing = [
    'u_str ESTAB  0 0   * 11 * 12 ',
    'u_str ESTAB  0 0   /run/a 1 * 2 b 21 * 22',
    'u_dgr UNCONN 0 0   /run/c 31 * 0',
    'u_str LISTEN 0 128 /run/d 41 * 0',
  ];
  expect(Object.fromEntries(parsePeers(listing.join('\n')))).toEqual({ 11: '12', 21: '22' });
});
