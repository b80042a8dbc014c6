import { expect, test } from 'vitest';
import { scripted } from '../../helpers/scripted.js';

/** When a program that echoes each key gets them. */
async function timesOfKeys({ term, program, clock }: ReturnType<typeof scripted>, ...keys: string[]) {
  program.onInput = (text) => program.print(text === '\x1b' ? '^[' : text);
  await clock.run(term.press(...keys));
  return program.writes.map(({ time }) => Math.round(time));
}

test('without a probe, keys go 12 ms apart', async () => {
  expect(await timesOfKeys(scripted(), 'a', 'b', 'c')).toEqual([0, 12, 24]);
});

test.each([false, true])(
  'the last key waits up to 40 ms for the paint of the one before (probe: %s)',
  async (hasProbe) => {
    const { term, program, clock } = scripted({ hasProbe });
    await clock.run(term.press('a', 'b', 'c'));
    expect(program.writes.map(({ time }) => Math.round(time))).toEqual([0, 12, 52]);
  },
);

test('a key waits until the one before it has been read', async () => {
  const terminal = scripted({ hasProbe: true });
  terminal.probe.hasUnreadInput = async () => terminal.program.writes.length > 0 && terminal.clock.now() < 100;
  const [, second] = await timesOfKeys(terminal, 'a', 'b');
  expect(second).toSatisfy((time: number) => time >= 100 && time <= 125);
});

test('a key waits until the program has stopped computing', async () => {
  const terminal = scripted({ hasProbe: true });
  terminal.probe.stateAt = (time) => (time < 200 ? 'busy' : 'unknown');
  const [, second] = await timesOfKeys(terminal, 'a', 'b');
  expect(second).toSatisfy((time: number) => time >= 200 && time <= 225);
});

test('a key waits for a short timer that the one before it has set, and for the work that follows', async () => {
  const terminal = scripted({ hasProbe: true });
  terminal.probe.stateAt = (time) => (time >= 5 && time < 60 ? 'busy' : 'unknown');
  const [, second] = await timesOfKeys(terminal, 'a', 'b');
  expect(second).toBeGreaterThanOrEqual(60);
});

test('keys follow each other at once to a program that is proven idle', async () => {
  const terminal = scripted({ hasProbe: true });
  terminal.probe.stateAt = () => 'idle';
  expect(await timesOfKeys(terminal, 'a', 'b', 'c')).toEqual([0, 0, 0]);
});

test('a key after a match at first sight waits until the program has stopped computing', async () => {
  const terminal = scripted({ hasProbe: true });
  terminal.probe.stateAt = (time) => (time < 200 ? 'busy' : 'unknown');
  terminal.program.print('menu');
  await expect(terminal.term).toContainText('menu');
  expect((await timesOfKeys(terminal, 'a'))[0]).toBeGreaterThanOrEqual(200);
});

test('without a probe, such a key waits for the rest of the quiet window', async () => {
  const terminal = scripted();
  terminal.program.print('menu');
  await expect(terminal.term).toContainText('menu');
  expect(await timesOfKeys(terminal, 'a', 'b')).toEqual([150, 162]);
});

test('a program that does not read holds up one key, and not each', async () => {
  const terminal = scripted({ hasProbe: true });
  terminal.probe.readsInputAt = Infinity;
  const [, second, third] = await timesOfKeys(terminal, 'a', 'b', 'c');
  expect(second).toSatisfy((time: number) => time >= 250 && time <= 270);
  expect(third).toBe(second);
});

test('a key after Escape waits until the program cannot take the two for one', async () => {
  const [, second] = await timesOfKeys(scripted(), 'Escape', 'j');
  expect(second).toBeGreaterThanOrEqual(650);
});

test('a key after Escape goes at once to a program that is proven idle', async () => {
  const terminal = scripted({ hasProbe: true });
  terminal.probe.stateAt = () => 'idle';
  expect(await timesOfKeys(terminal, 'Escape', 'j')).toEqual([0, 0]);
});

test('calls that are not awaited arrive in order', async () => {
  const { term, program, clock } = scripted();
  await clock.run(Promise.all([term.type('ab'), term.press('Enter'), term.type('c')]));
  expect(program.writes.map(({ text }) => text).join('')).toBe('ab\rc');
});
