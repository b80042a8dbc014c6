// When each kind of wait ends, to the millisecond, on a virtual clock. The window is 150 ms and the grace 500 ms.
import { describe, expect, test, vi } from 'vitest';
import { screenOf } from '../../../src/session/subjects/subject.js';
import { wait } from '../../../src/session/waiting/wait.js';
import { scripted } from '../../helpers/scripted.js';

describe('a positive matcher', () => {
  test('ends at the first match', async () => {
    const { term, showAt, endOf } = scripted();
    showAt(40, 'Saved');
    expect(await endOf(expect(term).toContainText('Saved'))).toBe(40);
  });

  test('fails at its timeout', async () => {
    const { term, clock } = scripted();
    await expect(clock.run(expect(term).toContainText('Saved'))).rejects.toThrow('Timed out after 5000 ms');
    expect(clock.now()).toBe(5000);
  });

  test('fails as soon as the program exits', async () => {
    const { term, clock, program } = scripted();
    clock.after(70, () => program.exit({ code: 0, signal: null }));
    await expect(clock.run(expect(term).toContainText('Saved'))).rejects.toThrow('exited with code 0');
    expect(clock.now()).toBe(70);
  });
});

describe('waitFor', () => {
  test('ends one window after the last change', async () => {
    const { term, showAt, endOf } = scripted();
    showAt(40, 'Saved');
    showAt(100, 'Saved 3 files');
    expect(await endOf(term.waitFor('Saved'))).toBe(250);
  });

  test('ends after a grace on a screen that keeps moving', async () => {
    const { term, cycle, endOf } = scripted();
    cycle(50, 'Working /', 'Working -');
    expect(await endOf(term.waitFor('Working'))).toBe(500);
  });

  test('has a grace of three windows where that is longer', async () => {
    const { term, cycle, endOf } = scripted({ settle: 400 });
    cycle(50, 'Working /', 'Working -');
    expect(await endOf(term.waitFor('Working'))).toBe(1200);
  });

  test('gives the last screen that showed a marker which has gone', async () => {
    const { term, showAt, clock } = scripted();
    showAt(10, 'Saving');
    showAt(20, 'Done');
    expect((await clock.run(term.waitFor('Saving'))).text()).toBe('Saving');
    expect(clock.now()).toBe(170);
  });

  test('lets a marker that blinks come back before it ends', async () => {
    const { term, cycle, clock } = scripted();
    cycle(90, 'Ready', '.');
    await clock.run(term.waitFor('Ready'));
    expect(clock.now()).toBe(540);
  });

  test('succeeds at its timeout if the marker was seen', async () => {
    const { term, cycle, endOf } = scripted();
    cycle(50, 'Working /', 'Working -');
    expect(await endOf(term.waitFor('Working', { timeout: 120 }))).toBe(120);
  });
});

describe('.not', () => {
  test('does not pass before anything is painted', async () => {
    const { term, showAt, endOf } = scripted();
    showAt(2000, 'Fine');
    expect(await endOf(expect(term).not.toContainText('Error'))).toBe(2150);
  });

  test('starts its grace again each time the marker comes back', async () => {
    const { term, cycle, clock } = scripted();
    cycle(100, 'a', 'b', 'c', 'Error');
    await expect(clock.run(expect(term).not.toContainText('Error', { timeout: 3950 }))).rejects.toThrow(
      '"Error" is on the screen',
    );
  });

  test('passes after a grace on a screen that keeps moving', async () => {
    const { term, cycle, endOf } = scripted();
    cycle(50, 'a', 'b');
    expect(await endOf(expect(term).not.toContainText('Error'))).toBe(500);
  });
});

test('waitForGone ends after a grace on a screen that keeps moving', async () => {
  const { term, cycle, endOf } = scripted();
  cycle(50, 'a', 'b');
  expect(await endOf(term.waitForGone('Error'))).toBe(500);
});

test('a click on a target that blinks goes after one grace', async () => {
  const { term, program, cycle, endOf } = scripted();
  program.print('\x1b[?1000;1006h');
  cycle(90, 'Save', '.');
  expect(await endOf(term.getByText('Save').click())).toBeLessThan(1000);
});

test('a timeout that is shorter than the grace does not cut the grace short', async () => {
  const { term, cycle, clock } = scripted();
  cycle(50, 'a', 'b');
  await expect(clock.run(term.waitForGone('Error', { timeout: 300 }))).rejects.toThrow('Timed out');
});

describe('a whole screen', () => {
  test('starts its window again at an input that changes nothing', async () => {
    const { term, program, clock, endOf } = scripted();
    program.print('a');
    clock.after(100, () => void term.press('x'));
    expect(await endOf(term.waitForSettled())).toBe(250);
  });

  test('gets no grace', async () => {
    const { term, cycle, clock } = scripted();
    cycle(50, 'a', 'b');
    await expect(clock.run(term.waitForSettled())).rejects.toThrow('These cells keep changing');
    expect(clock.now()).toBe(5000);
  });

  test('settles although masked cells move', async () => {
    const { term, cycle, endOf } = scripted({ mask: /\d/ });
    cycle(50, 'at 1', 'at 2');
    expect(await endOf(term.waitForSettled())).toBe(150);
  });

  test('does not settle inside a synchronized update, until that has been open for a second', async () => {
    const { term, program, endOf } = scripted();
    program.print('a\x1b[?2026hb');
    expect(await endOf(term.waitForSettled())).toBe(1150);
  });

  test('is settled once the program has exited', async () => {
    const { term, program, clock, endOf } = scripted();
    program.print('a');
    clock.after(5, () => program.exit({ code: 0, signal: null }));
    expect(await endOf(term.waitForSettled())).toBe(5);
  });
});

describe('with a probe', () => {
  const probed = (stateAt: (time: number) => 'busy' | 'idle' | 'unknown') => {
    const terminal = scripted({ hasProbe: true });
    terminal.probe.stateAt = stateAt;
    terminal.program.print('a');
    return terminal;
  };

  test('a program that is proven idle settles at once', async () => {
    const { term, endOf } = probed(() => 'idle');
    expect(await endOf(term.waitForSettled())).toBe(0);
  });

  test('time in which the program waits for a CPU does not count', async () => {
    const { term, probe, endOf } = probed((time) => (time < 3000 ? 'busy' : 'unknown'));
    probe.cpuShare = 0.01;
    expect(await endOf(term.waitForSettled())).toBeGreaterThanOrEqual(3150);
  });

  test('a busy loop settles after a second of processor time and a window', async () => {
    const { term, endOf } = probed(() => 'busy');
    expect(await endOf(term.waitForSettled())).toSatisfy((time: number) => time >= 1150 && time < 1200);
  });

  test('a screen that stood still passes at the timeout, however busy the program was', async () => {
    const { term, probe, endOf } = probed(() => 'busy');
    probe.cpuShare = 0.01;
    expect(await endOf(term.waitForSettled())).toBe(5000);
  });

  test("an agent's wait takes its whole window although the program is idle", async () => {
    const { term, endOf } = probed(() => 'idle');
    expect(await endOf(wait(screenOf(term.session), { goal: 'lastingWindow', test: () => true }))).toBe(150);
  });

  test('a late answer proves nothing after output that left the screen as it was', async () => {
    const { term, probe, showAt, endOf } = probed(() => 'idle');
    probe.answerDelayMs = 30;
    showAt(10, 'a');
    expect(await endOf(term.waitForSettled())).toBe(60);
  });

  test('a late answer proves nothing of output that came meanwhile', async () => {
    const { term, probe, showAt, clock } = probed(() => 'idle');
    probe.answerDelayMs = 30;
    showAt(10, 'b');
    expect((await clock.run(term.waitForSettled())).text()).toBe('b');
    expect(clock.now()).toBe(60);
  });
});

test('a wait gives up at its timeout while it reads a long transcript, and a later one goes on from there', async () => {
  const { term, program, clock } = scripted({ scrollback: 100_000 });
  program.print(`${'line\r\n'.repeat(20_000)}end`);
  // Each look at the clock takes a tenth of a second.
  let time = 0;
  const slowClock = vi.spyOn(clock, 'now').mockImplementation(() => (time += 100));
  await expect(term.transcript.waitFor('end', { timeout: 500, settle: 0 })).rejects.toThrow('was still being read');
  slowClock.mockRestore();
  await clock.run(term.transcript.waitFor('end'));
  expect(term.transcript.lines()).toHaveLength(20_001);
});
