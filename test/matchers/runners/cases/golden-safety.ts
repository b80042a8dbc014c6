// Which runs may change a golden, and which must leave it.
import { expect } from 'vitest';
import { cases } from '../../../helpers/batch/cases.js';

const SNAP = '__snapshots__/a.test.js.snap';
const PLAIN = ['toMatchSnapshot()', 'toMatchInlineSnapshot()', 'toMatchFileSnapshot("plain.txt")'];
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

cases('which runs may change a golden', (test, runner) => {
  const retried = runner === 'jest' ? `jest.retryTimes(1); test('a',` : `test('a', { retry: 1 },`;

  test('a retried test keeps the screen of the attempt that passed', async ({ newProject }) => {
    const opening = `let attempt = 0;
      ${retried} async () => { const screen = render(attempt++ === 0 ? 'wrong' : process.env.TEXT);`;
    const project = newProject({ 'a.test.js': allKinds(opening, 'expect(attempt).toBe(2);') });
    const shown = () => FILES.map((name) => /│(\w+)/.exec(project.read(name))?.[1]);
    expect(await project.test([], { TEXT: 'one' })).toMatchObject({ code: 0, counts: { added: 3 } });
    expect(shown()).toEqual(['one', 'one', 'one']);
    expect(await project.test(['-u'], { TEXT: 'two' })).toMatchObject({ code: 0, counts: { updated: 3 } });
    expect(shown()).toEqual(['two', 'two', 'two']);
  });

  test('a test that fails in every attempt changes no golden', async ({ newProject }) => {
    const opening = `${retried} async () => { const screen = render(process.env.TEXT);`;
    const project = newProject({ 'a.test.js': allKinds(opening, `expect(process.env.TEXT).toBe('one');`) });
    await project.test([], { TEXT: 'one' });
    const before = FILES.map((name) => project.read(name));
    const { failed, counts } = await project.test(['-u'], { TEXT: 'two' });
    expect([failed, counts]).toEqual([['a'], {}]);
    expect(FILES.map((name) => project.read(name))).toEqual(before);
  });

  test('a test that is meant to fail changes no golden, even with -u', async ({ newProject }) => {
    const project = newProject({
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

  test('-u keeps the goldens that a failing test never reached, and removes the obsolete ones', async ({
    newProject,
  }) => {
    const project = newProject({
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

  test('-u overwrites a damaged golden file, but no file that holds anything else', async ({ newProject }) => {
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
    const project = newProject({
      ...others,
      ...damaged,
      'a.test.js': `test.each(${JSON.stringify(Object.keys({ ...others, ...damaged }))})('%s', (name) => expect(renderScreen('new')).toMatchScreenFile(name));`,
    });
    expect((await project.test(['-u'])).passed).toEqual(Object.keys(damaged));
    expect(Object.keys(others).map((name) => project.read(name))).toEqual(Object.values(others));
  });

  test('no golden is written from a screen that is wholly masked, or that cannot settle, and the message says which', async ({
    newProject,
  }) => {
    const project = newProject({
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

  test('two concurrent tests cannot both write one golden file', async ({ newProject }) => {
    const project = newProject({
      'a.test.js': `test.concurrent.each(['a', 'b'])('%s', async (text) => { await expect(await sh('echo ' + text + '; read x')).toMatchScreenFile('one.screen'); });`,
    });
    const { failed, out } = await project.test(['-u']);
    expect(failed).toHaveLength(1);
    expect(out).toContain('gave this golden another screen');
  });

  test('two test files may share a golden file, but only with one screen', async ({ newProject }) => {
    const body = (text: string) => `test('a', () => expect(renderScreen(${text})).toMatchScreenFile('one.screen'));`;
    const project = newProject({ 'a.test.js': body('"a"'), 'b.test.js': body('process.env.TEXT') });
    expect(await project.test(['-u'], { TEXT: 'a' })).toMatchObject({ code: 0 });
    const { failed, out } = await project.test(['-u'], { TEXT: 'b' });
    expect(failed).toHaveLength(1);
    expect(out).toContain('gave this golden another screen');
  });

  test.runIf(runner === 'vitest')('repeats that differ fail, and store nothing', async ({ newProject }) => {
    const kinds = [
      ...PLAIN,
      'toMatchScreenSnapshot()',
      'toMatchInlineScreenSnapshot()',
      'toMatchScreenFile("one.screen")',
    ];
    const tests = kinds.map(
      (kind, index) => `let count${index} = 0;
        test('${kind}', { repeats: 1 }, async () => { await expect(renderScreen('n' + count${index}++ * process.env.STEP)).${kind}; });`,
    );
    const project = newProject({ 'a.test.js': tests.join('\n') });
    const source = project.read('a.test.js');
    expect((await project.test(['-u'], { STEP: '1' })).passed).toEqual([]);
    expect([project.read('a.test.js'), project.has(SNAP), project.has('one.screen')]).toEqual([source, false, false]);
    expect((await project.test(['-u'], { STEP: '0' })).failed).toEqual([]);
  });

  test.for(['throw new Error("no")', 'expect.assertions(99)'])(
    'a test that fails by %s stores no plain snapshot of a terminal, and any other',
    async (failure, { newProject }) => {
      const subjects = ['term.screen()', '{ in: [term.screen()] }', 'term.screen().text()', 'term.transcript'];
      const kinds = PLAIN.filter((kind) => runner === 'vitest' || !kind.includes('File'));
      const snapshots = subjects.flatMap((subject, index) =>
        kinds.map((kind) => `await expect(${subject}).${kind.replace('plain', `plain${index}`)};`),
      );
      const project = newProject({
        'a.test.js': `const end = () => { if (process.env.TEXT === 'wrong') ${failure}; };
          test('terminal', async () => {
            const term = await ttysnap.runCommand('echo', [process.env.TEXT], { cols: 8, rows: 2 });
            ${snapshots.join('\n')}
            end();
          });
          test('other', () => { expect('other ' + process.env.TEXT).toMatchSnapshot(); end(); });`,
      });
      expect(await project.test(['-u'], { TEXT: 'right' })).toMatchObject({ code: 0 });
      const source = project.read('a.test.js');
      const { passed, counts } = await project.test(['-u'], { TEXT: 'wrong' });
      expect([passed, counts]).toEqual([[], { updated: 1 }]);
      expect(project.read('a.test.js')).toBe(source);
      expect(project.read(SNAP).match(/.*wrong.*/g)).toEqual([expect.stringContaining('other wrong')]);
      if (runner === 'vitest') {
        expect(project.read('plain0.txt')).toContain('right');
      }
    },
  );

  test('a test that has timed out writes no golden afterwards', async ({ newProject }) => {
    const project = newProject({
      'a.test.js': `
        let resume, late;
        test('slow', () => (late = new Promise((resolve) => (resume = resolve)).then(() => expect(renderScreen('late')).toMatchScreenFile('one.screen'))), 50);
        test('next', async () => { resume(); await late.catch(() => {}); });`,
    });
    expect((await project.test(['-u'])).passed).toEqual(['next']);
    expect(project.has('one.screen')).toBe(false);
  });
});
