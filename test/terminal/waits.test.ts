import { expect, test, vi } from 'vitest';
import { spawnTerminal } from '../../src/index.js';
import { errorOf, fixture, need, node, sh } from '../helpers/helpers.js';

const SPINNER = `let n = 0; process.stdout.write('Working   \\n'); setInterval(() => process.stdout.write('\\x1b7\\x1b[1;9H' + '-/|'[n++ % 3] + '\\x1b8'), 5)`;

/** Long enough that no pause on a loaded machine passes for stillness. */
const settle = 1500;

test('waitFor gives the screen once it has settled', async () => {
  const term = await sh('echo one; sleep 0.05; echo two; read x', { settle });
  expect((await term.waitFor('one')).text()).toBe('one\ntwo');
});

test('waitFor gives the last screen that showed the marker', async () => {
  const term = await sh(String.raw`stty -echo; printf Saving; read x; printf '\r\033[KDone'; read x`, {
    ready: 'Saving',
    settle,
  });
  const saving = term.waitFor('Saving');
  await term.press('Enter');
  expect((await saving).text()).toBe('Saving');
});

test('a screen with a masked spinner settles', async () => {
  const term = await node(SPINNER, { mask: { row: 0, col: 8, rows: 1, cols: 1 } });
  expect((await term.waitForSettled()).toString()).toContain('Working ▒');
});

test('an unmasked spinner is named', async () => {
  const term = await node(SPINNER, { ready: 'Working' });
  const { message } = await errorOf(() => term.waitForSettled({ timeout: 3000, settle }));
  expect(message).toMatch(
    /These cells keep changing:\n {2}row 0, col 8 "."\nMask them .* \[\{ row: 0, col: 8, rows: 1, cols: 1 \}\]/,
  );
});

test('a program that has painted nothing is not settled', async () => {
  const term = await sh('read x');
  await expect(term.waitForGone('x', { timeout: 700 })).rejects.toThrow('It has printed nothing');
});

test('a synchronized update that is open for 300 ms is never seen torn', async ({ skip }) => {
  need(skip, 'python3');
  const term = await spawnTerminal('python3', [fixture('two-writes.py'), 'sync', '0.3'], { ready: 'ready' });
  await term.press('x');
  expect((await term.waitFor('first 1', { settle: 0 })).text()).toBe('first 1\nsecond 1');
});

test('an update that is never closed shows after a second', async () => {
  await expect(await sh(String.raw`printf '\033[?2026hstuck'; read x`)).toContainText('stuck');
});

test.each([
  ['an escape sequence', String.raw`printf 'a\033[3'; sleep 0.3; printf '1mb'; read x`, 'ab'],
  ['a character', String.raw`printf 'a\346\227'; sleep 0.3; printf '\245'; read x`, 'a日'],
])('a screen is not settled in the middle of %s', async (_, script, text) => {
  expect((await (await sh(script)).waitForSettled()).text()).toBe(text);
});

test('waitForFrame finds a frame that was replaced in the same chunk, but none from before the input', async () => {
  const term = await sh(String.raw`stty -echo; printf 'Old\rIdle'; read x; printf '\rSaving\r\033[KSaved'; read x`, {
    ready: 'Idle',
  });
  await term.press('Enter');
  await term.waitFor('Saved');
  expect((await term.waitForFrame('Saving')).text()).toBe('Saving');
  await expect(term.waitForFrame('Old', { timeout: 0 })).rejects.toMatchObject({ code: 'WAIT_TIMEOUT' });
  expect(term.frames().map((frame) => frame.text())).toEqual(
    expect.arrayContaining(['Old', 'Idle', 'Saving', 'Saved']),
  );
});

test('a crash fails the wait at once, with the status and the last screen', async () => {
  const term = await sh('echo "Error: no config"; exit 3', { expectExit: { code: 3 } });
  const error = await errorOf(() => term.waitFor('Ready', { timeout: 3_600_000 }));
  expect(error.code).toBe('PROCESS_EXITED');
  expect(error.message).toMatchSnapshot();
});

test('a timeout explains itself', async () => {
  const term = await sh(String.raw`printf 'Total: 3\n\n\n\033[?1;1SPick a tusk\n'; cat`, { rows: 3, ready: 'tusk' });
  await term.type('a');
  await term.waitFor(/^a$/);
  const messages = [];
  for (const marker of ['Pick a task', /Total: \d/]) {
    messages.push((await errorOf(() => term.waitFor(marker, { timeout: 10 }))).message);
  }
  expect(messages.join('\n\n')).toMatchSnapshot();
});

test('a failure names a message that came and went', async () => {
  const term = await sh(String.raw`stty -echo; printf Menu; read x; printf '\rNot now\r\033[KMenu.'; read x`, {
    ready: 'Menu',
  });
  await term.press('Enter');
  await term.waitFor('Menu.');
  await expect(term.waitForExit({ timeout: 0 })).rejects.toThrow('Shown since then, but gone: "Not now"');
});

test('closing ends a pending wait', async () => {
  const term = await sh('read x');
  const waiting = errorOf(() => term.waitFor('x'));
  await term.close();
  expect((await waiting).code).toBe('TERMINAL_CLOSED');
});

test('an async test of the screen is refused', async () => {
  await expect((await sh('read x')).waitFor((async () => false) as never)).rejects.toThrow('cannot be async');
});

test('waits work under fake timers', async () => {
  vi.useFakeTimers();
  try {
    const term = await sh('echo ready; cat', { ready: 'ready' });
    await term.type('ab');
    await expect(term).toMatchScreen(['ready', 'ab']);
    await expect(term.waitFor('x', { timeout: 20 })).rejects.toThrow('Timed out');
    await term.close();
  } finally {
    vi.useRealTimers();
  }
});

test('waitFor ends on a screen that shows a blinking marker, whatever its phase', async () => {
  const blinking = `let n = 0; setInterval(() => process.stdout.write('\\rMenu ' + (n++ % 8 === 0 ? 'new' : '   ')), 20)`;
  const term = await node(blinking);
  expect(await term.waitFor('new', { settle: 600 })).toMatchScreen(['Menu new']);
});
