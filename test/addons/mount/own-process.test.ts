import '../../../src/mount.js';
import { stdout as importedStdout } from 'node:process';
import { setTimeout as sleep } from 'node:timers/promises';
import { Text, useInput } from 'ink';
import { createElement as h } from 'react';
import { expect, onTestFinished, test, vi } from 'vitest';
import { mountTerminal, spawnTerminal } from '../../../src/index.js';
import { render } from '../../../src/ink.js';
import { programs } from '../../fixtures/whole-programs.js';
import { fixture } from '../../helpers/helpers.js';

const keptStdout = process.stdout;

// Other versions of Ink are given to the test's process only.
const names = Object.keys(programs).filter((name) => name !== 'ink' || !process.env.TTYSNAP_TEST_RUNNERS);

test.each(names as (keyof typeof programs)[])('%s gives one golden, mounted without io or spawned', async (name) => {
  const options = { cols: 40, rows: 9, ready: 'Name' };
  const mounted = await mountTerminal(() => programs[name](), options);
  const spawned = await spawnTerminal(process.execPath, [fixture('whole-programs.js'), name], options);
  for (const term of [mounted, spawned]) {
    if (name !== 'listr2' && name !== 'ora') {
      await term.press('Enter');
    }
    await expect(term).toHaveExited({ code: 0 });
  }
  expect(String(mounted.screen())).toContain('‹');
  expect(String(mounted.screen())).toBe(String(spawned.screen()));
});

test('twenty mounts at once do not mix their output', async () => {
  const talk = async (index: number) => {
    console.log(`log ${index}`);
    await sleep(index % 5);
    keptStdout.write(`kept ${index}\n`);
    importedStdout.write(`imported ${index}\n`);
    process.stderr.write(`${process.stdout.columns} columns\n`);
  };
  const check = async (_: unknown, index: number) => {
    const term = await mountTerminal(() => talk(index), { cols: 20 + index });
    await term.result;
    const expected = [`log ${index}`, `kept ${index}`, `imported ${index}`, `${20 + index} columns`];
    expect(term.transcript.lines()).toEqual(expected);
  };
  await Promise.all(Array.from({ length: 20 }, check));
});

function Saving({ name }: { name: string }) {
  useInput(() => console.error(`Error: ${name} failed`));
  return h(Text, null, `${name} has ${process.stdout.columns}`);
}

test.each([{}, { patchConsole: true }])('what twenty Ink apps log is on their own screens, with %o', async (ink) => {
  const check = async (_: unknown, index: number) => {
    const term = await render(h(Saving, { name: `app${index}` }), { cols: 30 + index, ink });
    await term.press('s');
    await term.unmount();
    expect(term.transcript.lines()).toEqual([`Error: app${index} failed`, `app${index} has ${30 + index}`]);
  };
  const { log } = console;
  await Promise.all(Array.from({ length: 20 }, check));
  expect(console.log).toBe(log);
});

test('a method of the console that the test has mocked gets the call', async () => {
  const spy = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => spy.mockRestore());
  await (await render(h(Saving, { name: 'app' }))).press('s');
  expect(spy.mock.calls).toEqual([['Error: app failed']]);
});

test('the test itself does not see the terminal', async () => {
  await mountTerminal(() => console.log('up'), { cols: 33 });
  expect([process.stdout.columns, keptStdout.columns]).not.toContain(33);
});

test.each([
  [undefined, 'mountTerminal', 'up x'],
  [false, 'mountTerminal', 'up'],
  [undefined, 'render', 'up'],
  [true, 'render', 'up\nx'],
])('with echo %s, a key that %s does not read leaves %j', async (echo, how, text) => {
  const options = echo === undefined ? {} : { echo };
  const term = await (how === 'render'
    ? render(h(Text, null, 'up'), options)
    : mountTerminal(() => void process.stdout.write('up '), options));
  await term.press('x');
  expect(term.screen().text().trimEnd()).toBe(text);
});
