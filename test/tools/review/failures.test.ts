// What the report keeps of each kind of failure.
import { describe, expect, test } from 'vitest';
import { reportOn } from '../../../src/tools/review/runs/report.js';
import { openPage, rowsOf } from '../../helpers/browser.js';
import { RunnerProject, RUNNERS } from '../../helpers/project.js';

const reviewOf = (project: RunnerProject) => reportOn([project.path('.ttysnap')]).review;
const FAILS = `test('first', async () => { await sh('true'); throw new Error('boom'); });`;

describe.each(RUNNERS)('%s', (runner) => {
  test("a plain snapshot has its expected screen, and another failure has the runner's diff", async () => {
    const project = new RunnerProject(runner, {
      word: 'old',
      'a.test.js': `const word = fs.readFileSync('word', 'utf8');
        const draw = (text) => renderScreen(text, { cols: 10, rows: 1 });
        test('alone', () => { expect(draw('\\\\' + word)).toMatchSnapshot(); });
        test('nested', () => { expect({ a: draw('same'), b: draw(word) }).toMatchSnapshot(); });
        test('value', async () => { await sh('true'); expect({ key: word }).toEqual({ key: 'old' }); });`,
    });
    await project.test();
    project.write({ word: 'new' });
    await project.test();
    const [alone, nested, value] = reviewOf(project).entries;
    expect(alone.pairs).toMatchObject([
      { before: expect.stringContaining('│\\old'), after: expect.stringContaining('│\\new') },
    ]);
    expect(nested.pairs).toMatchObject([
      { before: expect.stringContaining('│old'), after: expect.stringContaining('│new') },
    ]);
    expect(value.message).toMatch(/- +"key": "old",\n\+ +"key": "new"/);
  });

  test('a crash of the worker does not erase the failures before it', async () => {
    const project = new RunnerProject(runner, {
      'a.test.js': `${FAILS} test('second', () => { process.kill(process.pid, 'SIGKILL'); });`,
    });
    await project.node(...project.command);
    const { entries, problems } = reviewOf(project);
    expect(entries.map(({ title }) => title)).toEqual(['first']);
    expect(problems).toEqual([expect.stringMatching(/crashed.*: a\.test\.js$/)]);
  });

  test('two shards in one folder get a warning, with a command that reports on both', async () => {
    const project = new RunnerProject(runner, { 'a.test.js': FAILS, 'b.test.js': FAILS });
    for (const shard of ['1/2', '2/2']) {
      await project.test([`--shard=${shard}`]);
    }
    const { stderr } = await project.cli('report');
    expect(stderr).toContain('leaves out 1 earlier run of other test files, with 1 failed test');
    const both = await project.cli(.../with: ttysnap (.*)/.exec(stderr)![1].split(' '));
    expect(both).toMatchObject({ stdout: expect.stringContaining('2 failed tests'), stderr: '' });
  });
});

describe.runIf(RUNNERS.includes('vitest'))('vitest', () => {
  test('each of two soft failures has its own heading and picture', async (context) => {
    const project = new RunnerProject('vitest', {
      'a.test.js': `test('soft', () => {
        expect.soft(renderScreen('got one')).toMatchScreen(['want one']);
        expect.soft(renderScreen('got two')).toContainText('want two');
      });`,
    });
    await project.test();
    await project.cli('report', '--html', 'report.html');
    const page = await openPage(context, `file://${project.path('report.html')}`);
    const shown = async () => [await page.textContent('.headline'), await rowsOf(page.locator('.pair'))];
    expect(await shown()).toEqual([expect.stringContaining('toMatchScreen'), ['want one', 'got one']]);
    await page.getByLabel('Screen', { exact: true }).selectOption({ index: 1 });
    expect(await shown()).toEqual([expect.stringContaining('want two'), ['got two']]);
  });

  test('a test that fails in two projects is told apart by them', async () => {
    const projects = ['narrow', 'wide'].map((name) => ({ extends: true, test: { name } }));
    const project = new RunnerProject('vitest', { 'a.test.js': FAILS }, { projects });
    await project.test();
    expect((await project.cli('report')).stdout).toMatch(
      /^\[narrow\] a\.test\.js › first\n\[wide\] a\.test\.js › first\n/,
    );
    expect(reviewOf(project).problems).toEqual([]);
  });

  test('a failure that a retry makes good is not reported, even after a crash', async () => {
    const project = new RunnerProject('vitest', {
      'a.test.js': `let tries = 0;
        test('flaky', { retry: 1 }, async () => { await sh('true'); expect(++tries).toBe(2); });
        test('crash', () => { process.kill(process.pid, 'SIGKILL'); });`,
    });
    await project.node(...project.command);
    expect(reviewOf(project).entries).toEqual([]);
  });
});
