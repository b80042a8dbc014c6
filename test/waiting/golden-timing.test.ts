// When a golden is taken and when a comparison gives up, in virtual time.
import { describe, expect, test } from 'vitest';
import { expectGolden, type SnapshotOptions } from '../../src/assert/expect-golden.js';
import type { UpdateMode } from '../../src/assert/slot.js';
import { parseScreen, renderScreen } from '../../src/index.js';
import { screenOf } from '../../src/session/waiting/subject.js';
import { scripted } from '../support/scripted.js';

type Scripted = ReturnType<typeof scripted>;

async function snapshot({ term, clock }: Scripted, mode: UpdateMode, old?: string, options?: SnapshotOptions) {
  let golden = old && String(renderScreen(old, { cols: 20, rows: 3 }));
  const write = (screen: object) => ((golden = String(screen as never)), () => {});
  const store = {
    policy: { mode, count() {} },
    openSlot: () => ({ name: 'It', stored: golden, isTaken: false, take: () => () => {}, write }),
  };
  const call = { name: 'snapshot', isNot: false, color: false, scope: undefined };
  const verdict = await clock.run(
    Promise.resolve(expectGolden(call, screenOf(term.session), '', options, () => store)),
  );
  return {
    pass: verdict.pass,
    message: verdict.message(),
    text: parseScreen(golden!).text(),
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

describe('a new golden', () => {
  test('passes over states that are shorter than 350 ms', async () => {
    const terminal = showing({ 0: 'pressed', 200: 'saving', 530: 'saved' });
    expect(await snapshot(terminal, 'new')).toMatchObject({ text: 'saved', at: 880 });
  });

  test('is written at once from a program that is proven to stay as it is', async () => {
    expect(await snapshot(showing({ 0: 'menu' }, 0), 'new')).toMatchObject({ text: 'menu', at: 0 });
  });

  test('is the first settled screen if none lasts', async () => {
    const terminal = scripted();
    terminal.cycle(250, 'one', 'two', 'three');
    expect(await snapshot(terminal, 'new')).toMatchObject({ pass: true, text: 'one' });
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

  test('fails once the program sleeps, and says why', async () => {
    const { pass, at, message } = await snapshot(showing({ 0: 'wrong' }, 300), 'none', 'right', { failFast });
    expect([pass, at < 400]).toEqual([false, true]);
    expect(message).toContain('Gave up early (failFast): the program sleeps, with no timer due before the timeout.');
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

  test('is off in a green run', async () => {
    expect(await snapshot(showing({ 0: 'wrong' }, 0), 'none', 'right')).toMatchObject({ pass: false, at: 5000 });
  });

  test('leaves a wait for a marker its timeout', async () => {
    const { term, probe, endOf } = scripted({ hasProbe: true, failFast });
    probe.stateAt = () => 'idle';
    expect(await endOf(term.waitFor('absent').catch(() => {}))).toBe(5000);
  });
});
