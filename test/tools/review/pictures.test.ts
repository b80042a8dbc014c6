// SVG goldens and the pixels of images, from a test run to a review.
import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { openPage } from '../../helpers/browser.js';
import { BLUE, itermFile, pixelsOf, pngOf, RED } from '../../helpers/images.js';
import { Project, RunnerProject, SOME_RUNNERS } from '../../helpers/project.js';
import { inTerminal, workspace } from '../../helpers/workspace.js';

/** Two charts with the same size and mean colour. */
const CHARTS = [
  [RED, BLUE],
  [BLUE, RED],
].map((colors) => Buffer.concat(colors.map((color) => pixelsOf(18, 9, color))));
const chart = (index: number) => itermFile(pngOf(18, 18, CHARTS[index]));

async function drawnPixels(page: Page) {
  const urls = await page
    .locator('.pair image')
    .evaluateAll((images) => images.map((each) => each.getAttribute('href')!));
  return urls.map((url) => PNG.sync.read(Buffer.from(url.split(',')[1], 'base64')).data);
}

const projectWith = (matcher: string) =>
  new RunnerProject(SOME_RUNNERS[0], {
    'a.test.js': `test('chart', async () => {
      const term = await sh('cat chart', { trace: 'off' });
      await term.waitForExit();
      await expect(term).${matcher};
    });`,
    chart: chart(0),
  });

test.for([
  ['toMatchScreenSnapshot()', true],
  ["toMatchScreenFile('docs/' + 'chart' + '.svg')", false],
] as const)('with %s, the report and the diff show both versions of an image', async ([matcher, hasFiles], context) => {
  const project = projectWith(matcher);
  await project.test();
  await project.commit();
  project.write({ chart: chart(1) });
  expect((await project.test()).failed).toEqual(['chart']);
  await project.cli('report');
  expect(await drawnPixels(await openPage(context, `file://${project.path('.ttysnap/report.html')}`))).toEqual(CHARTS);

  await project.test(['-u']);
  const { stdout } = await project.cli('unused', '--remove');
  expect(stdout).toContain(hasFiles ? 'Removed 0 unused goldens and 1 unused image.' : 'Removed 0 unused goldens.');
  expect(project.has('__snapshots__/images') && readdirSync(project.path('__snapshots__/images')).length).toBe(
    hasFiles && 1,
  );
  await project.cli('diff', '--html', '.cache/tree.html');
  await project.commit();
  await project.cli('diff', 'HEAD~', 'HEAD', '--html', '.cache/commits.html');
  for (const name of ['tree', 'commits']) {
    const page = await openPage(context, `file://${project.path(`.cache/${name}.html`)}`);
    expect([await drawnPixels(page), await page.locator('.missing').count()]).toEqual([CHARTS, 0]);
  }
});

test('a test passes without the pixels, which come back outside CI', async () => {
  const project = projectWith('toMatchScreenSnapshot()');
  await project.test();
  const [name] = readdirSync(project.path('__snapshots__/images'));
  expect(project.read('__snapshots__/a.test.js.snap')).toContain(`pixels ${name.replace('.png', '')}`);
  expect(PNG.sync.read(readFileSync(project.path(`__snapshots__/images/${name}`))).data).toEqual(CHARTS[0]);
  rmSync(project.path('__snapshots__/images'), { recursive: true });
  expect([(await project.test([], { CI: 'true' })).code, project.has('__snapshots__/images')]).toEqual([0, false]);
  await project.test();
  expect(project.has(`__snapshots__/images/${name}`)).toBe(true);
});

/** Writes or checks `menu.svg` with assertGolden. */
function assertMenu(project: Project, output: string, env = {}) {
  const script = `require('ttysnap/assert').assertGolden(require('ttysnap').renderScreen(${JSON.stringify(output)}, { cols: 9, rows: 1 }), 'menu.svg')`;
  return project.exec(process.execPath, ['-e', script], env);
}

test('a picture is written only when its text changes, and diff, review and show read it', async () => {
  const project = workspace();
  await assertMenu(project, '\x1b[32mBuild');
  project.edit('menu.svg', '</svg>', '<g/></svg>');
  const original = project.read('menu.svg');
  const { mtimeMs } = statSync(project.path('menu.svg'));
  expect((await assertMenu(project, '\x1b[32mBuild', { TTYSNAP_UPDATE: '1' })).code).toBe(0);
  expect(statSync(project.path('menu.svg')).mtimeMs).toBe(mtimeMs);
  await project.commit();

  expect((await assertMenu(project, '\x1b[31mBuild')).out).toContain('fg green → red');
  await assertMenu(project, '\x1b[31mBuild', { TTYSNAP_UPDATE: '1' });
  expect((await project.cli('diff')).out).toMatch(/changed: menu.svg\n.*"Build": fg green → red/);
  expect((await project.cli('show', 'menu.svg')).out).toContain('│Build');
  const review = await inTerminal(project, ['review'], { ready: 'q quit' });
  await review.press('r');
  await expect(review).toHaveExited({ code: 0 });
  expect(project.read('menu.svg')).toBe(original);
});

test('check writes and compares a picture, which no screenshot overwrites', async () => {
  const project = workspace();
  await project.cli('open', 'app', '--', 'sh', '-c', 'echo hello; read x; echo bye; read x');
  expect((await project.cli('check', 'app', 'app.svg', '--after', 'hello')).out).toContain('Wrote app.svg');
  expect((await project.cli('screenshot', 'app', 'app.svg')).out).toContain('holds a golden');
  expect((await project.cli('check', 'app', 'app.svg')).code).toBe(0);
  await project.cli('press', 'app', 'Enter');
  expect((await project.cli('check', 'app', 'app.svg', '--after', 'bye', '--timeout', '2000')).code).toBe(1);
});

test('a picture as an editor or a merge leaves it passes, or fails with the cause', async () => {
  const project = new Project();
  await assertMenu(project, 'Build');
  const picture = project.read('menu.svg');
  const resultWith = (text: string, env = {}) => (
    project.write({ 'menu.svg': text }),
    assertMenu(project, 'Build', env)
  );
  expect((await resultWith(`\ufeff${picture.replaceAll('\n', '\r\n')}`)).code).toBe(0);
  const conflict = picture.replace(/<\/svg>/, '\n<<<<<<< ours\n=======\n>>>>>>> theirs\n$&');
  expect((await resultWith(conflict)).out).toContain('merge conflict marker');
  await resultWith(conflict, { TTYSNAP_UPDATE: '1' });
  expect(project.read('menu.svg')).toBe(picture);
  expect((await resultWith('<svg/>', { TTYSNAP_UPDATE: '1' })).out).toContain('a picture with no golden inside');
  expect(project.read('menu.svg')).toBe('<svg/>');
});

test('unused lists a picture that no test checks, unless a page shows it', async () => {
  const project = new RunnerProject(SOME_RUNNERS[0], { 'a.test.js': `test('a', () => {});` });
  await assertMenu(project, 'Build');
  await project.commit();
  await project.test();
  expect((await project.cli('unused')).stdout).toContain('menu.svg\n1 unused golden');
  project.write({ 'README.md': '![The menu](menu.svg)' });
  expect((await project.cli('unused')).stdout).toContain('0 unused goldens');
});

test('the report draws the screen at a timeout, in the theme of its own terminal', async (context) => {
  const project = new RunnerProject(SOME_RUNNERS[0], {
    'a.test.js': `let term;
      afterEach(() => term.submit('later'));
      test('waits', async () => {
        await sh('cat');
        term = await sh('echo stuck; cat', { theme: 'light', trace: 'off', ready: 'stuck' });
        await term.waitFor('never', { timeout: 50 });
      });`,
  });
  await project.test();
  await project.cli('report');
  const page = await openPage(context, `file://${project.path('.ttysnap/report.html')}`);
  const sheet = page.locator('.pair .sheet');
  expect([await sheet.textContent(), await sheet.evaluate(({ style }) => style.background)]).toEqual([
    'stuck',
    'rgb(255, 255, 255)',
  ]);
});
