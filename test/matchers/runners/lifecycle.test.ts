import { describe, expect, test } from 'vitest';
import { isRunning } from '../../helpers/helpers.js';
import { type Runner, RunnerProject, RUNNERS } from '../../helpers/project.js';

const EVERY_WAY = `
  let shared, first;
  beforeAll(async () => { shared = await sh('cat'); });
  afterAll(async () => { await shared.submit('still here'); await shared.waitFor('still here'); });
  let mine;
  afterEach(() => { if (mine) expect(mine.isAlive).toBe(true); mine = undefined; });

  test('own', async () => { first = mine = await sh('cat'); });
  test('closed', () => { expect([first.isAlive, listTerminals().includes(first)]).toEqual([false, false]); });
  describe('group', () => {
    test.concurrent.each([[3], [2], [1]])('concurrent %i', async (n) => {
      const term = await sh('sleep 0.' + n + '; echo n' + n + '; read x');
      await expect(term).toMatchScreenSnapshot({ after: 'n' + n });
      expect(term.isAlive).toBe(true);
    });
  });
  test('in call order', async () => {
    const [slow, fast] = [await sh('sleep 0.3; echo slow'), await sh('echo fast')];
    await Promise.all([expect(slow).toMatchScreenSnapshot(), expect(fast).toMatchScreenSnapshot()]);
  });
  test('fake timers', async () => {
    vi.useFakeTimers();
    await expect(await sh('echo fake; read x')).toMatchScreenSnapshot();
    vi.useRealTimers();
  });
  test('returned', async () => expect(await sh('echo hi')).toContainText('hi'));`;

const SETUPS: [Runner, object][] = [
  ['vitest', { pool: 'forks' }],
  ['vitest', { pool: 'threads' }],
  ['vitest', { isolate: false, maxWorkers: 1 }],
  ['jest', {}],
];

test.for(SETUPS.filter(([runner]) => RUNNERS.includes(runner)))(
  'hooks, concurrency and fake timers under %s %j',
  async ([runner, config]) => {
    const project = new RunnerProject(runner, { 'a.test.js': EVERY_WAY, 'b.test.js': EVERY_WAY }, config);
    expect(await project.test()).toMatchObject({ code: 0, counts: { added: 12 } });
    const goldens = Array.from(
      project.read('__snapshots__/a.test.js.snap').matchAll(/(\w+ \d+|\d \d)`\] = `\n.*\n.*\n│(\w+)/g),
      (match) => `${match[1]}: ${match[2]}`,
    );
    expect(goldens.sort()).toEqual([
      '1 1: n1',
      '2 1: n2',
      '3 1: n3',
      'order 1: slow',
      'order 2: fast',
      'timers 1: fake',
    ]);
    expect(await project.test([], { CI: 'true' })).toMatchObject({ code: 0, counts: { matched: 12 } });
  },
);

describe.each(RUNNERS)('%s', (runner) => {
  test('a retried test keeps one golden', async () => {
    const retried = `let attempt = 0; ${runner === 'jest' ? 'jest.retryTimes(2);' : ''}
      test('retried', async () => { await expect(await sh('echo hi')).toMatchScreenSnapshot(); expect(++attempt).toBe(2); });`;
    const project = new RunnerProject(runner, { 'a.test.js': retried }, runner === 'vitest' ? { retry: 2 } : {});
    expect(await project.test()).toMatchObject({ code: 0 });
    expect(project.read('__snapshots__/a.test.js.snap').match(/^exports/gm)).toHaveLength(1);
    expect(await project.test([], { CI: 'true' })).toMatchObject({ code: 0, counts: { matched: 1 } });
  });

  test('a retried test has its whole timeout again', async () => {
    const retried = `let attempt = 0; ${runner === 'jest' ? 'jest.retryTimes(1);' : ''}
      test('retried', async () => { await (await sh('sleep 0.3; echo 1; read x')).waitFor(String(attempt++), { settle: 0 }); }, 4000);`;
    const project = new RunnerProject(runner, { 'a.test.js': retried }, runner === 'vitest' ? { retry: 1 } : {});
    expect(await project.test()).toMatchObject({ code: 0, passed: ['retried'] });
  });

  test('a forgotten await fails, a wait beats the timeout, and every test is cleaned up after', async () => {
    const project = new RunnerProject(runner, {
      'a.test.js': `
        const start = async () => {
          const term = await sh('trap "" HUP; echo up; exec sleep 600');
          fs.appendFileSync('pids', term.pid + ' ');
          return term;
        };
        test('forgot', async () => { const term = await start(); await term.waitFor('up'); expect(term).toContainText('up'); await term.waitForSettled(); });
        test('forgot and wrong', async () => { expect(await start()).toContainText('nope'); });
        test.concurrent('forgot concurrently', async () => { expect(await start()).toContainText('nope'); });
        test('slow wait', async () => { await (await start()).waitFor('never'); }, 4000);
        test('hangs', async () => { await start(); await new Promise(() => {}); }, 1000);
        test('throws', async () => { await start(); throw new Error('own error'); });
        test('passes', async () => { await start(); });`,
    });
    const { passed, out } = await project.test();
    expect(passed).toEqual(['passes']);
    expect(out).toMatch(/toContainText was not awaited[^]*a\.test\.js:8:/);
    expect(out).toContain(`Gave up just before the test's own timeout while waiting for "never"`);
    expect(out).toMatch(/own error\s+Trace: /);
    expect(out).toMatch(/(?:Exceeded timeout|timed out)[^]{0,400}Trace: \S+hangs/);
    expect(out).not.toMatch(/unhandled/i);
    const pids = project.read('pids').trim().split(' ').map(Number);
    expect([pids.length, pids.filter(isRunning)]).toEqual([7, []]);
  });

  test('importing the entry in a test file sets the runner up', async () => {
    const load = runner === 'vitest' ? "import 'ttysnap/vitest';" : "require('ttysnap/jest');";
    const body = `${load} let term;
      test('one', async () => { term = await sh('echo hi; read x'); await expect(term).toMatchScreenSnapshot(); });
      test('two', () => { expect(term.isAlive).toBe(false); });`;
    const config = runner === 'vitest' ? { setupFiles: [], isolate: false, maxWorkers: 1 } : { setupFilesAfterEnv: [] };
    expect(await new RunnerProject(runner, { 'a.test.js': body, 'b.test.js': body }, config).test()).toMatchObject({
      code: 0,
      counts: { added: 2 },
    });
    expect(await new RunnerProject(runner, { 'a.test.js': body }).test()).toMatchObject({
      code: 0,
      counts: { added: 1 },
    });
  });
});
