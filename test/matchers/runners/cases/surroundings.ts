import { expect } from 'vitest';
import { cases } from '../../../helpers/batch/cases.js';

cases('surroundings', (test) => {
  test('a handler that throws, or a module that is not imported, fails its test', async ({ newProject }) => {
    const project = newProject({
      'main.cjs': `console.log('up')`,
      'a.test.js': `
        test('handler', async () => {
          const term = await sh('echo up; read x; git; read x', { expectExit: 'any', settle: 1000, commands: { git() { throw new Error('no ' + 'remote'); } } });
          await expect(term).toMatchScreenFile('handler.screen');
          await term.submit();
        });
        test('module', async () => {
          await expect(await ttysnap.spawnNode('main.cjs', { modules: { pkg: 'main.cjs' } })).toMatchScreenFile('module.screen');
        });`,
    });
    const { failed, out } = await project.test(['-u']);
    expect(failed).toEqual(['handler', 'module']);
    expect(out).toMatch(/no remote[^]*a\.test\.js:4:/);
    expect(out).toContain('never imported "pkg" of the option modules');
    expect([project.has('handler.screen'), project.has('module.screen')]).toEqual([false, false]);
  });

  test('toSatisfyScreen retries its assertions together, and refuses what proves nothing', async ({ newProject }) => {
    const tests = {
      together: `expect(screen).toContainText('two'); expect(screen.row(0)).toBe('one');`,
      absent: `expect(screen.text()).not.toContain('three');`,
      'node:assert': `if (screen.row(0) !== 'one') throw new Error();`,
      wrong: `expect(screen.row(1)).toBe('other');`,
      'early frame': `expect(screen).not.toContainText('two');`,
      nothing: `screen.contains('three');`,
      boolean: `return screen.contains('three');`,
      async: `return Promise.resolve().then(() => expect(1).toBe(2));`,
      golden: `expect(screen).toMatchScreenSnapshot();`,
      'plain snapshot': `expect(screen.text()).toMatchSnapshot();`,
    };
    const bodies = Object.entries(tests).map(
      ([name, body]) => `test('${name}', async () => {
        await expect(await sh('echo one; sleep 0.05; echo two')).toSatisfyScreen((screen) => { ${body} }, { settle: 5000 });
      });`,
    );
    const project = newProject({ 'a.test.js': bodies.join('\n') });
    const { passed, out } = await project.test(['-u']);
    expect(passed).toEqual(['absent', 'node:assert', 'together']);
    expect(out).toMatch(/toSatisfyScreen\(…\)[^]*other[^]*1 │two/);
    expect(out).toContain('The function asserts nothing');
    expect(project.has('__snapshots__/a.test.js.snap')).toBe(false);
  });
});
