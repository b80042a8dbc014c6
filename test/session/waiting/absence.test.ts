// `.not` judges the settled screen. It waits longer only for what was there before the key, or a check has found since.
import { describe, expect, test } from 'vitest';
import { mountTerminal, type Terminal } from '../../../src/index.js';
import { sh } from '../../helpers/helpers.js';
import { failure } from '../../helpers/matchers.js';
import { scripted } from '../../helpers/scripted.js';

/** A program that showed `before` and got a key at the time 0. `answer` says what it shows when. */
async function afterKey(before: string, answer: Record<number, string>) {
  const terminal = scripted({ hasProbe: true });
  terminal.program.print(before);
  await terminal.clock.run(terminal.term.press('Enter'));
  for (const [time, text] of Object.entries(answer)) {
    terminal.showAt(Number(time), text);
  }
  return terminal;
}

const ERROR = '\x1b]2;Error\x07\x1b[?1000h\x1b[1mError\x1b[m';
const FINE = '\x1b]2;Fine\x07\x1b[?1000lFine';
type Check = (term: Terminal) => PromiseLike<unknown>;

describe.each<[string, Check, Check]>([
  ['toContainText', (term) => expect(term).toContainText('Error'), (term) => expect(term).not.toContainText('Error')],
  [
    'toContainOnRow',
    (term) => expect(term).toContainOnRow(0, 'Error'),
    (term) => expect(term).not.toContainOnRow(0, 'Error'),
  ],
  [
    'toBeOnScreen',
    (term) => expect(term.getByText('Error')).toBeOnScreen(),
    (term) => expect(term.getByText('Error')).not.toBeOnScreen(),
  ],
  [
    'a count of 0',
    (term) => expect(term.getByText('Error')).toHaveMatchCount(1),
    (term) => expect(term.getByText('Error')).toHaveMatchCount(0),
  ],
  ['toHaveTitle', (term) => expect(term).toHaveTitle('Error'), (term) => expect(term).not.toHaveTitle('Error')],
  ['toHaveMode', (term) => expect(term).toHaveMode('mouse'), (term) => expect(term).not.toHaveMode('mouse')],
  ['toMatchScreen', (term) => expect(term).toMatchScreen('Error'), (term) => expect(term).not.toMatchScreen('Error')],
  [
    'a transcript',
    (term) => term.transcript.waitFor('Error'),
    (term) => expect(term.transcript).not.toContainText('Error'),
  ],
])('%s', (_, isThere, isAbsent) => {
  test('does not wait out what the key has brought, and gives the line that would', async () => {
    const { term, clock } = await afterKey(FINE, { 10: ERROR, 3000: FINE });
    expect(await failure(() => clock.run(isAbsent(term)))).toMatch(/If it is meant to go by itself, .*: await /);
    expect(Math.round(clock.now())).toBe(160);
  });

  test('waits for what was there before the key', async () => {
    const { term, endOf } = await afterKey(ERROR, { 3000: FINE });
    expect(await endOf(isAbsent(term))).toBe(3150);
  });

  test('waits for what a check has found', async () => {
    const { term, clock, endOf } = await afterKey(FINE, { 10: ERROR, 3000: FINE });
    await clock.run(isThere(term));
    expect(await endOf(isAbsent(term))).toBe(3150);
  });
});

test.each<[string, Check]>([
  ['a longer text', (term) => expect(term).toContainText('Loading files')],
  ['a pattern', (term) => term.waitFor(/Load/)],
  ['a predicate', (term) => term.waitFor((screen) => screen.row(0).startsWith('Loading'))],
  ['a frame', (term) => term.waitForFrame('Loading')],
  ['a transcript', (term) => expect(term.transcript).toContainText('Loading')],
])('text counts as found by %s', async (_, find) => {
  const { term, clock, endOf } = await afterKey('menu', { 10: 'Loading files', 1000: 'Done' });
  await clock.run(find(term));
  expect(await endOf(expect(term).not.toContainText('Loading'))).toBe(1150);
});

test.each<[string, Check]>([
  ['other text', (term) => expect(term).toContainText('Saved')],
  ['a wait for the screen', (term) => term.waitForSettled()],
])('text that only stood beside it is not found by %s', async (_, find) => {
  const { term, clock } = await afterKey('menu', { 10: 'Saved. Error', 3000: 'Saved.' });
  await clock.run(find(term));
  expect(await failure(() => clock.run(expect(term).not.toContainText('Error')))).toContain(
    "write: await term.waitForGone('Error');",
  );
});

test('what goes before the screen has settled is absent', async () => {
  const { term, endOf } = await afterKey('menu', { 10: 'Loading', 100: 'Done' });
  expect(await endOf(expect(term).not.toContainText('Loading'))).toBe(250);
});

test('beside a spinner, new text gets one grace', async () => {
  const { term, cycle, clock } = await afterKey('menu', {});
  cycle(50, 'Error /', 'Error -');
  await expect(clock.run(expect(term).not.toContainText('Error'))).rejects.toThrow('meant to go by itself');
  expect(Math.round(clock.now())).toBe(500);
});

test.each([4350, 4450, 4550, 4650])('text that blinks is not absent at a timeout of %i ms', async (timeout) => {
  const { term, cycle, clock } = await afterKey('Error', {});
  cycle(100, 'Error', 'a', 'b', 'c');
  await expect(clock.run(expect(term).not.toContainText('Error', { timeout }))).rejects.toThrow('Timed out');
});

test('a style is waited for while its text is not there yet', async () => {
  const { term, endOf } = await afterKey('menu', { 10: 'Wait', 1000: 'Saved' });
  expect(await endOf(expect(term.getByText('Saved')).not.toHaveCellStyle({ bold: true }))).toBe(1150);
});

describe('beyond the screen', () => {
  const FILLER = '\r\n.'.repeat(5);
  async function afterPrinting(before: string, answer: string, options = {}) {
    const terminal = scripted({ hasProbe: true, ...options });
    terminal.program.print(before);
    terminal.program.onInput = () => terminal.program.print(answer);
    await terminal.clock.run(terminal.term.press('Enter'));
    const isAbsent = () => terminal.clock.run(expect(terminal.term).not.toContainText('Error'));
    return { ...terminal, isAbsent };
  }

  test('a line that has come and scrolled off since the key is seen', async () => {
    const { isAbsent } = await afterPrinting('$ make', `\r\nError${FILLER}`);
    expect(await failure(isAbsent)).toMatchSnapshot();
  });

  test('it is seen after a clear, too', async () => {
    const { isAbsent } = await afterPrinting(`Error${FILLER}`, `\x1b[H\x1b[2J\x1b[3JError${FILLER}`);
    await expect(isAbsent()).rejects.toThrow('has scrolled off');
  });

  test('a line that had scrolled off before the key is not', async () => {
    await (await afterPrinting(`Error${FILLER}`, FILLER)).isAbsent();
  });

  test('nor is a line that the key has pushed off the screen', async () => {
    await (await afterPrinting('Error\r\n$ more', FILLER)).isAbsent();
  });

  test('nor one that a smaller window has', async () => {
    const { term, clock, isAbsent } = await afterPrinting('Error\r\ntwo', '\r\nthree');
    await clock.run(term.resize(20, 1));
    await isAbsent();
  });

  test('lines that are lost prove nothing', async () => {
    const { isAbsent } = await afterPrinting('$ make', `\r\nError${FILLER}`, { scrollback: 1 });
    await expect(isAbsent()).rejects.toThrow('More than the scrollback limit of 1 row');
  });

  test('a pipe counts from the last key on', async () => {
    const term = await sh('echo up; read x; echo Error >&2; echo one; read x; echo two; read x', {
      stderr: 'pipe',
      ready: 'up',
    });
    await term.submit();
    await expect(term).toContainText('one');
    await expect(expect(term).not.toContainText('Error')).rejects.toThrow('gone to a pipe');
    await term.submit();
    await expect(term).not.toContainText('Error');
  });
});

describe('on a virtual clock', () => {
  /** The key t shows a toast for four seconds, and no key dismisses it. */
  const start = (firstPaintMs = 0) =>
    mountTerminal(
      ({ stdin, stdout }) => {
        const show = (text: string) => stdout.write(`\x1b[H\x1b[J${text}`);
        stdin.setRawMode(true).on('data', (key) => {
          if (String(key) === 't') {
            show('Toast');
            setTimeout(() => show('Menu'), 4000);
          }
        });
        setTimeout(() => show('Menu'), firstPaintMs);
      },
      { clock: 0 },
    );

  test('the clock is not run until new text goes', async () => {
    const term = await start();
    await term.press('t');
    await expect(expect(term).not.toContainText('Toast')).rejects.toThrow("await term.waitForGone('Toast');");
  });

  test('nor until text goes that the key was to take away', async () => {
    const term = await start();
    await term.press('t');
    await expect(term).toContainText('Toast');
    await term.press('d');
    await expect(expect(term).not.toContainText('Toast', { timeout: 4000 })).rejects.toThrow('waitForGone');
    expect(term.clock.now()).toBeLessThanOrEqual(150);
  });

  test('it is run for text that a check has found', async () => {
    const term = await start();
    await term.press('t');
    await expect(term).toContainText('Toast');
    await expect(term).not.toContainText('Toast');
    expect(term.clock.now()).toBe(4150);
  });

  test('it is run until the first paint', async () => {
    const term = await start(2000);
    await expect(term).not.toContainText('Toast');
    expect(term.clock.now()).toBe(2150);
  });
});
