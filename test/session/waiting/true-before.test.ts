// A check that was true before the last key must hold on the settled screen.
import { describe, expect, test } from 'vitest';
import { mountTerminal, type Terminal } from '../../../src/index.js';
import { sh } from '../../helpers/helpers.js';
import { scripted } from '../../helpers/scripted.js';

/** A menu that has got a key at the time 0. `answer` says what it shows when. */
async function afterKey(answer: Record<number, string>) {
  const terminal = scripted({ hasProbe: true });
  terminal.program.print('> Build');
  await terminal.clock.run(terminal.term.press('Up'));
  for (const [time, text] of Object.entries(answer)) {
    terminal.showAt(Number(time), text);
  }
  return terminal;
}

describe.each<[string, (term: Terminal) => PromiseLike<unknown>]>([
  ['toContainText', (term) => expect(term).toContainText('> Build')],
  ['toContainOnRow', (term) => expect(term).toContainOnRow(0, '> Build')],
  ['toHaveCursor', (term) => expect(term).toHaveCursor({ col: 7 })],
  ['toBeOnScreen', (term) => expect(term.getByText('> Build')).toBeOnScreen()],
  ['toHaveCellStyle', (term) => expect(term.getByText('Build')).toHaveCellStyle({ bold: false })],
  ['waitFor', (term) => term.waitFor('> Build')],
  ['a transcript', (term) => expect(term.transcript).toContainText('> Build')],
])('%s', (_, check) => {
  test('fails if the answer takes the text away', async () => {
    const { term, clock } = await afterKey({ 100: '> Deploy' });
    await expect(clock.run(check(term))).rejects.toThrow('Timed out after 5000 ms');
  });

  test('passes once the screen has settled', async () => {
    const { term, endOf } = await afterKey({ 100: '> Build' });
    expect(await endOf(check(term))).toBe(150);
  });

  test('passes if the text goes and comes back', async () => {
    const { term, endOf } = await afterKey({ 100: 'Wait', 900: '> Build' });
    expect(await endOf(check(term))).toBeGreaterThanOrEqual(900);
  });
});

test('new text passes at first sight', async () => {
  const { term, endOf } = await afterKey({ 20: 'Working', 30: 'Done' });
  expect(await endOf(expect(term).toContainText('Working'))).toBe(20);
});

test('a screen that keeps moving gets one grace for each key, and not one for each check', async () => {
  const { term, cycle, endOf } = await afterKey({});
  cycle(50, '> Build /', '> Build -');
  expect(await endOf(expect(term).toContainText('> Build'))).toBe(500);
  expect(await endOf(expect(term).toContainText('Build'))).toBe(500);
});

test('text that blinks passes', async () => {
  const { term, cycle, endOf } = await afterKey({});
  cycle(90, '> Build', '.');
  expect(await endOf(expect(term).toContainText('> Build'))).toBeLessThan(1000);
});

test('a timeout that is shorter than the window is no reason to fail', async () => {
  const { term, endOf } = await afterKey({});
  expect(await endOf(expect(term).toContainText('> Build', { timeout: 20 }))).toBe(20);
});

test('a predicate may throw on the screen from before the key', async () => {
  const { term, program, clock } = await afterKey({});
  program.print('\r3 done ');
  const shown = await clock.run(term.waitFor((screen) => screen.find(/\d/)!.text === '3'));
  expect(shown.text()).toBe('3 done');
});

test('a key that is not awaited counts too', async () => {
  const { term, program, clock, showAt } = scripted();
  program.print('> Build');
  showAt(100, '> Deploy');
  const both = Promise.all([term.press('Up'), expect(term).toContainText('> Build')]);
  await expect(clock.run(both)).rejects.toThrow('"> Build" is not on the screen');
});

test('a transcript from now on knows what it had before the key', async () => {
  const { term, program, clock, showAt } = scripted({ hasProbe: true });
  const later = term.transcript.fromNow();
  program.print('> Build');
  await clock.run(term.press('Up'));
  showAt(100, '> Deploy');
  await expect(clock.run(expect(later).toContainText('> Build'))).rejects.toThrow('is not in the transcript');
});

test('a transcript keeps the numbers of the lines that had scrolled off before the key', async () => {
  const { term, program, clock } = scripted({ hasProbe: true });
  program.print('0\r\n1\r\n2\r\n3\r\n4\r\n> Build');
  await clock.run(term.press('Up'));
  clock.after(100, () => program.print('\r> Deploy'));
  await expect(clock.run(expect(term.transcript).toContainOnRow(5, '> Build'))).rejects.toThrow('"> Deploy"');
});

test("a pipe's last line from before the key does not pass for the last one now", async () => {
  const script = 'echo up >&2; echo one; read x; sleep 0.05; echo two';
  const term = await sh(script, { stdout: 'pipe', ready: 'up' });
  await term.stdout.waitFor('one', { settle: 0 });
  await term.submit();
  await expect(expect(term.stdout).toContainOnRow(-1, 'one', { settle: 30_000 })).rejects.toThrow('Received: "two"');
});

describe('on a virtual clock', () => {
  /** Each key shows its count `delayMs` later, below a title, and a ticker shows the time. */
  const start = (delayMs: number, title = (_count: number) => 'Title') =>
    mountTerminal(
      ({ stdin, stdout }) => {
        let count = 0;
        const paint = () => stdout.write(`\x1b[H\x1b[J${title(count)}\ncount ${count}`);
        stdin.setRawMode(true).on('data', () => setTimeout(() => (count++, paint()), delayMs));
        paint();
      },
      { clock: 0, ready: 'Title' },
    );

  test('it sees what a timer of 40 ms brings', async () => {
    const term = await start(40, (count) => (count > 0 ? 'Wiped' : 'Title'));
    await term.press('a');
    await expect(expect(term).toContainText('Title', { timeout: 100 })).rejects.toThrow('is not on the screen');
  });

  test('it leaves a later timer alone', async () => {
    const term = await start(41, (count) => (count > 0 ? 'Wiped' : 'Title'));
    await term.press('a');
    await expect(term).toContainText('Title');
    expect(term.clock.now()).toBe(150);
  });

  test('it runs no timer once the test has moved the clock', async () => {
    const term = await start(30);
    await term.press('a');
    await term.clock.advance(29);
    await expect(term).toContainText('count 0');
    expect(term.clock.now()).toBe(179);
  });

  test.each<[string, (term: Awaited<ReturnType<typeof start>>) => PromiseLike<unknown>]>([
    ['advance', (term) => term.clock.advance(1000)],
    ['two short advances', (term) => term.clock.advance(20).then(() => term.clock.advance(20))],
    ['a wait for the screen', (term) => term.waitForSettled()],
    ['a wait for old text', (term) => term.waitFor('Title')],
    ['a wait for what the timer has brought', (term) => term.waitFor('count 1')],
    [
      'a matcher, and then a wait',
      (term) =>
        expect(term)
          .toContainText('count 1')
          .then(() => term.waitForSettled()),
    ],
    ['a key, and then advance', (term) => term.press('b').then(() => term.clock.advance(500))],
  ])('after it, %s leaves the clock where it would be without it', async (_, goOn) => {
    const checked = await start(30);
    await checked.press('a');
    await expect(checked).toContainText('Title');
    expect(checked.screen()).toContainText('count 1');
    await goOn(checked);

    const unchecked = await start(30);
    await unchecked.press('a');
    await goOn(unchecked);
    expect(checked.clock.now()).toBe(unchecked.clock.now());
  });

  test('however much time is borrowed, a wait sees the answer to the last key', async () => {
    const term = await start(30);
    for (let count = 0; count < 8; count++) {
      await term.press('a');
      await expect(term).toContainText('Title');
    }
    await term.press('a');
    expect(await term.waitForSettled()).toContainText('count 9');
  });
});
