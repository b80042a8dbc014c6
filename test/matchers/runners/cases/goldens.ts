import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { cases } from '../../../helpers/batch/cases.js';
import { need } from '../../../helpers/helpers.js';

const MENU = readFileSync('examples/vitest/menu.js', 'utf8');
const SNAP = '__snapshots__/a.test.js.snap';

const changedLines = (before: string, after: string) =>
  after.split('\n').filter((line, index) => line !== before.split('\n')[index]);

cases('goldens', (test) => {
  test('the life of a golden: written, matched, broken by a colour, updated, and missed in CI', async ({
    newProject,
    skip,
  }) => {
    need(skip, 'vim');
    const project = newProject({
      'menu.mjs': MENU,
      'a.test.js': `
        test('ink', async () => {
          const term = await ttysnap.spawnNode('menu.mjs', { cols: 30, rows: 7, ready: 'Pick a task' });
          await term.press('Down');
          await expect(term).toMatchScreenSnapshot({ after: '> Test', failFast: true });
        });
        test('vim', async () => {
          const term = await spawnTerminal('vim', ['-u', 'NONE', '-N', '-n'], { cols: 30, rows: 5, ready: '~' });
          await term.type('ihello');
          expect(await term.waitFor('hello')).toMatchScreenSnapshot('typed');
        });`,
    });
    expect(await project.test([], { CI: 'true' })).toMatchObject({
      code: 1,
      failed: ['ink', 'vim'],
      out: expect.stringContaining('none is written in CI'),
    });
    expect(project.has(SNAP)).toBe(false);
    expect(await project.test()).toMatchObject({ code: 0, counts: { added: 2 } });
    const golden = project.read(SNAP);
    expect(await project.test([], { CI: 'true' })).toMatchObject({ code: 0, counts: { matched: 2 } });

    project.edit('menu.mjs', "'green'", "'red'");
    const broken = await project.test();
    expect(broken).toMatchObject({ failed: ['ink'], counts: { matched: 1, unmatched: 1 } });
    expect(broken.out).toContain('row 3, cols 2-7 "> Test": fg green → red');
    expect(broken.out).toMatch(/Trace: \S*\.ttysnap\/run-.*\.cast[^]*a\.test\.js:6:/);
    expect(project.read(SNAP)).toBe(golden);
    expect(await project.test(['-u'])).toMatchObject({ code: 0, counts: { updated: 1, matched: 1 } });
    expect(changedLines(golden, project.read(SNAP))).toEqual(['* │ ‹red:> Test›']);

    project.edit('a.test.js', /expect\(await.*/, '');
    expect((await project.test()).counts).toEqual({ matched: 1, unchecked: 1 });
  });

  test('inline and file goldens are written, matched and updated', async ({ newProject }) => {
    const project = newProject({
      text: '\x1b[32m`${x}` \\n ‹日›',
      'a.test.js': `
        const start = () => sh('cat text');
        test('inline', async () => {
          await expect(await start()).toMatchInlineScreenSnapshot();
          await expect(await start()).toMatchInlineScreenSnapshot({ region: { rows: 1 }, cursor: false });
          expect(renderScreen(fs.readFileSync('text'), { cols: 20, rows: 1 })).toMatchInlineScreenSnapshot();
        });
        test('file', async () => {
          await expect(await start()).toMatchScreenFile('goldens/one.screen');
        });`,
    });
    expect(await project.test([], { CI: 'true' })).toMatchObject({ failed: ['file', 'inline'] });
    expect([project.has('goldens'), project.read('a.test.js').includes('┌')]).toEqual([false, false]);
    expect(await project.test()).toMatchObject({ code: 0, counts: { added: 4 } });
    expect(project.read('goldens/one.screen')).toBe(readFileSync('__snapshots__/matchers/runners/one.screen', 'utf8'));
    for (const name of ['a.test.js', 'goldens/one.screen']) {
      project.write({ [name]: `\ufeff${project.read(name).replaceAll('\n', '\r\n')}` });
    }
    expect(await project.test([], { CI: 'true' })).toMatchObject({ code: 0, counts: { matched: 4 } });
    project.write({ 'a.test.js': project.read('a.test.js').slice(1).replaceAll('\r', '') });

    project.edit('text', '32m', '31m');
    const broken = await project.test();
    expect(broken).toMatchObject({ failed: ['file', 'inline'], counts: { unmatched: 2 } });
    expect(broken.out).toContain('The golden file "goldens/one.screen" does not match');
    expect(await project.test(['-u'])).toMatchObject({ code: 0, counts: { updated: 4 } });
    expect(await project.test([], { CI: 'true' })).toMatchObject({ code: 0, counts: { matched: 4 } });
    expect(project.read('a.test.js').match(/‹red:/g)).toHaveLength(3);
  });

  test('a late line fails, and nothing is written from a screen that is not the one', async ({ newProject }) => {
    const project = newProject({
      'late.sh': 'echo one; read x',
      'notes.txt': 'my notes',
      'a.test.js': `
        const options = { settle: 500, timeout: 1500 };
        (process.env.ONLY_LATE ? test.only : test.concurrent)('late', async () => { await expect(await sh('sh late.sh')).toMatchScreenSnapshot({ ...options, cursor: false, failFast: true }); });
        test.concurrent('moving', async () => { await expect(await sh('i=0; while printf "\\\\r$((i+=1))"; do sleep 0.01; done')).toMatchScreenSnapshot(options); });
        test.concurrent('after', async () => { await expect(await sh('echo one')).toMatchScreenSnapshot({ after: 'two' }); });
        test('one file twice', async () => { for (const text of 'ab') await expect(renderScreen(text)).toMatchScreenFile('twice.screen'); });
        test('other file', async () => { await expect(renderScreen('a')).toMatchScreenFile('notes.txt'); });`,
    });
    const first = await project.test(['-u']);
    expect(first).toMatchObject({ passed: ['late'], failed: ['after', 'moving', 'one file twice', 'other file'] });
    expect(first.out).toMatch(/These cells keep changing:\s+row 0/);
    expect(first.out).toContain('never showed "two"');
    expect([project.read(SNAP).match(/^exports/gm)!.length, project.read('notes.txt')]).toEqual([1, 'my notes']);
    project.write({ 'late.sh': 'echo one; sleep 0.05; echo two; read x' });
    expect((await project.test([], { ONLY_LATE: '1' })).out).toMatch(/row 1.*"two"/);
    project.edit(SNAP, '│one ', '│one');
    expect((await project.test([], { ONLY_LATE: '1' })).out).toMatch(
      /is damaged at its line \d: the row is 19 cells wide/,
    );
  });
});
