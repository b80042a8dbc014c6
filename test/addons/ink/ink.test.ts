import '../../../src/mount.js';
import { Box, Static, Text, useApp, useInput } from 'ink';
import React, { act, createElement as h, lazy, Suspense, useEffect, useLayoutEffect, useState, version } from 'react';
import { expect, onTestFinished, test, vi } from 'vitest';
import { render } from '../../../src/ink.js';
import { Menu } from '../../fixtures/components.js';
import { join } from 'node:path';
import { assertGolden } from '../../../src/assert.js';
import { adviseMatcher, endingError } from '../../../src/session/verdict/verdict.js';
import { load } from '../../../src/support/package.js';
import { scratch } from '../../helpers/helpers.js';
import { writeFileSync } from 'node:fs';

const error = new Error('its own');

// ttysnap finds React with `require`, which the alias for another version does not reach.
load('react');
load.cache[load.resolve('react')]!.exports = React;

test('a mock has been called when press resolves, with 20 terminals at once', async () => {
  const pick = async (_: unknown, downs: number) => {
    const onPick = vi.fn();
    const term = await render(h(Menu, { onPick }));
    for (let step = 0; step < downs; step++) {
      await term.press('Down');
    }
    await term.press('Enter');
    expect(onPick.mock.calls).toEqual([[['Build', 'Test', 'Deploy'][downs % 3]]]);
  };
  await Promise.all(Array.from({ length: 20 }, pick));
});

test('rerender changes the props and keeps the state', async () => {
  const term = await render(h(Menu));
  await term.press('Down');
  await term.rerender(h(Menu, { title: 'Again' }));
  expect(term.screen().text()).toMatch(/Again[^]*> Test/);
});

test('unmount runs the cleanup, and restores the terminal', async () => {
  const cleanup = vi.fn();
  const term = await render(h(() => (useEffect(() => cleanup, []), h(Menu))));
  await term.unmount();
  expect(cleanup).toHaveBeenCalledOnce();
  await expect(term).toHaveRestoredTerminal();
});

test('Ctrl+C ends it, unless an option for Ink says otherwise', async () => {
  const [plain, staying] = [await render(h(Menu)), await render(h(Menu), { ink: { exitOnCtrlC: false } })];
  await Promise.all([plain.interrupt(), staying.interrupt()]);
  expect([plain.isAlive, staying.isAlive]).toEqual([false, true]);
});

test('an exit in the first render is noticed, and its error is the result', async () => {
  function Quitting() {
    const { exit } = useApp();
    useLayoutEffect(() => exit(error), [exit]);
    return h(Text, null, 'bye');
  }
  await expect((await render(h(Quitting))).result).rejects.toBe(error);
});

test('static output is in the transcript', async () => {
  const items = Array.from({ length: 9 }, (_, index) => `done ${index}`);
  const term = await render(h(Static, { items, children: (item: any) => h(Text, { key: item }, item) }), { rows: 3 });
  expect(term.transcript.lines()).toEqual(items);
});

function Failing({ when }: { when: string }) {
  const [isPressed, setPressed] = useState(false);
  useInput(() => {
    if (when === 'handler') {
      throw error;
    }
    setPressed(true);
  });
  useEffect(() => {
    if (when === 'effect' && isPressed) {
      throw error;
    }
  });
  if (when === 'first render' || (when === 'later render' && isPressed)) {
    throw error;
  }
  return h(Text, null, 'ready');
}

test.each(['first render', 'later render', 'handler', 'effect'])(
  'an error in a %s is thrown as it is',
  async (when) => {
    await expect(render(h(Failing, { when })).then((term) => term.press('a'))).rejects.toBe(error);
  },
);

function Toast({ ms }: { ms: number }) {
  const [text, setText] = useState('idle');
  useInput((_, key) => setText(key.escape ? 'escaped' : 'saving'));
  useEffect(() => {
    if (text === 'saving') {
      setTimeout(() => setText('saved'), ms);
    }
  }, [text, ms]);
  return h(Text, null, text);
}

test('each of several trees waits for the timer of its own effect', async () => {
  const texts = await Promise.all(
    [100, 200, 300].map(async (ms) => {
      await using term = await render(h(Toast, { ms }), { settle: 3_600_000 });
      await term.press('s');
      return (await term.waitForSettled()).text();
    }),
  );
  expect(texts).toEqual(['saved', 'saved', 'saved']);
});

test('under fake timers, each key is painted, and the test moves the time', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const term = await render(h(Toast, { ms: 5000 }));
  await term.press('s');
  await expect(term).toMatchScreen('saving');
  vi.advanceTimersByTime(5000);
  await expect(term).toMatchScreen('saved');
});

test('what is no element is refused', async () => {
  await expect(render(Menu as never)).rejects.toThrow('must be an element');
});

test('a component that throws leaves the console as it was', async () => {
  const before = Object.getOwnPropertyDescriptor(console, 'log')!.value;
  function Bad(): never {
    throw error;
  }
  await expect(render(h(Bad))).rejects.toThrow(error);
  expect(Object.getOwnPropertyDescriptor(console, 'log')!.value).toBe(before);
});

test("React's own act gives no warning", async () => {
  vi.stubGlobal('IS_REACT_ACT_ENVIRONMENT', true);
  const warn = vi.spyOn(console, 'error');
  onTestFinished(() => void [vi.unstubAllGlobals(), warn.mockRestore()]);
  const term = await act(() => render(h(Menu)));
  await act(() => term.press('Down'));
  await term.press('Down');
  await expect(term).toContainText('> Deploy');
  await act(() => term.unmount());
  expect(warn.mock.calls).toEqual([]);
});

test('typing overtakes a debounce, which has fired once when it resolves', async () => {
  const search = vi.fn();
  let timer: NodeJS.Timeout | undefined;
  function Search() {
    useInput(() => {
      clearTimeout(timer);
      timer = setTimeout(search, 40);
    });
    return h(Text, null, 'Search');
  }
  await (await render(h(Search))).type('abc');
  expect(search).toHaveBeenCalledTimes(1);
});

test("a clock works under the runner's fake timers", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  function Year() {
    const [ticks, setTicks] = useState(0);
    useEffect(() => void setTimeout(setTicks, 1000, 1), []);
    const year = new Intl.DateTimeFormat('en', { year: 'numeric' }).format();
    return h(Text, null, `${year} ${new Date().getFullYear()} ${ticks} ${performance.now()}`);
  }
  const term = await render(h(Year), { clock: '2001-06-01T00:00:00Z' });
  await term.clock.advance(1000);
  expect(term.screen().text()).toBe('2001 2001 1 1000');
});

test.each([
  ['an indent', h(Box, { marginTop: 1, marginLeft: 2 }, h(Text, null, 'a')), '\n  a', '\n    a'],
  ['a colour', h(Text, { color: 'red' }, 'a'), '\x1b[31ma\x1b[39m', 'a'],
  ['a blank last line', h(Box, { marginBottom: 1 }, h(Text, null, 'a')), 'a\n', 'a'],
  ['a missing blank line', h(Text, null, 'a'), 'a', 'a\n'],
  ['an empty frame', h(Box), '', '\n'],
])('an exact frame tells %s', async (_, element, right, wrong) => {
  const term = await render(element);
  await expect(term).toMatchScreen(right, { exact: true });
  expect(() => expect(term.screen()).toMatchScreen(wrong, { exact: true })).toThrow('Received');
});

test.runIf(version.startsWith('19.'))("React's own delay before it replaces a fallback runs on the clock", async () => {
  const Late = lazy(async () => {
    await new Promise((resolve) => setTimeout(resolve, 100));
    return { default: () => h(Text, null, 'loaded') };
  });
  const element = h(Suspense, { fallback: h(Text, null, 'loading') }, h(Late));
  const term = await render(element, { clock: '2026-01-01T09:00:00Z', ink: { concurrent: true } });
  await term.clock.advance(400);
  expect(term.screen()).toMatchScreen('loaded');
});

test('an exact comparison with another render, or with a golden, tells a blank line at the end', async () => {
  const plain = await render(h(Text, null, 'a'), { cols: 3 });
  const spaced = await render(h(Box, { marginBottom: 1 }, h(Text, null, 'a')), { cols: 3 });
  await expect(spaced).toMatchScreen(spaced.screen(), { exact: true });
  expect(() => expect(spaced.screen()).toMatchScreen(plain.screen(), { exact: true })).toThrow('Received');
  expect(() => expect(plain.screen()).toMatchScreen(spaced.screen(), { exact: true })).toThrow('Received');
  const goldenPath = join(scratch(), 'a.screen');
  writeFileSync(goldenPath, 'screen 3x1 cursor hidden\n┌───┐\n│a  │\n└───┘\n');
  await assertGolden(plain, goldenPath, { exact: true });
  await assertGolden(spaced, goldenPath);
  await expect(assertGolden(spaced, goldenPath, { exact: true, failFast: true })).rejects.toThrow('3x2');
});

function BadCleanup() {
  useEffect(
    () => () => {
      throw error;
    },
    [],
  );
  return h(Text, null, 'a');
}

test('what the cleanup of an effect throws fails unmount', async () => {
  await expect((await render(h(BadCleanup))).unmount()).rejects.toBe(error);
});

test.runIf(version.startsWith('19.'))('it also fails a test that leaves the unmounting to its end', async () => {
  const { session } = await render(h(BadCleanup));
  await session.close();
  expect(endingError(session, adviseMatcher)?.message).toContain('its own');
  session.noteEndingStated();
});
