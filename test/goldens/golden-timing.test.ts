// When a golden is taken and when a comparison gives up, in virtual time.
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { expectGolden, type SnapshotOptions } from '../../src/goldens/expect-golden.js';
import type { UpdateMode } from '../../src/goldens/slot.js';
import { parseScreen, renderScreen } from '../../src/index.js';
import { currentScope, type Scope } from '../../src/session/scope.js';
import { screenOf } from '../../src/session/subjects/subject.js';
import { shared } from '../../src/support/shared.js';
import { scripted } from '../helpers/scripted.js';

type Scripted = ReturnType<typeof scripted>;

async function snapshot({ term, clock }: Scripted, mode: UpdateMode, old?: string, options?: SnapshotOptions) {
  let golden = old && String(renderScreen(old, { cols: 20, rows: 3 }));
  const write = (screen: object) => ((golden = String(screen as never)), () => {});
  const images = { keep() {} } as never;
  const store = {
    policy: { mode, count() {} },
    openSlot: () => ({ name: 'It', stored: golden, isTaken: false, images, take: () => () => {}, write }),
  };
  const call = { name: 'snapshot', isNot: false, color: false, scope: undefined };
  const verdict = await clock.run(
    Promise.resolve(expectGolden(call, screenOf(term.session), '', options, () => store)),
  );
  return {
    pass: verdict.pass,
    message: verdict.message(),
    golden,
    text: golden && parseScreen(golden).text(),
    at: Math.round(clock.now()),
  };
}

function showing(steps: Record<number, string>, sleepsFrom = Infinity) {
  const terminal = scripted({ hasProbe: true });
  terminal.probe.stateAt = (time) => (time >= sleepsFrom ? 'idle' : 'unknown');
  for (const [time, text] of Object.entries(steps)) {
    terminal.showAt(Number(time), text);
  }
  return terminal;
}

/** Runs a function as a test of its own that has this much time. */
async function withTimeLimit<T>({ clock }: Scripted, limitMs: number, body: () => Promise<T>) {
  const runner = shared<{ findScope?: () => Scope | undefined }>('scope', () => ({}));
  const { findScope: realScope } = runner;
  const scope = {
    get timeLeftMs() {
      return Math.max(limitMs - clock.now(), 0);
    },
    noteWaitEnded() {},
  };
  runner.findScope = () => scope as Scope;
  return body().finally(() => (runner.findScope = realScope));
}

const warn = vi.fn();
beforeEach(() => {
  const spy = vi.spyOn(console, 'warn').mockImplementation(warn.mockClear());
  return () => spy.mockRestore();
});

const CARETS = {
  'an inverse cell': ['\x1b[?25lab ', '\x1b[?25lab\x1b[7m \x1b[m'],
  'a background over a letter': ['\x1b[?25l\x1b[44mabc\x1b[m', '\x1b[?25l\x1b[44ma\x1b[30;47mb\x1b[39;44mc\x1b[m'],
  'a block': ['\x1b[?25lab', '\x1b[?25lab█'],
  'the cursor': ['ab\x1b[?25l', 'ab\x1b[?25h'],
};

describe.each(Object.entries(CARETS))('of a screen that blinks %s', (_, [off, on]) => {
  const withCaret = String(renderScreen(on, { cols: 20, rows: 3 }));

  test.each([0, 300, 510, 800])('a golden that starts after %i ms has the caret', async (startMs) => {
    for (const [options, limitMs] of [
      [{}, 60_000],
      [{}, 4750],
      [{ after: 'ab' }, 4750],
    ] as const) {
      const terminal = scripted({ hasProbe: true });
      terminal.cycle(500, on, off);
      await terminal.clock.run(terminal.clock.sleep(startMs));
      const { golden } = await withTimeLimit(terminal, limitMs, () => snapshot(terminal, 'new', undefined, options));
      expect(golden).toBe(withCaret);
    }
  });

  test.each([4700, 5200])('a failure after %i ms does not blame the caret', async (timeout) => {
    const terminal = scripted();
    terminal.cycle(500, `new\r\n${on}`, `new\r\n${off}`);
    const { message } = await snapshot(terminal, 'none', `old\n${on}`, { timeout });
    expect(message.split('\n\n')[1]).toBe('It does not match:\n  row 0, cols 0-2: "old" → "new"');
  });
});

describe('a screen that comes and gives way to the one from before the key', () => {
  async function afterKey(steps: Record<number, string>) {
    const terminal = showing(steps);
    terminal.program.print('Menu');
    await terminal.clock.run(terminal.term.press('s'));
    return terminal;
  }

  test.each([
    [{ 1: 'Menu  Saved', 800: 'Menu' }, 60_000],
    [{ 1: 'Menu  Saved', 800: 'Menu' }, 4750],
    [{ 400: 'Menu  Saved', 800: 'Menu' }, 4750],
  ])('is refused: %j in a test of %i ms', async (steps, limitMs) => {
    const terminal = await afterKey(steps);
    const { golden, message } = await withTimeLimit(terminal, limitMs, () => snapshot(terminal, 'new'));
    expect(golden).toBeUndefined();
    expect(message).toContain("For the one that came, pass { after: 'Saved' }.");
  });

  test('is written with after', async () => {
    const terminal = await afterKey({ 1: 'Menu  Saved', 800: 'Menu' });
    expect(await snapshot(terminal, 'new', undefined, { after: 'Saved' })).toMatchObject({
      text: 'Menu  Saved',
      at: 351,
    });
  });

  test('stays under -u if it is stored', async () => {
    const terminal = await afterKey({ 400: 'Menu  Saved', 800: 'Menu' });
    expect(await snapshot(terminal, 'all', 'Menu  Saved')).toMatchObject({ pass: true, text: 'Menu  Saved' });
  });

  test('is passed over if it is as short as a pressed look', async () => {
    expect(await snapshot(await afterKey({ 1: '[Menu]', 300: 'Menu' }), 'new')).toMatchObject({ text: 'Menu' });
  });

  test('is no toast if it comes again and again', async () => {
    const terminal = await afterKey({});
    terminal.cycle(500, 'Menu REC', 'Menu');
    expect(await withTimeLimit(terminal, 4750, () => snapshot(terminal, 'new'))).toMatchObject({ text: 'Menu REC' });
  });
});

describe('a new golden', () => {
  test('passes over states that are shorter than 1,200 ms', async () => {
    const terminal = showing({ 0: 'typed', 1000: 'searching', 1530: 'found' });
    expect(await snapshot(terminal, 'new')).toMatchObject({ text: 'found', at: 2731 });
  });

  test('with after, passes over states that are shorter than 350 ms', async () => {
    const terminal = showing({ 0: 'a pressed', 200: 'a saving', 530: 'a saved', 1000: 'a later' });
    expect(await snapshot(terminal, 'new', undefined, { after: 'a' })).toMatchObject({ text: 'a saved', at: 880 });
  });

  test('is written at once from a program that is proven to stay as it is', async () => {
    expect(await snapshot(showing({ 0: 'menu' }, 0), 'new')).toMatchObject({ text: 'menu', at: 0 });
  });

  test('lasts although the program clears and paints it again', async () => {
    const terminal = scripted();
    for (let time = 0; time < 5000; time += 500) {
      terminal.showAt(time, '');
      terminal.showAt(time + 5, 'menu');
    }
    expect(await snapshot(terminal, 'new')).toMatchObject({ pass: true, text: 'menu', at: 1655 });
  });

  test('is the fullest screen of a slow animation', async () => {
    const terminal = scripted();
    terminal.cycle(250, 'one', 'two', 'three');
    expect(await snapshot(terminal, 'new')).toMatchObject({ pass: true, text: 'three' });
  });

  test('is refused if no screen lasts or comes back', async () => {
    const terminal = scripted();
    terminal.cycle(1000, ...'0123456789'.split('').map((second) => `12:00:0${second}`));
    const { golden, message } = await snapshot(terminal, 'new');
    expect(golden).toBeUndefined();
    expect(message).toMatch(/No screen lasted for 1200 ms[^]*These cells keep changing:\n {2}row 0, col 7/);
  });

  test('is refused for a countdown whose ticks last about 1,200 ms, and is not the tick that came late', async () => {
    const terminal = showing({ 0: '30', 1190: '29', 2380: '28', 3600: '27', 4800: '26', 6000: '25' });
    const { golden, message } = await snapshot(terminal, 'new');
    expect(golden).toBeUndefined();
    expect(message).toContain('No screen lasted for 1500 ms');
  });

  test('is the screen that stays after one that nearly lasted', async () => {
    expect(await snapshot(showing({ 0: 'loading', 1150: 'done' }), 'new')).toMatchObject({ pass: true, text: 'done' });
  });

  test("sees a debounce of a second within a runner's default timeout", async () => {
    const terminal = showing({ 0: 'typed', 1000: 'found' });
    expect(await withTimeLimit(terminal, 4750, () => snapshot(terminal, 'new'))).toMatchObject({ text: 'found' });
  });

  test.each([6, 10, 12])("leaves a test with %i of them within a runner's default timeout", async (count) => {
    const terminal = showing({});
    await withTimeLimit(terminal, 4750, async () => {
      for (let step = 0; step < count; step++) {
        terminal.program.print(`\r${step}`);
        expect(await snapshot(terminal, 'new')).toMatchObject({ text: `${step}` });
      }
    });
    expect(terminal.clock.now()).toBeLessThan(4750);
    expect(warn).toHaveBeenLastCalledWith(expect.stringContaining('It may lack a late change'));
  });

  test("sees each of four debounces within a runner's default timeout, if the program sleeps between them", async () => {
    const terminal = showing({});
    await withTimeLimit(terminal, 4750, async () => {
      await terminal.clock.run(terminal.clock.sleep(700));
      for (let step = 0; step < 4; step++) {
        const dueAt = terminal.clock.now() + 500;
        terminal.program.print(`\x1b[H\x1b[Jtyped ${step}`);
        terminal.showAt(dueAt, `found ${step}`);
        terminal.probe.stateAt = (time) => (time >= dueAt ? 'idle' : 'unknown');
        expect(await snapshot(terminal, 'new')).toMatchObject({ text: `found ${step}` });
      }
    });
    expect(warn).not.toHaveBeenCalled();
  });

  test('is the first settled screen if its `after` goes away', async () => {
    const terminal = showing({ 0: 'pressed', 200: 'saved' });
    expect(await snapshot(terminal, 'new', undefined, { after: 'pressed' })).toMatchObject({
      text: 'pressed',
      at: 200,
    });
  });
});

describe('-u', () => {
  test.each([200, 500, 1000])('leaves a golden that a screen comes back to every %i ms', async (everyMs) => {
    const terminal = scripted();
    terminal.cycle(everyMs, 'off', 'on');
    expect(await snapshot(terminal, 'all', 'on')).toMatchObject({ pass: true, text: 'on' });
  });

  test('does not keep a golden that only flashes by', async () => {
    expect(await snapshot(showing({ 0: 'new', 600: 'old', 650: 'new' }), 'all', 'old')).toMatchObject({ text: 'new' });
  });

  test('changes a golden long before the timeout', async () => {
    const { text, at } = await snapshot(showing({ 0: 'new' }), 'all', 'old', { timeout: 60_000 });
    expect([text, at]).toEqual(['new', 2350]);
  });

  test('changes it at once if the program sleeps', async () => {
    expect(await snapshot(showing({ 0: 'new' }, 0), 'all', 'old')).toMatchObject({ text: 'new', at: 0 });
  });
});

describe('failFast', () => {
  const failFast = true;

  test('fails once the program sleeps', async () => {
    const { pass, at, message } = await snapshot(showing({ 0: 'wrong' }, 300), 'none', 'right', { failFast });
    expect([pass, at < 400]).toEqual([false, true]);
    expect(message).not.toMatch(/timeout|Timed out/);
  });

  test('waits for a program that may still wake', async () => {
    const terminal = showing({ 0: 'loading', 4000: 'right' }, 4000);
    expect(await snapshot(terminal, 'none', 'right', { failFast })).toMatchObject({ pass: true });
  });

  test('does not claim to give up early when the time is nearly over', async () => {
    const { at, message } = await snapshot(showing({ 0: 'wrong' }, 4500), 'none', 'right', { failFast });
    expect(at).toBe(5000);
    expect(message).not.toContain('Gave up early');
  });

  test('by default, the program has to sleep for 1.5 s', async () => {
    const { at } = await snapshot(showing({ 0: 'wrong' }, 300), 'none', 'right');
    expect([at >= 1800, at < 1950]).toEqual([true, true]);
  });

  test.each([{ timeout: 5000 }, { failFast: false }, { after: 'missing' }])(
    '%j keeps the whole wait',
    async (options) => {
      expect(await snapshot(showing({ 0: 'wrong' }, 0), 'none', 'right', options)).toMatchObject({
        pass: false,
        at: 5000,
      });
    },
  );

  test('so does another terminal of the test that works', async () => {
    const terminal = showing({ 0: 'wrong' }, 0);
    const { session } = showing({}).term;
    const spy = vi.spyOn(currentScope()!, 'visibleSessions', 'get').mockReturnValue([session]);
    const result = await snapshot(terminal, 'none', 'right').finally(() => spy.mockRestore());
    expect(result).toMatchObject({ pass: false, at: 5000 });
  });

  test('leaves a wait for a marker its timeout', async () => {
    const { term, probe, endOf } = scripted({ hasProbe: true, failFast });
    probe.stateAt = () => 'idle';
    expect(await endOf(term.waitFor('absent').catch(() => {}))).toBe(5000);
  });
});
