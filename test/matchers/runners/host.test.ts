// What the plugin does to the runner that it lives in.
import { describe, expect, test } from 'vitest';
import { RunnerProject, RUNNERS } from '../../helpers/project.js';

describe.each(RUNNERS)('under %s', (runner) => {
  const load = runner === 'vitest' ? 'await import' : 'require';

  test('process.kill stays as it is, and ttysnap may be loaded in the middle of a test', async () => {
    const project = new RunnerProject(runner, {});
    project.write({
      'a.test.js': `let term;
        test('no terminal', () => {
          expect(process.kill.name).toBe('kill');
          expect(() => expect('text').toContainText('t')).toThrow('toContainText needs a Screen or a Terminal');
        });
        test('late', async () => {
          const { kill } = process;
          term = await (${load}('ttysnap')).spawnTerminal('sh', ['-c', 'echo hi; read x'], { cols: 9, rows: 2 });
          await expect(term).toMatchScreenSnapshot({ after: 'hi' });
          expect(term.screen()).toMatchSnapshot();
          expect(process.kill).toBe(kill);
        });
        test('closed', () => { expect(term.isAlive).toBe(false); });`,
    });
    expect(await project.test()).toMatchObject({ passed: ['closed', 'late', 'no terminal'], counts: { added: 2 } });
  });

  test('code that runs as a terminal closes may load a module', async () => {
    const project = new RunnerProject(runner, {
      'late.cjs': `module.exports = 'loaded';`,
      'a.test.js': `let result;
        afterEach(() => {});
        test('a', async () => {
          await ttysnap.mountTerminal(({ signal }) => { signal.onabort = () => { result = require('./late.cjs'); }; });
        });
        test('b', () => { expect(result).toBe('loaded'); });`,
    });
    expect((await project.test()).passed).toEqual(['a', 'b']);
  });

  test('file goldens work under jsdom', async () => {
    const body = `test('a', async () => { await expect(renderScreen('hi')).toMatchScreenFile('a.screen'); });`;
    const config = runner === 'jest' ? { testEnvironment: 'jsdom' } : { environment: 'jsdom' };
    const project = new RunnerProject(runner, { 'a.test.js': body }, config);
    expect((await project.test()).passed).toEqual(['a']);
  });
});

test.runIf(RUNNERS.includes('vitest'))("colours reach the console, and not Vitest's JUnit file", async () => {
  const body = `test('a', () => { expect(renderScreen('\\x1b[32mhi')).toMatchScreen('ho'); });`;
  const project = new RunnerProject('vitest', { 'a.test.js': body });
  const args = [...project.command, '--reporter=default', '--reporter=junit', '--outputFile=junit.xml'];
  const { stderr } = await project.exec(process.execPath, args, { FORCE_COLOR: '1' });
  const junit = project.read('junit.xml');
  expect(stderr).toContain('\x1b[1;31m');
  expect(junit).toContain('Received:');
  expect(junit).not.toMatch(/\[\d[\d;]*m|notice/);
});
