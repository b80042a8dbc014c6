// Which runs may change a golden, and which must leave it.
import { describe, expect, test } from 'vitest';
import { need } from '../support/helpers.js';
import { RunnerProject, RUNNERS, type Runner } from '../support/project.js';

const SNAP = '__snapshots__/a.test.js.snap';
const FILES = ['a.test.js', SNAP, 'one.screen'];

/** A test with all three kinds of golden. `opening` declares it and `screen`; `closing` is its last statement. */
const allKinds = (opening: string, closing = '') => `
  const render = (text) => renderScreen(text, { cols: 8, rows: 1 });
  ${opening}
    expect(screen).toMatchScreenSnapshot();
    expect(screen).toMatchInlineScreenSnapshot();
    await expect(screen).toMatchScreenFile('one.screen');
    ${closing}
  });`;

const retrying = (runner: Runner, body: string) =>
  runner === 'jest'
    ? new RunnerProject(runner, { 'a.test.js': `jest.retryTimes(1); ${body}` })
    : new RunnerProject(runner, { 'a.test.js': body }, { retry: 1 });

describe.each(RUNNERS)('%s', (runner) => {
  test('a retried test keeps the screen of the attempt that passed', async () => {
    const opening = `let attempt = 0;
      test('a', async () => { const screen = render(attempt++ === 0 ? 'wrong' : process.env.TEXT);`;
    const project = retrying(runner, allKinds(opening, 'expect(attempt).toBe(2);'));
    const shown = () => FILES.map((name) => /│(\w+)/.exec(project.read(name))?.[1]);
    expect(await project.test([], { TEXT: 'one' })).toMatchObject({ code: 0, counts: { added: 3 } });
    expect(shown()).toEqual(['one', 'one', 'one']);
    expect(await project.test(['-u'], { TEXT: 'two' })).toMatchObject({ code: 0, counts: { updated: 3 } });
    expect(shown()).toEqual(['two', 'two', 'two']);
  });

  test('a test that fails in every attempt changes no golden', async () => {
    const opening = `test('a', async () => { const screen = render(process.env.TEXT);`;
    const project = retrying(runner, allKinds(opening, `expect(process.env.TEXT).toBe('one');`));
    await project.test([], { TEXT: 'one' });
    const before = FILES.map((name) => project.read(name));
    const { failed, counts } = await project.test(['-u'], { TEXT: 'two' });
    expect([failed, counts]).toEqual([['a'], {}]);
    expect(FILES.map((name) => project.read(name))).toEqual(before);
  });

  test('a test that is meant to fail changes no golden, even with -u', async () => {
    const project = new RunnerProject(runner, {
      'a.test.js': `
        const screen = renderScreen(process.env.TEXT, { cols: 8, rows: 1 });
        const known = process.env.TEXT === 'good' ? test : test.${runner === 'jest' ? 'failing' : 'fails'};
        known('snap', () => { expect(screen).toMatchScreenSnapshot(); expect(screen).toMatchScreenSnapshot(); });
        known('inline', () => { expect(screen).toMatchInlineScreenSnapshot(); });
        known('file', () => expect(screen).toMatchScreenFile('one.screen'));`,
    });
    await project.test([], { TEXT: 'good' });
    const before = FILES.map((name) => project.read(name));
    expect(await project.test(['-u'], { TEXT: 'wrong' })).toMatchObject({
      code: 0,
      passed: ['file', 'inline', 'snap'],
    });
    expect(FILES.map((name) => project.read(name))).toEqual(before);
  });

  test('-u keeps the goldens that a failing test never reached, and removes the obsolete ones', async () => {
    const project = new RunnerProject(runner, {
      'a.test.js': `
        const screen = renderScreen('a', { cols: 8, rows: 1 });
        test('a', () => { if (process.env.BREAK) throw new Error('no'); expect(screen).toMatchScreenSnapshot(); expect(screen).toMatchScreenSnapshot('hint'); expect([1]).toMatchSnapshot('list'); });
        test('a b', () => { if (!process.env.BREAK) expect(screen).toMatchScreenSnapshot(); });`,
    });
    await project.test();
    await project.test(['-u'], { BREAK: '1' });
    const keys = project.read(SNAP).match(/(?<=^exports\[`).*(?=`\])/gm);
    expect(keys?.map((key) => key.replace(/:| >/, '')).sort()).toEqual(['a 1', 'a hint 1', 'a list 1']);
  });

  test('-u overwrites a damaged golden file, but no file that holds anything else', async () => {
    const golden = 'screen 2x1\n┌──┐\n│a │\n└──┘\n';
    const others = {
      'diagram.md': '# Layout\n\n┌──┐\n│a │\n└──┘\n',
      'box.txt': '┌──┐\n│a │\n└──┘\n',
      'annotated.screen': `${golden}\n* Why this looks so: see the design notes.\n`,
    };
    const damaged = {
      'cut.screen': golden.slice(0, 18),
      'merge.screen': `<<<<<<< HEAD\n${golden}=======\n${golden}>>>>>>> b\n`,
    };
    const project = new RunnerProject(runner, {
      ...others,
      ...damaged,
      'a.test.js': `test.each(${JSON.stringify(Object.keys({ ...others, ...damaged }))})('%s', (name) => expect(renderScreen('new')).toMatchScreenFile(name));`,
    });
    expect((await project.test(['-u'])).passed).toEqual(Object.keys(damaged));
    expect(Object.keys(others).map((name) => project.read(name))).toEqual(Object.values(others));
  });

  test('no golden is written from a screen that is wholly masked, or that cannot settle, and the message says which', async () => {
    const project = new RunnerProject(runner, {
      'a.test.js': `
        test('masked', async () => { await expect(await sh('echo hi')).toMatchScreenSnapshot({ mask: /.+/ }); });
        test('nothing printed', async () => { await expect(await sh('read x')).toMatchScreenSnapshot({ timeout: 200 }); });
        test('long settle', async () => { await expect(await sh('echo hi; while sleep 0.05; do :; done', { ready: 'hi' })).toMatchScreenSnapshot({ timeout: 200, settle: 9000 }); });`,
    });
    const { passed, out } = await project.test(['-u']);
    expect([passed, project.has(SNAP)]).toEqual([[], false]);
    expect(out).toContain('The masks leave nothing of the screen');
    expect(out).toContain('The program has painted nothing');
    expect(out).toContain('settle is 9000 ms, but the wait had only 200 ms');
    expect(out).not.toContain('never settled');
  });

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

  test('two concurrent tests cannot both write one golden file', async () => {
    const project = new RunnerProject(runner, {
      'a.test.js': `test.concurrent.each(['a', 'b'])('%s', async (text) => { await expect(await sh('echo ' + text + '; read x')).toMatchScreenFile('one.screen'); });`,
    });
    const { failed, out } = await project.test(['-u']);
    expect(failed).toHaveLength(1);
    expect(out).toContain('An earlier call gave this file another screen');
  });

  test('a test that has timed out writes no golden afterwards', async () => {
    const project = new RunnerProject(runner, {
      'a.test.js': `
        let resume, late;
        test('slow', () => (late = new Promise((resolve) => (resume = resolve)).then(() => expect(renderScreen('late')).toMatchScreenFile('one.screen'))), 50);
        test('next', async () => { resume(); await late.catch(() => {}); });`,
    });
    expect((await project.test(['-u'])).passed).toEqual(['next']);
    expect(project.has('one.screen')).toBe(false);
  });
});
