import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import '../../../src/mount.js';
import { Text } from 'ink';
import { createElement, useEffect, useState, version } from 'react';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { assertGolden } from '../../../src/assert.js';
import { render } from '../../../src/ink.js';
import { scratch } from '../../helpers/helpers.js';
import { failure } from '../../helpers/matchers.js';

const lines = (count: number) => Array.from({ length: count }, (_, index) => `line ${index + 1}.`);
const list = (count: number) => createElement(Text, null, lines(count).join('\n'));

test.each([23, 24, 31, 1200])('a component of %i lines is seen whole, also as it grows and shrinks', async (count) => {
  const term = await render(list(count));
  await expect(term).toMatchScreen(lines(count));
  expect(await failure(() => expect(term).not.toContainText('line 1.', { timeout: 0 }))).toContain('is on the screen');
  // Ink 5 leaves rows behind when what was taller than the window shrinks.
  for (const next of version.startsWith('18.') ? [count + 9] : [count + 9, 2, count]) {
    await term.rerender(list(next));
    await expect(term).toMatchScreen(lines(next));
  }
});

test.each([2, 31])('the golden of %i lines has as many rows', async (count) => {
  const path = join(scratch(), 'a.screen');
  vi.stubEnv('TTYSNAP_UPDATE', '1');
  onTestFinished(() => void vi.unstubAllEnvs());
  await assertGolden(await render(list(count)), path);
  expect(readFileSync(path, 'utf8')).toMatch(`screen 80x${count} `);
});

test('a golden with blank rows passes, but not for a component that has grown past it or into it', async () => {
  const path = join(scratch(), 'a.screen');
  writeFileSync(path, String((await render(list(2), { rows: 24 })).screen()));
  await expect(await render(list(2))).toMatchScreenFile(path);
  for (const count of [3, 31]) {
    const term = await render(list(count));
    expect(await failure(() => assertGolden(term, path, { timeout: 0 }))).toContain('line 3.');
  }
});

test('with rows, the screen scrolls as a terminal does', async () => {
  expect((await render(list(31), { rows: 5 })).screen().rows).toBe(5);
});

describe.each([{}, { clock: 0 }])('the golden of a component that shows nothing, with %j', (options) => {
  function Late({ delayMs }: { delayMs?: number }) {
    const [isThere, setIsThere] = useState(false);
    useEffect(() => void (delayMs && setTimeout(() => setIsThere(true), delayMs)), [delayMs]);
    return isThere ? createElement(Text, null, 'Here') : null;
  }

  async function goldenOf(delayMs?: number) {
    const path = join(scratch(), 'a.screen');
    vi.stubEnv('TTYSNAP_UPDATE', '1');
    onTestFinished(() => void vi.unstubAllEnvs());
    await assertGolden(await render(createElement(Late, { delayMs }), { cols: 4, ...options }), path);
    return readFileSync(path, 'utf8');
  }

  test('is blank if nothing more will come', async () => {
    expect(await goldenOf()).toContain('│    │');
  });

  test('has what comes soon', async () => {
    expect(await goldenOf('clock' in options ? 100 : 500)).toContain('│Here│');
  });

  test('is refused while the component still waits', async () => {
    await expect(goldenOf(60_000)).rejects.toThrow(
      "has not come yet.\nTo wait for it, pass { after: 'some of its text' }.",
    );
  });
});
