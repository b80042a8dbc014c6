import { describe, expect, test } from 'vitest';
import { isRunning } from '../../helpers/helpers.js';
import { RunnerProject, RUNNERS } from '../../helpers/project.js';

describe.each(RUNNERS)('%s', (runner) => {
  test('a closed terminal is let go when its test ends', async () => {
    const project = new RunnerProject(runner, {
      'a.test.js': `
        require('node:v8').setFlagsFromString('--expose-gc');
        const collect = require('node:vm').runInNewContext('gc');
        const terminals = [];
        const start = async () => {
          const term = await sh('seq 50; read x');
          terminals.push(new WeakRef(term.session.engine));
          return term;
        };
        describe.each([1, 2, 3, 4, 5])('%i', () => {
          test('passes', async () => { await expect(await start()).toContainText('50'); });
          test('golden', async () => { await expect(await start()).toMatchScreenSnapshot({ after: '50', settle: 0 }); });
          test('inline', async () => { await expect(await start()).toMatchInlineScreenSnapshot({ after: '50', settle: 0, region: { rows: 1 }, cursor: false }); });
          test.concurrent('concurrent', async () => { await (await start()).waitFor('50'); });
          test('fails', async () => { await expect(await start()).toContainText('never', { timeout: 0 }); });
          test('wait fails', async () => { await (await start()).waitFor('never', { timeout: 0 }); });
        });
        test('count', async () => {
          await new Promise((resolve) => setImmediate(resolve));
          collect();
          fs.writeFileSync('held', JSON.stringify(terminals.flatMap((each, index) => (each.deref() ? [index] : []))));
        });`,
    });
    await project.test();
    // The runner's context can still hold the last few.
    expect(JSON.parse(project.read('held')).filter((index: number) => index < 24)).toEqual([]);
  });

  test('a concurrent test that times out has its terminals closed, and the runner exits', async () => {
    const project = new RunnerProject(runner, {
      'a.test.js': `
        const start = async () => { const term = await sh('exec sleep 600'); fs.appendFileSync('pids', term.pid + ' '); return term; };
        let first;
        test.concurrent('hangs', async () => { first = await start(); await new Promise(() => {}); }, 500);
        test('next', () => { expect(first.isAlive).toBe(false); });
        test.concurrent('hangs last', async () => { await start(); await new Promise(() => {}); }, 500);`,
    });
    const { passed, out } = await project.test();
    expect(passed).toEqual(['next']);
    expect(out).not.toContain('did not exit');
    expect(project.read('pids').trim().split(' ').map(Number).map(isRunning)).toEqual([false, false]);
  });
});
