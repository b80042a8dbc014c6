// The screen view, on the page of a diff.
import type { Locator } from 'playwright-core';
import { expect, test, type TestContext } from 'vitest';
import { renderScreen } from '../../../src/index.js';
import { dragOver, openPage, rowsOf, selectedText } from '../../helpers/browser.js';
import { snap } from '../../helpers/diff.js';
import { Project } from '../../helpers/project.js';

const golden = (text: string, cols = 40, rows = 3) => renderScreen(`\x1b[?25l${text}`, { cols, rows }).toString();

async function openDiff(context: TestContext, before: Record<string, string>, after: Record<string, string>) {
  const project = new Project({ 'a.snap': snap(before) });
  await project.commit();
  project.write({ 'a.snap': snap(after) });
  await project.cli('diff', '--html', 'diff.html');
  return openPage(context, `file://${project.path('diff.html')}`);
}

test('text is copied as it stands, and white text can be seen in a light browser', async (context) => {
  const text = '\x1b[97mINFO\x1b[m  日本 │  \x1b[1m5 ms\n\n\x1b[mend';
  const page = await openDiff(context, { 'a 1': golden('old') }, { 'a 1': golden(text) });
  expect(await page.evaluate(`matchMedia('(prefers-color-scheme: light)').matches`)).toBe(true);
  const after = page.locator('figure').last();
  await dragOver(page, after.locator('.row').first(), after.locator('.row').last());
  expect(await selectedText(page)).toBe('INFO  日本 │  5 ms\n\nend');
  const background = () => after.locator('.sheet').evaluate((sheet) => sheet.style.background);
  expect(await background()).toBe('rgb(22, 24, 29)');
  await page.selectOption('#theme', 'light');
  expect(await background()).toBe('rgb(255, 255, 255)');
});

test('160 columns are stacked, at 6 px or more', async (context) => {
  const page = await openDiff(context, { 'a 1': golden('0123456789', 160) }, { 'a 1': golden('9876543210', 160) });
  const boxOf = async (index: number) => (await page.locator('.row span').nth(index).boundingBox())!;
  await expect.poll(async () => (await boxOf(0)).width / 10).toBeCloseTo(6, 0);
  expect((await boxOf(1)).x).toBe((await boxOf(0)).x);
  await page.keyboard.press('w');
  await expect.poll(async () => (await boxOf(0)).width / 10).toBeGreaterThan(7.4);
});

test('a change beyond the right edge is scrolled into view', async (context) => {
  const page = await openDiff(context, { 'a 1': golden('\x1b[290Gold', 300) }, { 'a 1': golden('\x1b[290Gnew', 300) });
  await expect.poll(async () => (await page.locator('.marks').last().boundingBox())!.x).toBeLessThan(1250);
});

test('the overlay marks changes, and lines up screens of different sizes', async (context) => {
  const page = await openDiff(context, { 'a 1': golden('same\nold', 20) }, { 'a 1': golden('same\nnew', 160, 9) });
  await page.keyboard.press('2');
  const boxOf = (index: number) => page.locator('.stack').getByText('same').nth(index).boundingBox();
  await expect.poll(async () => (await boxOf(0))!.width).toBeLessThan(36);
  expect(await boxOf(1)).toEqual(await boxOf(0));
  expect(await page.locator('.stack .marks').count()).toBe(2);
});

test('a filter shows the member that it matched, and a reload keeps the place', async (context) => {
  const all = (word: string, other: string) => ({
    'first 1': golden(`${word} one`),
    'second 1': golden(`${word} two`),
    'other 1': golden(other),
  });
  const page = await openDiff(context, all('old', 'a'), all('new', 'b'));
  await page.keyboard.type('/second \n3');
  const shown = () => rowsOf(page.locator('.pair'));
  expect(await shown()).toEqual(['old two', 'new two']);
  await page.reload();
  expect([await shown(), await page.locator('.veil').count()]).toEqual([['old two', 'new two'], 2]);
  await page.fill('#filter', '');
  await page.getByRole('button', { name: 'other 1' }).click();
  await page.reload();
  expect(await shown()).toEqual(['a', 'b']);
});

test('two screens of 80 columns stand side by side in a window of 1,280 px', async (context) => {
  const page = await openDiff(context, { 'a 1': golden('old', 80, 80) }, { 'a 1': golden('new', 80, 80) });
  const [before, after] = await Promise.all([0, 1].map((index) => page.locator('figure').nth(index).boundingBox()));
  expect(after!.y).toBe(before!.y);
  await expect
    .poll(() =>
      page
        .locator('.screen')
        .last()
        .evaluate((node) => node.scrollWidth - node.clientWidth),
    )
    .toBe(0);
});

test('an entry opens at its first change, and n goes to the next, also after a dropdown', async (context) => {
  const tall = (word: string) => golden(`\x1b[100H${word} one\x1b[250H${word} two`, 40, 300);
  const page = await openDiff(context, { 'a 1': tall('old') }, { 'a 1': tall('new') });
  const isInView = async (text: string) => {
    const { y } = (await page.locator('.row', { hasText: text }).boundingBox())!;
    return y > 0 && y < 780;
  };
  await expect.poll(() => isInView('new one')).toBe(true);
  await page.focus('#theme');
  await page.keyboard.press('n');
  expect([await isInView('new one'), await isInView('new two')]).toEqual([false, true]);
});

test('the page says what the terminal does: a lost word, a lookalike and an exit code', async (context) => {
  const all = (version: string, rest: string, lastName: string) => ({
    'a 1': golden(`Acme ${version}\nfirst`),
    [lastName]: golden(`Acme ${version}\nthe second page of all`),
    'c 1': golden(`Acme ${version}\nreally ${rest}`),
  });
  const after = { ...all('v2', 'delete', 'renamed 1'), 'd 1': 'transcript exit 3\n│ hello' };
  const page = await openDiff(context, all('v1', 'do delete', 'b 1'), after);
  await page.keyboard.press('j');
  expect(await page.textContent('.changes')).toContain('"do" removed');
  await page.keyboard.press('j');
  expect(await page.textContent('.headline')).toContain('Like the removed a.snap › b 1');
  await page.keyboard.press('j');
  expect(await page.textContent('figcaption')).toContain('exit 3');
});

const isInSight = (locator: Locator) =>
  locator.evaluate((node) => {
    const { x, y, height } = node.getBoundingClientRect();
    const top = node.ownerDocument.elementFromPoint(x + 3, y + Math.min(height / 2, 8));
    return top !== null && (node.contains(top) || top.contains(node)) && top.tagName !== 'HTML';
  });

test('the title, the problems and the changes stay in sight above a change far down', async (context) => {
  const tall = (word: string) => golden(`\x1b[250H${word} one`, 40, 300);
  const page = await openDiff(context, { 'a 1': tall('old'), 'b 1': '1' }, { 'a 1': tall('new'), 'b 1': '2' });
  await expect.poll(() => isInSight(page.locator('.row', { hasText: 'new one' }))).toBe(true);
  for (const selector of ['h2', '#problems', '.changes', 'figcaption']) {
    expect(await isInSight(page.locator(selector).first()), selector).toBe(true);
  }
});

test('n scrolls sideways, and ends at the exit code', async (context) => {
  const lines = (word: string, code: number) => `transcript exit ${code}\n│ ${word}1 ${'x '.repeat(200)}${word}2`;
  const page = await openDiff(context, { 'a 1': lines('old', 0) }, { 'a 1': lines('new', 3) });
  const scrolled = () => page.locator('.screen').evaluateAll((nodes) => nodes.map((node) => node.scrollLeft > 1000));
  await page.keyboard.press('n');
  expect(await scrolled()).toEqual([true, true]);
  await page.keyboard.press('n');
  expect(await page.textContent('.current')).toContain('exit 3');
  await page.keyboard.type('pp');
  expect(await scrolled()).toEqual([false, false]);
});

test('the filter finds the changed text of any entry', async (context) => {
  const before = { 'a 1': golden('Save worked'), 'b 1': golden('\x1b[32mok') };
  const after = { 'a 1': golden('Save failed'), 'b 1': golden('\x1b[31mok'), 'c 1': golden('Welcome') };
  const page = await openDiff(context, before, after);
  for (const [words, name] of [
    ['save failed', 'a 1'],
    ['green → red', 'b 1'],
    ['welcome', 'c 1'],
  ]) {
    await page.fill('#filter', words);
    expect(await page.locator('#list button:visible span.cut').allTextContents()).toEqual([name]);
  }
});

test('a wide frame pushes "After" down only while it is shown', async (context) => {
  const events = [
    [0, 'r', '300x3'],
    [1, 'o', 'wide'],
    [2, 'm', 'one'],
    [3, 'r', '40x3'],
    [4, 'm', 'two'],
    [5, 'o', '!'],
  ];
  const cast = [{ version: 2, width: 40, height: 3 }, ...events].map((line) => JSON.stringify(line)).join('\n');
  const project = new Project({ 'a.cast': cast });
  await project.cli('show', 'a.cast', '--html', 'a.html');
  const page = await openPage(context, `file://${project.path('a.html')}`);
  const [before, after] = await Promise.all([0, 1].map((index) => page.locator('figure').nth(index).boundingBox()));
  expect(after!.y).toBe(before!.y);
});

test('a screen is drawn on the background that its program has set', async (context) => {
  const on = (color: string) =>
    golden('a').replace('screen', 'screen v2').replace('hidden', `hidden background ${color}`);
  const page = await openDiff(context, { 'a 1': on('#ff0000') }, { 'a 1': on('#0000ff') });
  const backgrounds = await page.locator('.sheet').evaluateAll((sheets) => sheets.map(({ style }) => style.background));
  expect(backgrounds).toEqual(['rgb(255, 0, 0)', 'rgb(0, 0, 255)']);
});

test('the page of show names its goldens', async (context) => {
  const project = new Project({ 'a.snap': snap({ '<b>first 1': golden('a'), 'second 1': golden('b') }) });
  await project.cli('show', 'a.snap', '--html', 'a.html');
  const page = await openPage(context, `file://${project.path('a.html')}`, /favicon/);
  expect(await page.locator('figcaption').allTextContents()).toEqual(['<b>first 1', 'second 1']);
});
