import { expect, test } from 'vitest';
import { spawnTerminal } from '../../src/index.js';
import { errorOf, hasProbe, listener, need, node, readsOf, sh } from '../helpers/helpers.js';

test('each press is a read of its own, a chord is one, and Enter comes apart from its text', async () => {
  const term = await listener();
  await term.press('Down', 'Down', 'Ctrl+Alt+X');
  await term.submit('hi');
  await term.write('raw');
  expect(await readsOf(term)).toEqual(['\x1b[B', '\x1b[B', '\x1b\x18', 'h', 'i', '\r', 'raw']);
});

test('calls that are not awaited one by one keep their order', async () => {
  const term = await listener();
  await Promise.all([term.type('ab'), term.press('Tab'), term.paste('c\nd')]);
  expect(await readsOf(term)).toEqual(['a', 'b', '\t', 'c\rd']);
});

test('input follows the modes that the program set', async () => {
  const term = await listener('\x1b[?1;1004;2004h\x1b[>4;1m');
  await term.press('Up', 'Shift+Enter');
  await term.paste('a');
  await term.blur();
  await term.focus();
  expect(await readsOf(term)).toEqual(['\x1bOA', '\x1b[27;2;13~', '\x1b[200~a\x1b[201~', '\x1b[O', '\x1b[I']);
});

test('nothing is sent for an unknown key, or for focus that was not asked for', async () => {
  const term = await listener();
  await expect(term.press('a', 'Dwon')).rejects.toMatchObject({ code: 'UNKNOWN_KEY' });
  await term.focus();
  expect(await readsOf(term)).toEqual([]);
});

test("Escape and then j are two keys for Node's readline", async () => {
  const script = `require('readline').emitKeypressEvents(process.stdin); process.stdin.setRawMode(true); console.log('ready');
    process.stdin.on('keypress', (_, key) => console.log(JSON.stringify(key.sequence)));`;
  const term = await node(script, { ready: 'ready' });
  await term.press('Escape', 'j');
  await expect(term).toMatchScreen(['ready', '"\\u001b"', '"j"']);
});

test.runIf(hasProbe)('a key waits until the program has finished with the one before', async () => {
  // Like React, it computes and swaps its state on later turns of its loop.
  const script = `let text = ''; process.stdin.setRawMode(true); console.log('ready');
    const later = (end, action) => (performance.now() < end ? setImmediate(later, end, action) : action());
    process.stdin.on('data', (key) => { const next = text + key; key[0] === 13 ? console.log('[' + text + ']') : later(performance.now() + 20, () => (text = next)); });`;
  const term = await node(script, { ready: 'ready' });
  await term.submit('billing');
  expect((await term.waitFor(']')).row(1)).toBe('[billing]');
});

test('a program that never rests still gets its keys', async () => {
  const term = await sh('while :; do :; done & echo ready; cat', { ready: 'ready' });
  await term.submit('x'.repeat(30));
  await expect(term).toContainOnRow(2, 'x'.repeat(30));
});

test('interrupt sends SIGINT through the terminal', async () => {
  const term = await sh('echo ready; exec sleep 600', { ready: 'ready' });
  await term.interrupt();
  await expect(term).toHaveExited({ signal: 'SIGINT' });
});

test('resize sends SIGWINCH', async () => {
  const term = await node(
    `process.stdout.on('resize', () => console.log(process.stdout.getWindowSize().join('x'))); process.stdin.resume(); console.log('ready')`,
    { ready: 'ready' },
  );
  await term.resize(30, 4);
  expect(await term.waitFor('30x4')).toMatchObject({ cols: 30, rows: 4 });
});

test('input after exit or close says so', async () => {
  const term = await sh('echo bye; exit 2');
  await expect(term).toHaveExited({ code: 2 });
  expect(await errorOf(() => term.press('a'))).toMatchObject({
    code: 'PROCESS_EXITED',
    message: expect.stringMatching(/exited with code 2[^]*bye/),
  });
  await term.close();
  await expect(term.resize(10, 10)).rejects.toMatchObject({ code: 'TERMINAL_CLOSED' });
});

test('without a trace, what was typed stays out of messages too', async () => {
  const term = await sh('stty -echo; echo ready; cat >/dev/null', { ready: 'ready', trace: 'off' });
  for (const call of ['type', 'paste', 'write', 'submit'] as const) {
    await term[call]('secret');
  }
  await expect(term.waitFor('never', { timeout: 0 })).rejects.toThrow(
    'Last inputs: type(…), paste(…), write(…), submit(…)',
  );
});

test('after a resize, the kernel gives the size in pixels that CSI 14 t gives', async ({ skip }) => {
  need(skip, 'python3');
  const script = `import fcntl, struct, termios
while input() == '': print(*struct.unpack('4H', fcntl.ioctl(0, termios.TIOCGWINSZ, bytes(8))))`;
  const term = await spawnTerminal('python3', ['-c', script]);
  await term.resize(40, 10);
  await term.press('Enter');
  await expect(term).toContainText('10 40 360 180');
});
