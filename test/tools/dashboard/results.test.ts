// Panes and records say what the runner says.
import { once } from 'node:events';
import { request } from 'node:http';
import { createInterface } from 'node:readline';
import { expect, test } from 'vitest';
import type { PaneInfo } from '../../../src/tools/dashboard/live/pane.js';
import { openPage } from '../../helpers/browser.js';
import { startDashboard } from '../../helpers/dashboard.js';
import { type Project, RunnerProject, RUNNERS, SOME_RUNNERS } from '../../helpers/project.js';

/** What a dashboard shows of its panes, kept up to date. */
async function watchPanes(project: Project) {
  const { url } = await startDashboard(project);
  const [response] = await once(request(`${url}events`).end(), 'response');
  const panes = new Map<string, PaneInfo>();
  createInterface(response.on('error', () => {}))
    .on('error', () => {})
    .on('line', (line) => {
      const { id, info, removed } = line.startsWith('data: {') ? JSON.parse(line.slice(6)) : ({} as any);
      if (info) {
        panes.set(id, info);
      } else if (removed) {
        panes.delete(id);
      }
    });
  /** A run that is over too soon may never be seen, so its first test waits for this. */
  const letRun = async () => {
    await expect.poll(() => [...panes.values()].some(({ state }) => state === 'running')).toBe(true);
    project.write({ seen: '' });
  };
  return { all: () => [...panes.values()], letRun, url };
}

const GATE = `test('gate', async () => { await (await sh('until [ -e seen ]; do sleep 0.05; done; rm seen')).waitForExit({ timeout: 90000 }); });`;

const OWN_CASES = {
  vitest: `
    test('skips', async (context) => { await sh('cat'); context.skip(); });
    test('is retried', { retry: 1 }, flaky);
    test('fails in a repeat', { repeats: 1 }, async () => { await sh('cat'); if (repeats++ === 0) throw new Error('once'); });`,
  jest: `jest.retryTimes(1); test('is retried', flaky);`,
};

const failuresIn = async (project: Project) =>
  JSON.parse((await project.cli('report', '--json')).stdout)
    .failures.map((failure: any) => failure.test)
    .sort();

test.for(RUNNERS)("under %s, each pane and each record has the runner's own result", async (runner) => {
  const project = new RunnerProject(runner, {
    'a.test.js': `
      const fails = test.fails ?? test.failing;
      let attempts = 0, repeats = 0;
      const flaky = async () => { await sh('cat'); if (attempts++ === 0) throw new Error('once'); };
      ${GATE}
      test('fails', async () => { await sh('cat'); throw new Error('no'); });
      test('counts wrongly', async () => { expect.assertions(1); await sh('cat'); });
      fails('fails as it should', async () => { await sh('cat'); throw new Error('no'); });
      fails('crashes as it should', async () => { await (await sh('exit 3')).waitForExit(); });
      fails('should have failed', async () => { await sh('cat'); });
      ${OWN_CASES[runner]}`,
  });
  const panes = await watchPanes(project);
  const [{ passed, failed }] = await Promise.all([project.test(), panes.letRun()]);
  const namesWith = (status: string) =>
    [...new Set(panes.all().flatMap((pane) => (pane.status.startsWith(status) ? [pane.test] : [])))].sort();
  const skipped = runner === 'vitest' ? ['skips'] : [];
  await expect
    .poll(() => ['test passed', 'test failed', 'test skipped'].map(namesWith))
    .toEqual([passed, failed, skipped]);
  expect([passed, failed]).toEqual([
    expect.arrayContaining(['is retried']),
    expect.arrayContaining(['should have failed']),
  ]);
  expect(await failuresIn(project)).toEqual(failed);
});

test.for(RUNNERS)('under %s, a shared terminal shows how its suite or its file has ended', async (runner) => {
  const project = new RunnerProject(runner, {
    'a.test.js': `
      const suite = (name, declare) => describe(name, () => { beforeAll(() => sh('cat # shared')); declare(); });
      beforeAll(() => sh('cat # shared'));
      ${GATE}
      test('starts it', () => sh('cat # shared', { closeAfter: 'file' }));
      suite('good', () => test('passes', () => {}));
      suite('bad', () => test('never looks at it', () => { throw new Error('no'); }));
      suite('broken hook', () => { afterAll(() => { throw new Error('no'); }); test('passes', () => {}); });
      ${runner === 'vitest' ? `suite('skipped', () => test('skips', (context) => context.skip()));` : ''}`,
  });
  const panes = await watchPanes(project);
  await Promise.all([project.test(), panes.letRun()]);
  const states = () =>
    panes.all().flatMap(({ command, status, test }) => (command.includes('#') ? [`${test}: ${status}`] : []));
  await expect
    .poll(states)
    .toEqual([
      'a.test.js: file failed',
      'starts it: file failed',
      'good: suite passed',
      'bad: suite failed',
      'broken hook: suite failed',
      ...(runner === 'vitest' ? ['skipped: suite skipped'] : []),
    ]);
  expect(panes.all().find(({ test }) => test === 'bad')!.message).toContain('bad > never looks at it\n\nno');
});

test('a rerun replaces the panes of a test, and an enlarged one too', async (context) => {
  const project = new RunnerProject(SOME_RUNNERS[0], {
    'a.test.js': `${GATE}
      test('flips', async () => { await sh('cat'); if (!fs.existsSync('fixed')) throw new Error('not yet'); });`,
  });
  const panes = await watchPanes(project);
  await Promise.all([project.test(), panes.letRun()]);
  const page = await openPage(context, panes.url);
  await page.locator('.pane', { hasText: 'not yet' }).click();
  project.write({ fixed: '' });
  await Promise.all([project.test(), panes.letRun()]);
  await expect.poll(() => page.textContent('#zoom-state')).toBe('test passed');
  expect(await page.textContent('#zoom-message')).toBe('');
  expect(await page.locator('.pane', { hasText: 'flips' }).count()).toBe(1);
});

test.runIf(RUNNERS.includes('jest'))('the report has the failures of two Jest projects on one file', async () => {
  const project = new RunnerProject('jest', {
    'a.test.js': `test('in ' + NAME, async () => { await sh('cat'); if (NAME !== 'green') throw new Error('no'); });`,
  });
  const { testTimeout, prettierPath: _, ...config } = JSON.parse(project.read('jest.config.json'));
  const projects = ['one', 'two', 'green'].map((NAME) => ({ ...config, displayName: NAME, globals: { NAME } }));
  project.write({ 'jest.config.json': JSON.stringify({ testTimeout, projects }) });
  await project.test(['--runInBand']);
  expect(await failuresIn(project)).toEqual(['in one', 'in two']);
});

test('the headline of a crash says that the program exited', async (context) => {
  const project = new RunnerProject(SOME_RUNNERS[0], {
    'a.test.js': `test('crashes', async () => { await expect(await sh('echo oops; exit 3')).toMatchScreen('fine'); });`,
  });
  await project.test();
  await project.cli('report');
  const page = await openPage(context, `file://${project.path('.ttysnap/report.html')}`);
  expect(await page.textContent('.headline')).toContain('exited with code 3');
});
