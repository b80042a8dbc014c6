// The screen view, on the page of a diff.
import { expect, test, type TestContext } from 'vitest';
import { renderScreen } from '../../src/index.js';
import { dragOver, openPage, rowsOf, selectedText } from '../support/browser.js';
import { snap } from '../support/diff.js';
import { Project } from '../support/project.js';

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
  await page.emulateMedia({ colorScheme: 'light' });
  const after = page.locator('figure').last();
  await dragOver(page, after.locator('.row').first(), after.locator('.row').last());
  expect(await selectedText(page)).toBe('INFO  日本 │  5 ms\n\nend');
  const background = () => after.locator('.sheet').evaluate((sheet) => sheet.style.background);
  expect(await background()).toBe('rgb(22, 24, 29)');
  await page.selectOption('#theme', 'light');
  expect(await background()).toBe('rgb(255, 255, 255)');
});

test('160 columns are stacked, at 7 px or more', async (context) => {
  const page = await openDiff(context, { 'a 1': golden('0123456789', 160) }, { 'a 1': golden('9876543210', 160) });
  const boxOf = async (index: number) => (await page.locator('.row span').nth(index).boundingBox())!;
  await expect.poll(async () => (await boxOf(0)).width / 10).toBeCloseTo(7, 0);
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
