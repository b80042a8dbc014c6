import '../../../src/mount.js';
import { Text, useInput } from 'ink';
import { createContext, createElement as h, useContext, useState, useSyncExternalStore, version } from 'react';
import { expect, onTestFinished, test, vi } from 'vitest';
import { render, renderHook } from '../../../src/ink.js';
import { Menu } from '../../fixtures/components.js';

const Theme = createContext('none');
const wrapper = ({ children }: any) => h(Theme.Provider, { value: 'dark' }, children);

test('a wrapper stands around the element, and around the next one', async () => {
  const Label = ({ text }: any) => h(Text, null, `${text} ${useContext(Theme)}`);
  const term = await render(h(Label, { text: 'one' }), { wrapper });
  await expect(term).toMatchScreen('one dark');
  await term.rerender(h(Label, { text: 'two' }));
  await expect(term).toMatchScreen('two dark');
});

test('a hook gets keys, props and providers', async () => {
  function useCount(step: number) {
    const [count, setCount] = useState(0);
    useInput(() => setCount(count + step));
    return { count, theme: useContext(Theme), reset: () => setCount(0) };
  }
  const hook = await renderHook(useCount, { wrapper, initialProps: 1 });
  await hook.press('a', 'b');
  await hook.rerender(10);
  await hook.press('c');
  expect(hook.current).toMatchObject({ count: 12, theme: 'dark' });
  await hook.act(() => hook.current.reset());
  expect(hook.current.count).toBe(0);
});

test('a hook that throws rejects with its error', async () => {
  const error = new Error('no provider');
  const useFailing = () => {
    throw error;
  };
  await expect(renderHook(useFailing)).rejects.toBe(error);
});

test('React asks for no act', async () => {
  vi.stubGlobal('IS_REACT_ACT_ENVIRONMENT', true);
  const warn = vi.spyOn(console, 'error');
  onTestFinished(() => void (vi.unstubAllGlobals(), warn.mockRestore()));
  const term = await render(h(Menu));
  await term.press('Down');
  await term.unmount();
  expect(warn).not.toHaveBeenCalled();
  expect(Reflect.get(globalThis, 'IS_REACT_ACT_ENVIRONMENT')).toBe(true);
});

test('a component that renders null is an empty screen', async () => {
  const term = await render(h(() => null));
  await expect(term).not.toContainText('anything');
  expect((await term.waitForSettled()).text()).toBe('');
});

// React 18 renders at once, within the test's own call.
test.skipIf(version.startsWith('18.'))(
  'a store that the test changes is painted on each of its terminals',
  async () => {
    const listeners = new Set<() => void>();
    let value = 'old';
    const subscribe = (listener: () => void) => (listeners.add(listener), () => void listeners.delete(listener));
    const Shown = () => h(Text, null, `${useSyncExternalStore(subscribe, () => value)} ${process.stdout.columns}`);
    const [narrow, wide] = [await render(h(Shown), { cols: 20 }), await render(h(Shown), { cols: 50 })];
    value = 'new';
    listeners.forEach((listener) => listener());
    await expect(narrow).toMatchScreen('new 20');
    await expect(wide).toMatchScreen('new 50');
  },
);

test("Escape arrives by itself under the runner's fake timers", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const keys: string[] = [];
  await (
    await renderHook(() => useInput((text, key) => void keys.push(key.escape ? 'Escape' : `${text} ${key.meta}`)))
  ).press('Escape', 'a');
  expect(keys).toEqual(['Escape', 'a false']);
});
