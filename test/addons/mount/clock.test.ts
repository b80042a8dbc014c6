import '../../../src/mount.js';
import { Text } from 'ink';
import { createElement as h, useEffect, useState } from 'react';
import { expect, test } from 'vitest';
import { mountTerminal, spawnNode } from '../../../src/index.js';
import { render } from '../../../src/ink.js';
import { Project } from '../../helpers/project.js';

const clock = '2026-01-01T09:00:00Z';

function Countdown({ from }: { from: number }) {
  const [left, setLeft] = useState(from);
  useEffect(() => {
    const timer = left > 0 ? setTimeout(() => setLeft(left - 1), 1000) : undefined;
    return () => clearTimeout(timer);
  }, [left]);
  return h(Text, null, `${left} left at ${new Date().toTimeString().slice(0, 8)}`);
}

test('a countdown with one timeout in each effect reaches zero in one advance', async () => {
  const term = await render(h(Countdown, { from: 3 }), { clock });
  await term.clock.advance(3000);
  expect(term.screen().text()).toBe('0 left at 09:00:03');
});

test('each of several mounts has a clock of its own, and the test has the real one', async () => {
  const [early, late] = await Promise.all(
    [clock, '2030-01-01T17:00:00Z'].map((each) => render(h(Countdown, { from: 9 }), { clock: each })),
  );
  await early!.clock.advance(2000);
  expect([early!.screen().text(), late!.screen().text()]).toEqual(['7 left at 09:00:02', '9 left at 17:00:00']);
  expect(Math.abs(Date.now() - (performance.timeOrigin + performance.now()))).toBeLessThan(60_000);
});

test('a wait moves the clock, as it does for a spawned program', async () => {
  const term = await render(h(Countdown, { from: 3 }), { clock });
  expect((await term.waitFor('0 left')).text()).toBe('0 left at 09:00:03');
});

test('after advance, a toast that is still there fails a check of its absence', async () => {
  const term = await render(h(Countdown, { from: 5 }), { clock });
  await term.clock.advance(1000);
  await expect(expect(term).not.toContainText('4 left', { timeout: 500 })).rejects.toThrow('After clock.advance');
});

test('the clock and the seed give the values that they give a spawned program', async () => {
  const show = () => {
    setTimeout(() => console.log(new Date().toString(), Date.now(), Math.random(), crypto.randomUUID()), 1500);
  };
  const project = new Project({ 'show.cjs': `(${String(show)})()` });
  const options = { clock, seed: 7, cols: 200, ready: '2026' };
  const [mounted, spawned] = [
    await mountTerminal(show, options),
    await spawnNode(project.path('show.cjs'), [], options),
  ];
  expect(mounted.screen().text()).toBe(spawned.screen().text());
});

test('the globals are as they were once the last mount has closed', async () => {
  const globals = () => [Date, setTimeout, Math.random, process.env.TZ];
  const before = globals();
  await (await render(h(Countdown, { from: 1 }), { clock, seed: 1 })).close();
  expect(globals()).toEqual(before);
});

test('without the option, the clock is refused', async () => {
  const term = await render(h(Text, null, 'up'));
  await expect(async () => term.clock.advance(1)).rejects.toThrow('needs a virtual clock');
});
