// An input resolves once the program has read it and stopped working, and a check may look back at what showed meanwhile.
import { describe, expect, test, vi } from 'vitest';
import { mountTerminal } from '../../../src/index.js';
import { deferred } from '../../../src/support/clock.js';
import { hasProbe, sh } from '../../helpers/helpers.js';
import { scripted } from '../../helpers/scripted.js';

function busyUntil(endMs: number) {
  const terminal = scripted({ hasProbe: true });
  terminal.program.print('menu');
  terminal.probe.stateAt = (time) => (time < endMs ? 'busy' : 'unknown');
  return terminal;
}

const between = (least: number, most: number) => (time: number) => time >= least && time <= most;

describe('with a probe, an input', () => {
  test('waits until it is read', async () => {
    const { term, probe, program, clock, endOf } = scripted({ hasProbe: true });
    probe.hasUnreadInput = async () => program.writes.length > 0 && clock.now() < 100;
    expect(await endOf(term.press('a'))).toSatisfy(between(100, 110));
  });

  test.each(['press', 'resize'])('by %s waits until the program has stopped computing', async (call) => {
    const { term, endOf } = busyUntil(200);
    expect(await endOf(call === 'press' ? term.press('a') : term.resize(9, 9))).toSatisfy(between(200, 210));
  });

  test('waits for no timer', async () => {
    const { term, showAt, endOf } = busyUntil(0);
    showAt(5, 'late');
    expect(await endOf(term.press('a'))).toBe(0);
  });

  test('gives a program that never rests 250 ms, once', async () => {
    const { term, endOf } = busyUntil(Infinity);
    const first = await endOf(term.press('a'));
    expect(first).toSatisfy(between(250, 260));
    expect(await endOf(term.press('b'))).toBe(first);
  });

  test('waits again once such a program has rested', async () => {
    const { term, probe, clock, endOf } = busyUntil(300);
    await clock.run(term.press('a'));
    await clock.run(clock.sleep(400 - clock.now()));
    probe.stateAt = (time) => (time < 600 && term.session.input.actionCount > 1 ? 'busy' : 'unknown');
    expect(await endOf(term.press('b'))).toSatisfy(between(600, 610));
  });
});

describe('without a probe, an input', () => {
  test('waits for an answer and a pause of 12 ms', async () => {
    const { term, showAt, endOf } = scripted();
    showAt(30, 'one');
    showAt(40, 'two');
    expect(await endOf(term.press('a'))).toBe(52);
  });

  test('waits no longer than settle', async () => {
    const silent = scripted();
    expect(await silent.endOf(silent.term.press('a'))).toBe(150);
    const chatty = scripted();
    chatty.cycle(10, 'a', 'b');
    expect(await chatty.endOf(chatty.term.press('a'))).toBe(150);
  });

  test('waits for all of settle with commands, and again after each call', async () => {
    const { term, program, clock, showAt, endOf } = scripted();
    const stubs = { lastEventAt: -Infinity, isInTransit: false, isHandling: false };
    Object.assign(program, { stubs });
    showAt(1, 'Pushing');
    clock.after(100, () => (stubs.lastEventAt = 100));
    expect(await endOf(term.press('a'))).toBe(250);
  });
});

describe.runIf(hasProbe)('an input that brings calls of stubs', () => {
  test('resolves after the last of them', async () => {
    const git = vi.fn();
    const term = await sh('echo up; while read x; do git 1; git 2; git 3; done', { commands: { git }, ready: 'up' });
    for (let round = 1; round <= 10; round++) {
      await term.submit();
      expect(git).toHaveBeenCalledTimes(3 * round);
    }
  });

  test('resolves although a handler is held back, and a check that was true then passes', async () => {
    const answer = deferred<string>();
    const commands = { git: () => answer.promise };
    const term = await sh('echo Title; read x; git; clear; echo Gone', { commands, ready: 'Title' });
    await term.submit();
    await expect(term).toContainText('Title');
    answer.resolve('');
    await expect(expect(term).toContainText('Title', { settle: 30_000 })).rejects.toThrow('│Gone');
  });
});

describe('what showed while a key was awaited', () => {
  async function afterAnswer(answer: Record<number, string>) {
    const terminal = busyUntil(200);
    for (const [time, text] of Object.entries(answer)) {
      terminal.showAt(Number(time), text);
    }
    await terminal.clock.run(terminal.term.press('Enter'));
    return terminal;
  }
  const WORK = { 1: 'Working', 50: 'Saving', 100: 'Done' };

  test('is seen by matchers, in its order', async () => {
    const { term, clock } = await afterAnswer(WORK);
    await expect(term).toContainText('Working');
    await expect(term.transcript).toContainText('Saving');
    await expect(clock.run(expect(term).toContainText('Working'))).rejects.toThrow('Timed out');
  });

  test('is seen by waitFor', async () => {
    const { term, clock } = await afterAnswer(WORK);
    expect((await clock.run(term.waitFor('Working'))).text()).toBe('Working');
  });

  test('is not seen once the screen has settled', async () => {
    const { term, clock } = await afterAnswer(WORK);
    await clock.run(term.waitForSettled());
    await expect(clock.run(expect(term).toContainText('Working'))).rejects.toThrow('Timed out');
  });

  test('is not seen by a check that comes much later', async () => {
    const { term, clock } = await afterAnswer(WORK);
    await clock.run(clock.sleep(151));
    await expect(clock.run(expect(term).toContainText('Working'))).rejects.toThrow('Timed out');
  });

  test('is not seen if it was overwritten within the same paint', async () => {
    const { term, clock } = await afterAnswer({ 1: 'Saved', 2: 'Failed' });
    await expect(clock.run(expect(term).toContainText('Saved'))).rejects.toThrow('Timed out');
  });

  test('does not pass a check that was true before the key', async () => {
    const { term, clock } = await afterAnswer({ 1: 'menu, working', 100: 'Done' });
    await expect(clock.run(expect(term).toContainText('menu'))).rejects.toThrow('Timed out');
  });

  test('is not seen in a mount, whose input resolves when all is dealt with', async () => {
    const term = await mountTerminal(({ stdin, stdout }) => {
      stdin.setRawMode(true).on('data', () => {
        stdout.write('Saved');
        setTimeout(() => stdout.write('\rFailed'), 20);
      });
    });
    await term.press('s');
    await expect(expect(term).toContainText('Saved', { timeout: 50 })).rejects.toThrow('is not on the screen');
  });
});
