// The dashboard's page, used at a person's speed while output goes on.
import { once } from 'node:events';
import type { Page } from 'playwright-core';
import { expect, onTestFinished, test, type TestContext } from 'vitest';
import { serve } from '../../../src/dashboard.js';
import { copiedText, dragOver, openPage, rowsOf, selectedText } from '../../helpers/browser.js';
import { start, startDashboard } from '../../helpers/dashboard.js';
import { node, sh } from '../../helpers/helpers.js';
import { sixel } from '../../helpers/images.js';
import { Project, RunnerProject, SOME_RUNNERS } from '../../helpers/project.js';

/** 1,200 lines at once, and then 20 a second. */
const LOGGER = `let n = 0;
  const log = () => console.log('\\x1b[32mINFO\\x1b[m  row ' + ++n + '    took \\x1b[1m5 ms\\x1b[m');
  while (n < 1200) log();
  setInterval(log, 50);`;

async function openOwn(context: TestContext) {
  const { url, stop } = await serve();
  onTestFinished(stop);
  return openPage(context, url);
}

async function enlarge(page: Page, text = '') {
  await page.locator('.pane', { hasText: text }).click();
  await page.locator('#zoom-scrollback .row').first().waitFor({ state: 'attached' });
}

/** Waits until ten more lines have reached the page. */
async function moreOutput(page: Page) {
  const lastRow = async () => Number(/row (\d+)/.exec((await rowsOf(page.locator('.pane'))).at(-1)!)![1]);
  const goal = (await lastRow()) + 10;
  await expect.poll(lastRow).toBeGreaterThanOrEqual(goal);
}

test('a click that lasts 100 ms on a busy pane is never lost', async (context) => {
  await node(LOGGER.replace('1200', '10'), { ready: 'row 10' });
  const page = await openOwn(context);
  await page.locator('.pane .row').first().waitFor();
  const box = (await page.locator('.pane .screen').boundingBox())!;
  for (let click = 0; click < 10; click++) {
    await page.mouse.click(box.x + 20, box.y + 30, { delay: 100 });
    expect(await page.locator('#zoom').isVisible()).toBe(true);
    await page.keyboard.press('Escape');
  }
});

test('a selection holds while output goes on, and a row is copied as one line', async (context) => {
  await node(LOGGER, { ready: 'row 12' });
  const page = await openOwn(context);
  await enlarge(page);
  const box = (await page.locator('#zoom-screen').boundingBox())!;
  await page.mouse.move(box.x + 9, box.y + 16);
  await page.mouse.down();
  await moreOutput(page);
  await page.mouse.move(box.x + 350, box.y + 34, { steps: 20 });
  await page.mouse.up();
  const selected = await selectedText(page);
  expect(selected).toMatch(/^INFO {2}row \d+ {4}took 5 ms\nINFO {2}row \d+ {4}took 5 ms$/);
  await moreOutput(page);
  expect(await selectedText(page)).toBe(selected);

  const held = await rowsOf(page.locator('#zoom-screen'));
  await page.getByRole('button', { name: 'Paused' }).click();
  await expect.poll(() => rowsOf(page.locator('#zoom-screen'))).not.toEqual(held);
});

test('a full scrollback stays under a reader who has scrolled up, and says what it lacks', async (context) => {
  await node(LOGGER, { ready: 'row 12' });
  const page = await openOwn(context);
  await enlarge(page);
  await page.mouse.move(640, 400);
  await page.mouse.wheel(0, -3000);
  await page.getByRole('button', { name: 'Paused' }).waitFor();
  const rows = await rowsOf(page.locator('#zoom-scrollback'));
  await moreOutput(page);
  const inView = () => page.evaluate(`document.elementFromPoint(640, 400).closest('.row').textContent`);
  const seen = await inView();
  await moreOutput(page);
  expect([await inView(), await rowsOf(page.locator('#zoom-scrollback'))]).toEqual([seen, rows]);
  const first = Number(/row (\d+)/.exec(rows[0])![1]);
  expect(await page.textContent('#zoom-earlier')).toBe(`${first - 1} earlier rows not shown`);
});

test('the button of a paused pane lets the output go on for a reader who has scrolled up', async (context) => {
  await node(LOGGER, { ready: 'row 12' });
  const page = await openOwn(context);
  await enlarge(page);
  await page.mouse.move(640, 400);
  await page.mouse.wheel(0, -3000);
  const follow = page.locator('#zoom-follow');
  await follow.click();
  expect(await follow.isVisible()).toBe(false);
  const held = await rowsOf(page.locator('#zoom-screen'));
  await expect.poll(() => rowsOf(page.locator('#zoom-screen'))).not.toEqual(held);
});

test('nothing looks live once the dashboard is frozen, stopped or restarted', async (context) => {
  const project = new Project({ 'a.mjs': `import { spawnTerminal } from 'ttysnap'; await spawnTerminal('cat');` });
  const { child, url } = await startDashboard(project);
  start(project, ['a.mjs']);
  const page = await openPage(context, url, /ERR_|403|establish a connection/);
  await page.locator('.pane[data-state=running]').click();
  const isStale = async (warning: string) => {
    await page.locator('#zoom-warning', { hasText: warning }).waitFor();
    expect(await page.locator('.state').allTextContents()).toEqual(Array(2).fill('unknown: not connected'));
  };
  child.kill('SIGSTOP');
  await isStale('does not answer');
  child.kill('SIGCONT');
  await page.locator('#zoom-state', { hasText: 'running' }).waitFor();
  child.kill();
  await once(child, 'exit');
  await isStale('Not connected');
  await startDashboard(project, '--port', new URL(url).port);
  await isStale('The dashboard was restarted. Open the new URL');
});

test('an enlarged pane tells that its process is gone, and which rows never came', async (context) => {
  const project = new Project({
    'a.mjs': `import { spawnTerminal } from 'ttysnap'; await spawnTerminal('sh', ['-c', 'seq 30; cat'], { rows: 6 });`,
  });
  const page = await openPage(context, (await startDashboard(project)).url);
  const child = start(project, ['a.mjs']);
  await page.locator('.pane .row', { hasText: '30' }).waitFor();
  child.kill('SIGKILL');
  await page.locator('.pane', { hasText: 'its process is gone' }).click();
  expect(await page.textContent('#zoom-state')).toBe('its process is gone');
  // The page knows of the gap once the scrollback has come.
  await page.locator('#zoom-gap').waitFor();
  expect(await page.textContent('#zoom-gap')).toBe('25 rows not received');
});

test('an enlarged pane tells of the exit', async (context) => {
  const term = await sh('read x; exit 3');
  const page = await openOwn(context);
  await page.locator('.pane').click();
  await term.submit();
  await expect(term).toHaveExited({ code: 3 });
  await page.locator('#zoom-state', { hasText: 'exited with code 3' }).waitFor();
});

test.for(SOME_RUNNERS)(
  "under %s, a pane has its test's result and whole scrollback, and the filter finds it",
  async (runner, context) => {
    const project = new RunnerProject(runner, {
      'shop.test.js': `
      test('waits for the page', async () => { await expect(await sh('until [ -e seen ]; do sleep 0.05; done')).toHaveExited({ code: 0 }); });
      test('expects code 2', async () => { await expect(await sh('exit 2')).toHaveExited({ code: 2 }); });
      test('closes early', async () => { await (await sh('cat')).close(); });
      describe('checkout', () => {
        test('refunds', async () => { await (await sh('seq 50')).waitForExit(); throw new Error('no money came back'); });
      });`,
    });
    const page = await openPage(context, (await startDashboard(project)).url);
    const run = project.test();
    await page.locator('.pane').waitFor();
    project.write({ seen: '' });
    await run;
    await page.locator('.pane[data-state=failed]').waitFor();
    expect(await page.locator('.pane .state').allTextContents()).toEqual([
      'test failed · exited with code 0',
      'test passed · exited with code 0',
      'test passed · exited with code 2',
      'test passed',
    ]);
    for (const [words, summary] of [
      ['checkout refunds', '1 of 4 terminals, 0 running, 1 failed'],
      ['shop.test.js ', '4 terminals, 0 running, 1 failed'],
      ['FAILED', '1 of 4 terminals, 0 running, 1 failed'],
    ]) {
      await page.fill('#filter', words);
      await page.locator('#summary', { hasText: new RegExp(`^${summary}$`) }).waitFor();
    }
    await enlarge(page, 'refunds');
    expect(await page.textContent('#zoom-message')).toBe('no money came back');
    expect(await rowsOf(page.locator('#zoom'))).toEqual(Array.from({ length: 50 }, (_, index) => String(index + 1)));
    await dragOver(page, page.locator('#zoom-scrollback .row').last(), page.locator('#zoom-screen .row').first());
    expect(await copiedText(page)).toBe('48\n49');
  },
);

test('a tab that exits at once keeps its name, a phone can read it, and the URL needs no last slash', async (context) => {
  const project = new Project();
  const page = await openPage(context, (await startDashboard(project)).url.slice(0, -1));
  await page.setViewportSize({ width: 375, height: 700 });
  await project.cli('open', 'quick', '--', 'echo', 'hello');
  onTestFinished(async () => void (await project.cli('close', '--all')));
  await page.locator('.pane', { hasText: 'tab quick' }).click();
  const cellWidth = async (within: string) =>
    (await page.locator(`${within} .row span`).first().boundingBox())!.width / 5;
  await expect.poll(() => cellWidth('.pane')).toBeLessThan(5);
  await expect.poll(() => cellWidth('#zoom-screen')).toBeCloseTo(6, 0);
});

test('Escape in the filter brings back all panes, ended ones too', async (context) => {
  await (await sh('echo over')).waitForExit();
  const page = await openOwn(context);
  await page.locator('.pane').waitFor();
  await page.keyboard.type('/nothing');
  await page.locator('.pane').waitFor({ state: 'hidden' });
  await page.keyboard.press('Escape');
  await page.locator('.pane').waitFor();
  expect(await page.inputValue('#filter')).toBe('');
});

test('an enlarged pane never has a hole above its screen', async (context) => {
  await node(LOGGER.replace('50)', '10)'), { ready: 'row 12' });
  const page = await openOwn(context);
  await enlarge(page);
  for (let look = 0; look < 30; look++) {
    const numbers = (await rowsOf(page.locator('#zoom'))).map((row) => Number(/row (\d+)/.exec(row)?.[1])).slice(0, -1);
    expect(numbers.at(-1)! - numbers[0]).toBe(numbers.length - 1);
  }
});

test('the top of a screen that is taller than the window can be watched live', async (context) => {
  const term = await sh(`while read word; do printf '\x1b[Htop %s\x1b[90H' $word; done`, { rows: 100 });
  await term.submit('one');
  const page = await openOwn(context);
  await page.locator('.pane', { hasText: 'top one' }).click({ position: { x: 20, y: 20 } });
  await expect.poll(() => page.locator('#zoom-body').evaluate((body) => body.scrollTop)).toBeGreaterThan(0);
  await page.locator('#zoom-body').evaluate((body) => body.scrollTo({ top: 0 }));
  await term.submit('two');
  const top = page.locator('#zoom-screen .row', { hasText: 'top two' });
  await top.waitFor();
  expect((await top.boundingBox())!.y).toBeGreaterThan(0);
});

test('a pane has its test first, keeps the focus as it moves, and stays clear of the header', async (context) => {
  const script = `import { spawnTerminal } from 'ttysnap';
    for (let n = 0; n < 11; n++) await spawnTerminal('cat');
    const last = await spawnTerminal('sh', ['-c', 'echo last; read x; exit 1']);
    process.stdin.on('data', () => last.submit());`;
  const project = new Project({ 'a.mjs': script });
  const page = await openPage(context, (await startDashboard(project)).url);
  const child = start(project, ['a.mjs']);
  const last = page.locator('.pane', { hasText: 'echo last' });
  await last.focus();
  child.stdin.write('\n');
  await page.locator('.pane[data-state=failed]:first-child').waitFor();
  expect(await last.evaluate((node) => node === node.ownerDocument.activeElement)).toBe(true);
  const header = (await page.locator('header').boundingBox())!;
  expect((await last.boundingBox())!.y).toBeGreaterThanOrEqual(header.y + header.height);

  await sh('cat');
  const own = await openOwn(context);
  expect(await own.locator('.pane strong').textContent()).toMatch(/^a pane has its test first/);
});

test('a pane whose process does not answer says so, until it does', async (context) => {
  const project = new Project({ 'a.mjs': `import { spawnTerminal } from 'ttysnap'; await spawnTerminal('cat');` });
  const page = await openPage(context, (await startDashboard(project)).url);
  const child = start(project, ['a.mjs']);
  await page.locator('.pane[data-state=running]').waitFor();
  child.kill('SIGSTOP');
  await page.locator('.pane', { hasText: 'its process does not answer' }).waitFor();
  child.kill('SIGCONT');
  await page.locator('.pane[data-state=running]').waitFor();
});

test('a pane shows the pixels of an image', async (context) => {
  await sh(`printf %s '${sixel(36, 36)}'; cat`);
  const page = await openOwn(context);
  expect(await page.locator('.pane image').getAttribute('href')).toMatch(/^data:image\/png;base64,/);
});
