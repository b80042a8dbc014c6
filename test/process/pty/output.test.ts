import { spawnSync } from 'node:child_process';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { spawnTerminal } from '../../../src/index.js';
import { TextLog } from '../../../src/support/text-log.js';
import { node, scratch, sh } from '../../helpers/helpers.js';
import { rounds } from '../../helpers/rounds.js';

const block = (ms: number) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

async function lostTails(runs: number, meanwhile: () => void) {
  const terminals = await Promise.all(
    Array.from({ length: runs }, () => spawnTerminal('seq', ['-f', '%076g', '260'], { scrollback: 0, trace: 'off' })),
  );
  meanwhile();
  await Promise.all(terminals.map((term) => term.waitForExit().then(() => term.close())));
  return terminals.filter((term) => Number(term.screen().row(-2)) !== 260).length;
}

test.each([
  ['free', () => {}],
  ['blocked', () => block(250)],
])(
  'a program that prints 20 KB and exits keeps its last line in every run, with the event loop %s',
  async (_, meanwhile) => {
    let lost = 0;
    for (let round = 0; round < rounds(20); round++) {
      lost += await lostTails(25, meanwhile);
    }
    expect(lost).toBe(0);
  },
);

test('input that was queued at exit never reaches the next owner of the descriptor', async () => {
  const term = await sh('stty raw -echo; echo ready; exec sleep 600', { ready: 'ready' });
  await term.paste('x'.repeat(1_000_000));
  await term.kill();
  const path = join(scratch(), 'bystander');
  const fds = Array.from({ length: 8 }, () => openSync(path, 'a'));
  await (await sh('sleep 0.2')).waitForExit();
  fds.forEach((fd) => closeSync(fd));
  expect(readFileSync(path, 'utf8')).toBe('');
});

test('1 MB arrives whole at a slow reader', async () => {
  const slow = `process.stdin.setRawMode(true); let n = 0; console.log('ready');
    process.stdin.on('data', (d) => { Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2); n += d.length; if (d.includes(33)) console.log('got', n); });`;
  const term = await node(slow, { ready: 'ready' });
  await term.paste('é'.repeat(500_000));
  await term.press('!');
  await expect(term).toContainText('got 1000001');
});

test('input to a program that never reads does not block the test, and a failed wait says so', async () => {
  const term = await sh('stty raw -echo; echo ready; exec sleep 600', { ready: 'ready' });
  await term.paste('x'.repeat(1_000_000));
  await term.type('more');
  await expect(term.waitFor('never', { timeout: 0 })).rejects.toThrow('It is not reading');
});

test('Backspace takes a whole character in line mode', async () => {
  const term = await sh('echo ready; read line; echo "[$line]"', { ready: 'ready' });
  await term.type('aé');
  await term.press('Backspace', 'Enter');
  await expect(term).toContainText('[a]');
});

test('raw output is bounded, and keeps its end', async () => {
  const append = vi.spyOn(TextLog.prototype, 'append');
  onTestFinished(() => append.mockRestore());
  const term = await spawnTerminal('seq', ['600000']);
  await term.waitForExit();
  const heldBytes = append.mock.contexts.map((log) => (log as TextLog).length);
  expect(Math.max(...heldBytes)).toBeLessThan(2_000_000);
  expect(term.output()).toHaveLength(1_000_000);
  expect(term.output().endsWith('600000\r\n')).toBe(true);
});

test('a flood starves neither timeouts nor other terminals', async () => {
  const flood = await spawnTerminal('yes');
  await expect(await sh('echo alive')).toContainText('alive');
  await expect(flood.waitFor('never', { timeout: 100 })).rejects.toMatchObject({ code: 'WAIT_TIMEOUT' });
});

test('output that is slow to parse is read in smaller batches, so that a timeout can come between them', async () => {
  const term = await sh('echo up; read x; exec yes', { ready: 'up' });
  const lengths: number[] = [];
  const unsubscribe = term.session.subscribe((event) => {
    const before = process.cpuUsage();
    if (event.type === 'output') {
      lengths.push(event.text.length);
    }
    while (lengths.length === 2 && event.type === 'output' && process.cpuUsage(before).user < 600_000);
  });
  term.session.io.write(Buffer.from('\n'));
  while (lengths.length < 3) {
    spawnSync('sleep', ['0.05']);
    term.session.flushOutput();
  }
  unsubscribe();
  expect(lengths[2]).toBeLessThanOrEqual(Math.max(lengths[1] / 2, 1024));
});
