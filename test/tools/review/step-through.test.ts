import { rmSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { renderScreen, spawnTerminal } from '../../../src/index.js';
import { snap } from '../../helpers/diff.js';
import { cliPath, Project, RunnerProject, SOME_RUNNERS } from '../../helpers/project.js';

const golden = (text: string) => renderScreen(`\x1b[?25l${text}`, { cols: 12, rows: 1 }).toString();
const HEADER = '// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html\n\n';
const snapOf = (texts: Record<string, string>) =>
  HEADER + snap(Object.fromEntries(Object.entries(texts).map(([key, text]) => [key, golden(text)])));

const review = (project: Project) =>
  spawnTerminal(process.execPath, [cliPath, 'review'], { cwd: project.path('.'), ready: 'q quit:' });

/** Answers each question in turn, and gives the last line. */
async function answer(project: Project, keys: string, code = 0) {
  const term = await review(project);
  await term.type(keys);
  await expect(term).toHaveExited({ code });
  await expect(term).toHaveRestoredTerminal();
  return term.transcript.text();
}

async function changed(before: Record<string, string>, after: Record<string, string>) {
  const project = new Project(before);
  await project.commit();
  project.write(after);
  return project;
}

test('one key keeps a change, one restores it, and a group can be taken apart', async () => {
  const project = await changed(
    { 'a.snap': snapOf({ 'a 1': 'old a', 'b 1': 'old b', 'c 1': 'one' }) },
    { 'a.snap': snapOf({ 'a 1': 'new a', 'b 1': 'new b', 'c 1': 'two' }) },
  );
  const term = await review(project);
  await term.press('e');
  await term.waitFor('[1/2, 1/2]');
  await term.press('x', 'k');
  await term.waitFor('[1/2, 2/2]');
  await term.press('r');
  await term.waitFor('[2/2]');
  await term.press('Ctrl+C');
  await expect(term).toHaveExited({ code: 0 });
  await expect(term.transcript).toMatchScreenSnapshot();
  expect(project.read('a.snap')).toBe(snapOf({ 'a 1': 'new a', 'b 1': 'old b', 'c 1': 'two' }));
  expect((await project.git('status', '--porcelain', '--ignored')).stdout).toBe(' M a.snap\n');
});

describe.each([
  ['as the runner wrote them', (text: string) => text],
  ['with CRLF and a BOM', (text: string) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
])('in files %s', (_, save) => {
  test('restoring what changed, came and went gives back the bytes that git has', async () => {
    const project = await changed(
      {
        'a.snap': save(snapOf({ 'a 1': 'first', 'b 1': '`x` ${y}', 'c 10': 'last', 'c 11': 'end' })),
        'gone.snap': save(snapOf({ 'p 1': 'pp', 'q 1': 'qq' })),
        'changed.screen': save(golden('before')),
        'gone.screen': save(golden('leaving')),
      },
      {
        'a.snap': save(snapOf({ 'b 1': '\\z', 'bb 1': 'extra', 'c 10': 'last', 'c 11': 'end' })),
        'changed.screen': save(golden('after')),
        'new.screen': golden('arrived'),
        'new.snap': save(snapOf({ 'n 1': 'fresh' })),
      },
    );
    for (const name of ['gone.snap', 'gone.screen']) {
      rmSync(project.path(name));
    }
    expect(await answer(project, 'r'.repeat(9))).toMatch(/0 goldens kept, 9 restored\.$/);
    expect((await project.git('status', '--porcelain')).stdout).toBe('');
  });
});

test.for(SOME_RUNNERS)('under %s, the old program passes again, and the edits of the test stay', async (runner) => {
  const source = `
    const word = fs.readFileSync('word', 'utf8');
    const draw = (text) => renderScreen('\\x1b[1m\`' + text + '\` ' + word, { cols: 20, rows: 1 });
    test('stored', () => { expect(draw('a')).toMatchScreenSnapshot(); });
    test('nested', () => { expect({ a: draw('b'), b: 1 }).toMatchSnapshot(); });
    test('inline', () => { expect(draw('c')).toMatchInlineScreenSnapshot({ cursor: true }); });
    test('lines', async () => { const term = await sh('printf %s ' + word.replace('old', '')); await term.waitForExit(); await expect(term.transcript).toMatchScreenSnapshot(); });
    test('file', async () => { await expect(draw('d')).toMatchScreenFile('d.screen'); });`;
  const project = new RunnerProject(runner, { word: 'old', 'a.test.js': source });
  await project.test();
  await project.commit();
  const added = `\ntest('added', () => { expect(renderScreen('x')).toMatchInlineScreenSnapshot(); });`;
  const edited = project.read('a.test.js') + added;
  project.write({ word: 'new' });
  writeFileSync(project.path('a.test.js'), edited);
  await project.test(['-u']);
  expect(await answer(project, 'rrr')).toMatch(/6 restored\.$/);
  expect(project.read('a.test.js')).toBe(edited);
  project.write({ word: 'old' });
  expect(await project.test(['-t', 'stored|nested|inline|lines|file'], { CI: 'true' })).toMatchObject({ code: 0 });
});

test('one key keeps a change of colour in every golden that has no other', async () => {
  const all = (code: number, word: string) => ({
    'a.snap': snapOf({
      'a 1': `\x1b[${code}mAcme \x1b[${code - 1}mInc`,
      'b 1': `\x1b[${code}mAcme \x1b[${code - 1}mInc`,
      'c 1': `ab \x1b[${code + 10}mTest`,
      'd 1': `\x1b[${code}mAcme\x1b[m ${word}`,
    }),
  });
  const project = await changed(all(36, 'old'), all(34, 'new'));
  const text = await answer(project, 'ar');
  expect(text).toContain('the only change in 1 later golden too, of "Test".');
  expect(text).toContain('a keep every cyan → blue and magenta → yellow');
  expect(text).toContain('3 goldens kept, 1 restored.');
});

test('a wide golden whose right side is blank fits the window', async () => {
  const wide = (text: string) => ({ 'a.screen': String(renderScreen(text, { cols: 100, rows: 1 })) });
  const term = await review(await changed(wide('old'), wide('new')));
  expect(term.screen().lines()).toContain(`0 │${'new'.padEnd(76)}┆`);
  await expect(term).toContainText('24 blank columns on the right not shown');
});

test('what cannot be restored alone is left as it is, with the reason', async () => {
  const call = `test('t', () => { expect(s).toMatchInlineScreenSnapshot(\`\n${golden('inline')}\n\`); });\n`;
  const project = await changed(
    { 'a.screen': golden('one'), 'a.test.js': call },
    { 'a.screen': golden('two'), 'a.test.js': '// empty\n' },
  );
  const term = await review(project);
  project.write({ 'a.screen': golden('three') });
  await term.type('rr');
  await expect(term).toHaveExited({ code: 1 });
  expect(term.transcript.text()).toMatch(
    /a\.screen: it has changed since[^]*t 1: the call that held it is gone[^]*2 not restored/,
  );
  expect([project.read('a.screen'), project.read('a.test.js')]).toEqual([golden('three'), '// empty\n']);
});

test.each([
  ['came before others', snapOf({ 't 1': 'a' }), snapOf({ 't 1': 'x', 't 2': 'a' }), 'have new numbers'],
  ['went from before others', snapOf({ 't 1': 'a', 't 2': 'b' }), snapOf({ 't 1': 'b' }), 'have new numbers'],
  ['took the place of a plain value', snap({ 't 1': '"text"' }), snapOf({ 't 1': 'a' }), 'is no golden'],
])('a golden that %s is not restored alone', async (_, before, after, reason) => {
  const project = await changed({ 'a.snap': before }, { 'a.snap': after });
  expect(await answer(project, 'r', 1)).toContain(reason);
  expect(project.read('a.snap')).toBe(after);
});

test('a comment before an added inline golden stays whole', async () => {
  const call = (argument: string) => `expect(s).toMatchInlineScreenSnapshot(\n  // after the login,\n  ${argument});\n`;
  const project = await changed({ 'a.test.js': '' }, { 'a.test.js': call(`\`\n${golden('a')}\n\``) });
  await answer(project, 'r');
  expect(project.read('a.test.js')).toBe(call(''));
});

test('a transcript of several lines comes back in the place of one of a single line', async () => {
  const before = snap({ 't 1': 'transcript exit 0\n│ hi' });
  const project = await changed({ 'a.snap': before }, { 'a.snap': 'exports[`t 1`] = `transcript exit 1`;\n' });
  await answer(project, 'r');
  expect(project.read('a.snap')).toBe(before);
});

test('the name and the change stand beside the question, however tall the screens are', async () => {
  const tall = (text: string) => renderScreen(`${text}\x1b[24Hend`).toString();
  const term = await review(await changed({ 'a.screen': tall('old') }, { 'a.screen': tall('new') }));
  await expect(term).toContainText(/changed: a\.screen\n.*"old" → "new"/);
});

test('it needs a terminal', async () => {
  expect(await new Project().cli('review')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('needs a terminal'),
  });
});
