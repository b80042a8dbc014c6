import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { renderScreen } from '../../../src/index.js';
import { openPage, rowsOf } from '../../helpers/browser.js';
import { snap } from '../../helpers/diff.js';
import { cliPath, Project, RunnerProject, SOME_RUNNERS } from '../../helpers/project.js';

const golden = (text: string, rows = 2) => renderScreen(text, { cols: 40, rows }).toString();

const HOSTILE = '<img src=x onerror=f()> ``` </script>';

test.for(SOME_RUNNERS)(
  'under %s, a colour change and -u shows in every form, for every kind of golden',
  async (runner) => {
    const project = new RunnerProject(runner, {
      color: '32',
      'a.test.js': `
      const draw = (text) => renderScreen(text + '\\r\\n\\x1b[' + fs.readFileSync('color') + 'mok', { cols: 20, rows: 2 });
      test('stored', () => { expect(draw('\`one\` \${\\\\}')).toMatchScreenSnapshot(); });
      test('nested', () => { expect({ a: draw('two'), b: 1 }).toMatchSnapshot(); });
      test('inline', () => { expect(draw('\`three\`')).toMatchInlineScreenSnapshot(); });
      test('file', async () => { await expect(draw('four')).toMatchScreenFile('four.screen'); });`,
    });
    await project.test();
    await project.commit();
    expect(await project.cli('diff', '--exit-code')).toMatchObject({ code: 0, stdout: 'No golden changed.\n' });
    project.write({ color: '31' });
    await project.test(['-u']);

    expect(
      JSON.parse((await project.cli('diff', '--json')).stdout).goldens.map(({ file, name, changes }: any) => [
        file,
        name,
        ...changes,
      ]),
    ).toEqual([
      ['__snapshots__/a.test.js.snap', 'nested 1', 'row 1, cols 0-1 "ok": fg green → red'],
      ['__snapshots__/a.test.js.snap', 'stored 1', 'row 1, cols 0-1 "ok": fg green → red'],
      ['a.test.js', 'inline 1', 'row 1, cols 0-1 "ok": fg green → red'],
      ['four.screen', '', 'row 1, cols 0-1 "ok": fg green → red'],
    ]);
    const text = await project.cli('diff', '--exit-code', '--color');
    expect(text).toMatchObject({ code: 1, stdout: expect.stringMatching(/\x1b\[32mok[^]*\x1b\[31mok/) });
    expect(text.out).toMatchInlineSnapshot(`
      "changed: __snapshots__/a.test.js.snap › nested 1
        The same change in 4 goldens:
          "ok": fg green → red

      Before:
        ┌────────────────────┐
      0 │two                 │
      1 │ok                  │
         ^^
        └────────────────────┘

      After:
        ┌────────────────────┐
      0 │two                 │
      1 │ok                  │
         ^^
        └────────────────────┘

      Also in:
        __snapshots__/a.test.js.snap › stored 1
        a.test.js › inline 1
        four.screen

      4 goldens changed.
      "
    `);
    expect((await project.cli('diff', '--markdown')).stdout).toMatch(
      /4 goldens changed[^]*fg green → red[^]*also in four\.screen/,
    );
    await project.cli('diff', '--html', 'out/diff.html');
    expect(project.read('out/diff.html').match(/‹red:/g)).toHaveLength(4);
  },
);

test('revisions work as in git', async () => {
  const project = new Project({
    'a.screen': golden('base'),
    'gone.screen': golden('going'),
    'moved.screen': golden('the same'),
  });
  await project.commit();
  await project.git('switch', '-c', 'topic');
  project.write({ 'a.screen': golden('topic'), 'new.screen': golden('x'.repeat(60), 9) });
  await project.git('mv', 'moved.screen', 'there.screen');
  rmSync(project.path('gone.screen'));
  await project.commit();
  await project.git('switch', 'main');
  project.write({ 'main.screen': golden('y'.repeat(300), 30) });
  await project.commit();
  await project.git('switch', 'topic');
  const statuses = async (...args: string[]) =>
    JSON.parse((await project.cli('diff', '--json', ...args)).stdout).goldens.map(
      ({ file, status }: any) => `${status} ${file}`,
    );
  expect(await statuses('main...')).toEqual(['changed a.screen', 'added new.screen', 'removed gone.screen']);
  expect(await statuses('main', 'topic')).toContain('removed main.screen');
  expect(await statuses('main..')).toEqual(await statuses('main'));
  expect(await project.cli('diff', 'nope')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('does not know the revision "nope"'),
  });
  expect(await new Project().cli('diff')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('not in a git repository'),
  });
});

test('a damaged golden is named with its line, and the rest is still shown', async () => {
  const project = new Project({
    'a.snap': snap({ 'a 1': golden('a'), 'b 1': golden('b'), 'c 1': golden('c') }),
    'crlf.screen': golden('same'),
  });
  await project.commit();
  const conflicted = golden('B').replace(/│B.*/, '<<<<<<< HEAD\n$&\n=======\n$&\n>>>>>>> topic');
  project.write({
    'a.snap': snap({ 'a 1': golden('a').replace('a ', 'a'), 'b 1': conflicted, 'c 1': golden('C') }),
    'crlf.screen': `\ufeff${golden('same').replaceAll('\n', '\r\n')}`,
  });
  const { code, stdout, stderr } = await project.cli('diff');
  expect(stderr).toMatch(/a\.snap:4: .* 39 cells wide.*\n.*a\.snap:12: .*merge conflict marker/);
  expect([code, stdout]).toEqual([1, expect.stringMatching(/"c" → "C"[^]*1 golden changed, 2 damaged\.\n$/)]);
});

test('Markdown tells one change once, keeps text inert, and fits a comment', async () => {
  const many = (text: (n: number) => string) =>
    snap(Object.fromEntries(Array.from({ length: 1200 }, (_, n) => [`${HOSTILE} ${n}`, golden(text(n))])));
  const project = new Project({ 'a.snap': many((n) => `${HOSTILE}\n\x1b[32m${n + 1000}`) });
  await project.commit();
  project.write({ 'a.snap': many((n) => `${HOSTILE}\n${n < 200 ? `\x1b[31m${n + 1000}` : `\x1b[32m${n + 5000}`}`) });
  const { stdout } = await project.cli('diff', '--markdown');
  expect(stdout.match(/The same change in 200 goldens/g)).toHaveLength(1);
  expect(Buffer.byteLength(stdout)).toBeLessThan(65_536);
  expect(stdout).toMatch(/Left out for room: \d+ changes/);
  expect(stdout.replace(/^````text\n[^]*?\n````$/gm, '')).not.toMatch(/<img|script/);
});

test('the page has three views, a filter and keys, and shows hostile text as text', async (context) => {
  const project = new Project({
    'a.snap': snap({ [HOSTILE]: golden(`\x1b[32m${HOSTILE}`), 'second 1': golden('old') }),
  });
  await project.commit();
  project.write({
    'a.snap': snap({ [HOSTILE]: golden(`\x1b[31m${HOSTILE}`), 'second 1': golden('new'), 'third 1': golden('more') }),
  });
  await project.cli('diff', '--html', 'diff.html');
  const page = await openPage(context, `file://${project.path('diff.html')}`);
  expect([await page.title(), await page.textContent('h2'), await page.locator('img').count()]).toEqual([
    '2 goldens changed, 1 added',
    HOSTILE,
    0,
  ]);
  expect(await rowsOf(page.locator('figure'))).toEqual([HOSTILE, HOSTILE]);
  expect(await page.locator('.marks').count()).toBe(2);
  await page.keyboard.press('2');
  expect(await page.locator('.stack .screen').count()).toBe(2);
  await page.keyboard.press('3');
  await page.keyboard.press('j');
  expect([await page.locator('.veil').count(), await page.textContent('.changes')]).toEqual([
    2,
    'row 0, cols 0-2: "old" → "new"',
  ]);
  await page.keyboard.type('/third');
  expect([await page.locator('#list button:visible').count(), await page.textContent('h2')]).toEqual([1, 'third 1']);
});

test('a folder may become a file, and a git that fails is not taken for no change', async () => {
  const project = new Project({ 'd/a.screen': golden('a') });
  await project.commit();
  rmSync(project.path('d'), { recursive: true });
  project.write({ d: 'text' });
  expect((await project.cli('diff', ':/Save')).stdout).toMatch(/1 golden removed\.\n$/);
  expect((await project.cli('diff', 'd')).stderr).toContain('takes no paths');
  project.write({ '.git/index': 'junk' });
  expect(await project.cli('diff')).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('git diff failed'),
  });
});

test("git's guess at a rename is not taken, and a moved file is no change", async () => {
  const project = new Project({ 'login.screen': golden('Sign in', 24), 'here.screen': golden('same') });
  await project.commit();
  await project.git('mv', 'login.screen', 'about.screen');
  await project.git('mv', 'here.screen', 'there.screen');
  project.write({ 'about.screen': golden('Version', 24) });
  await project.commit();
  expect(JSON.parse((await project.cli('diff', '--json', 'HEAD~', 'HEAD')).stdout)).toMatchObject({
    goldens: [
      { status: 'added', file: 'about.screen' },
      { status: 'removed', file: 'login.screen' },
    ],
    moved: [{ from: { file: 'here.screen' }, to: { file: 'there.screen' } }],
  });
});

test('10,000 changed goldens, half of them in files that moved, fit in a heap far smaller than their text', async () => {
  const body = Array.from({ length: 20 }, (_, row) => `│ row ${row} of the page`).join('\n');
  const template = renderScreen(`\x1b[?25lAcme       | #####\n${body}`).toString();
  const files = (folderOfOdd: string, header: string) =>
    Object.fromEntries(
      Array.from({ length: 200 }, (_, file) => {
        const text = (n: number) => template.replace('#####', String(10_000 + file * 50 + n));
        const draw = (n: number) => (file % 2 ? text(n) : text(n).replace('Acme      ', header));
        const entries = Array.from({ length: 50 }, (_, n) => [`file ${file} test ${n} 1`, draw(n)]);
        return [`${file % 2 ? folderOfOdd : 'even'}/${file}.snap`, snap(Object.fromEntries(entries))];
      }),
    );
  const project = new Project(files('odd', 'Acme      '));
  await project.commit();
  rmSync(project.path('odd'), { recursive: true });
  project.write(files('moved', 'Acme Cloud'));
  const { stdout } = await project.exec(process.execPath, ['--max-old-space-size=32', cliPath, 'diff']);
  expect(stdout).toMatch(
    /The same change in 5000 goldens:\n +after "Acme": "Cloud" added\n[^]*5000 goldens changed, 5000 moved\.\n$/,
  );
});
