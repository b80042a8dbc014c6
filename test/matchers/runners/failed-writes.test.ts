// These cases limit the size of their process's files, or end their run, so they cannot share one.
import { describe, expect, test } from 'vitest';
import { need } from '../../helpers/helpers.js';
import { RunnerProject, RUNNERS } from '../../helpers/project.js';

const SNAP = '__snapshots__/a.test.js.snap';
const SCREEN = `const screen = (text = process.env.TEXT ?? 'one') => renderScreen(text, { cols: 200, rows: 1 });`;

describe.each(RUNNERS)('%s', (runner) => {
  test('a .snap file that cannot be written is left as it was', async ({ skip }) => {
    need(skip, 'prlimit');
    const project = new RunnerProject(runner, {
      'a.test.js': `test('a', () => {
        const limit = (size) => process.getBuiltinModule('child_process').execFileSync('prlimit', ['--pid', String(process.pid), '--fsize=' + size + ':']);
        if (process.env.TEXT === 'two') limit(100000);
        expect(renderScreen(process.env.TEXT, { cols: 500, rows: 300 })).toMatchScreenSnapshot();
      });`,
    });
    await project.test([], { TEXT: 'one' });
    const before = project.read(SNAP);
    const { failed, out } = await project.test(['-u'], { TEXT: 'two' });
    expect(failed).toEqual(['a']);
    expect(out).toContain('cannot be written, and is left as it was');
    expect(project.read(SNAP) === before).toBe(true);
  });

  test('a write that fails leaves inline and file goldens as they were, and fails their tests', async ({ skip }) => {
    need(skip, 'prlimit');
    const project = new RunnerProject(runner, {
      'a.test.js': `${SCREEN}
        const limit = (size) => require('node:child_process').execFileSync('prlimit', ['--pid', String(process.pid), '--fsize=' + size + ':']);
        // Jest would die of the signal, which a full disk does not send.
        require('node:vm').runInThisContext('process').on('SIGXFSZ', () => {});
        beforeEach(() => { if (process.env.TEXT) limit(500); });
        afterEach(() => { limit('unlimited'); });
        test('inline', () => { expect(screen()).toMatchInlineScreenSnapshot(); });
        test('file', () => expect(screen()).toMatchScreenFile('one.screen'));`,
    });
    await project.test();
    const before = [project.read('a.test.js'), project.read('one.screen')];
    expect(await project.test(['-u'], { TEXT: 'two' })).toMatchObject({
      failed: ['file', 'inline'],
      out: expect.stringContaining('left as it was: EFBIG'),
    });
    expect([project.read('a.test.js'), project.read('one.screen')]).toEqual(before);
    expect((await project.exec('ls', ['-A'])).stdout).not.toContain('.tmp');
  });

  test('a file that is edited during the run keeps the edit, and the run fails', async () => {
    const project = new RunnerProject(runner, {
      'a.test.js': `${SCREEN}
        test('a', () => {
          fs.writeFileSync('a.test.js', '// edited\\n' + fs.readFileSync('a.test.js'));
          expect(screen()).toMatchInlineScreenSnapshot();
        });`,
    });
    const source = project.read('a.test.js');
    expect(await project.test()).toMatchObject({
      code: 1,
      out: expect.stringContaining('has changed since the tests were loaded'),
    });
    expect(project.read('a.test.js')).toBe(`// edited\n${source}`);
  });
});
