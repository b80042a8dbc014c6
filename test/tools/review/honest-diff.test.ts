// What `ttysnap diff` links, and what it says of files that it has not read.
import { expect, test } from 'vitest';
import { renderScreen } from '../../../src/index.js';
import { summarize } from '../../../src/tools/review/diff/golden-change.js';
import { restoreGoldens } from '../../../src/tools/review/restore/restore.js';
import { diffOf, snap } from '../../helpers/diff.js';
import { Project } from '../../helpers/project.js';

const golden = (text: string, rows = 1) => renderScreen(`\x1b[?25l${text}`, { cols: 40, rows }).toString();
const goldens = (texts: Record<string, string>, rows?: number) =>
  snap(Object.fromEntries(Object.entries(texts).map(([key, text]) => [key, golden(text, rows)])));
const diff = (before: string, after: string) => diffOf([{ path: 'a.snap', before, after }], { allGoldens: true });

test('A, B, C that become X, A, B have gained one and lost one, and no restoring loses B', () => {
  const before = goldens({ 't 1': 'step A', 't 2': 'step B', 't 3': 'step C' });
  const after = goldens({ 't 1': 'step X', 't 2': 'step A', 't 3': 'step B' });
  const found = diff(before, after);
  expect(summarize(found)).toBe('1 golden added, 1 removed');
  const project = new Project({ 'a.snap': after });
  for (const { members } of found.groups) {
    expect(restoreGoldens({ root: project.dir, oldTextOf: () => before }, members)).toHaveLength(1);
  }
  expect(project.read('a.snap')).toBe(after);
});

test('likeness is a hint on a removed and an added golden, and does not change the counts', () => {
  const page = (body: string) => `Acme Cloud Console version 2\n${body}\nFile Edit View Help`;
  const found = diff(goldens({ 'loading 1': page('') }, 3), goldens({ 'dialog 1': page('Delete?') }, 3));
  expect(summarize(found)).toBe('1 golden added, 1 removed');
  expect(found.groups.map(({ gist }) => gist)).toEqual([
    ['Like the removed a.snap › loading 1, but for:', '  row 1, cols 0-6: "Delete?" added'],
    ['Like the added a.snap › dialog 1'],
  ]);
});

test('ten tests with new verbs have moved, and count for --exit-code only while a swap is possible', async () => {
  const verbs = ['open', 'close', 'save', 'load', 'sort', 'print', 'quit', 'scroll', 'edit', 'find'];
  const named = (nameOf: (verb: string) => string) =>
    goldens(Object.fromEntries(verbs.map((verb) => [`${nameOf(verb)} 1`, verb])));
  const project = new Project({ 'a.snap': named((verb) => `${verb}s`) });
  await project.commit();
  project.write({ 'a.snap': named((verb) => `should ${verb}`) });
  const { code, stdout } = await project.cli('diff', '--exit-code');
  expect([code, stdout.match(/^\w+:/gm)]).toEqual([1, Array(10).fill('moved:')]);
  expect(stdout).toContain('10 moved, 10 of them perhaps swapped.');
  project.write({ 'a.snap': named((verb) => `it ${verb}s`) });
  expect((await project.cli('diff', '--exit-code')).code).toBe(0);
});

test('renamed tests have only moved if their names show that they have kept their screens', () => {
  const old = goldens({ 'opens 1': 'open', 'closes 1': 'shut' });
  const summaryFor = (entries: Record<string, string>) => summarize(diff(old, goldens(entries)));
  expect(summaryFor({ 'door > opens 1': 'open', 'door > closes 1': 'shut' })).toBe('No golden changed, 2 moved');
  expect(summaryFor({ 'door > opens 1': 'shut', 'door > closes 1': 'open' })).toBe(
    '2 moved, 2 of them perhaps swapped',
  );
  expect(summaryFor({ 'first 1': 'shut', 'second 1': 'open' })).toBe('2 moved, 2 of them perhaps swapped');
});

test('a version at the right end of an inverse bar is one change, whatever stands to its left', () => {
  const all = (version: string) =>
    Array.from({ length: 7 }, (_, index) => {
      const title = ` ${'page'.padEnd(5 + index, 'x')}`;
      return [`page ${index} 1`, `\x1b[7m${title}${version.padStart(39 - title.length)} `];
    });
  const { groups } = diff(goldens(Object.fromEntries(all('v1.9.0'))), goldens(Object.fromEntries(all('v1.10.0'))));
  expect(groups.map(({ members }) => members.length)).toEqual([7]);
});

async function committed(files: Record<string, string>) {
  const project = new Project(files);
  await project.commit();
  return project;
}

test('a golden that is too large is named, and another large file is not', async () => {
  const padding = ' '.repeat(16_000_000);
  const project = await committed({ 'big.screen': `${golden('old')}\n${padding}`, 'movie.bin': padding + 1 });
  project.write({ 'big.screen': `${golden('new')}\n${padding}`, 'movie.bin': padding + 2 });
  const working = await project.cli('diff');
  await project.commit();
  for (const { code, out } of [working, await project.cli('diff', 'HEAD~', 'HEAD')]) {
    expect([code, out.includes('big.screen:1: not read: it is larger than 16 MB')]).toEqual([1, true]);
    expect(out).not.toMatch(/movie|No golden changed/);
  }
});

test('a changed golden in a plain string is named, and one that stays is not', async () => {
  const source = (text: string, rest = '') =>
    `${rest}\ntest('a', () => expect(s).toMatchInlineScreenSnapshot(${JSON.stringify(golden(text))}));\n`;
  const project = await committed({ 'a.test.js': source('old') });
  project.write({ 'a.test.js': source('old', '// A comment') });
  expect((await project.cli('diff', '--exit-code')).code).toBe(0);
  project.write({ 'a.test.js': source('new') });
  const { code, out } = await project.cli('diff');
  expect([code, out]).toEqual([1, expect.stringContaining('a.test.js:2: not read: a golden in a plain string')]);
});

test('a submodule is read if it is checked out, and else named', async () => {
  const inner = await committed({ 'a.screen': `${golden('old')}\n` });
  const project = await committed({});
  await project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', inner.dir, 'lib');
  await project.commit();
  project.write({ 'lib/a.screen': `${golden('new')}\n` });
  expect((await project.cli('diff')).out).toContain('changed: lib/a.screen');
  await project.git('-C', 'lib', 'commit', '-am', 'Change');
  await project.commit();
  expect((await project.cli('diff', 'HEAD~', 'HEAD')).out).toContain('"old" → "new"');
  await project.git('submodule', 'deinit', '--force', 'lib');
  const { code, out } = await project.cli('diff', 'HEAD~', 'HEAD');
  expect([code, out]).toEqual([1, expect.stringContaining('lib:1: not read: this submodule has changed')]);
});

test('in a sparse checkout, a changed golden that is not on the disk has changed', async () => {
  const project = await committed({ 'far/a.screen': `${golden('old')}\n`, 'near/b.txt': '' });
  project.write({ 'far/a.screen': `${golden('new')}\n` });
  await project.commit();
  await project.git('sparse-checkout', 'set', 'near');
  expect(project.has('far/a.screen')).toBe(false);
  expect((await project.cli('diff', 'HEAD~')).out).toContain('1 golden changed.');
});

test('files that are renamed and swap their screens have not only moved', () => {
  const moved = (name: string, before: string, after: string) => [
    { path: `${name}.test.js.snap`, before: goldens({ 'renders 1': before }), after: '' },
    { path: `${name}.test.ts.snap`, before: '', after: goldens({ 'renders 1': after }) },
  ];
  const summaryFor = (ok: string, bad: string) =>
    summarize(diffOf([...moved('ok', 'PASS', ok), ...moved('bad', 'FAIL', bad)]));
  expect([summaryFor('PASS', 'FAIL'), summaryFor('FAIL', 'PASS')]).toEqual([
    'No golden changed, 2 moved',
    '2 moved, 2 of them perhaps swapped',
  ]);
});

test('a golden in a file snapshot of an object is named, and one in a page of prose is not', () => {
  const summaryFor = (path: string) =>
    summarize(diffOf([{ path, before: `{\n"a": ${golden('old')},\n}`, after: `{\n"a": ${golden('new')},\n}` }]));
  expect(['object.txt', 'README.md'].map(summaryFor)).toEqual(['1 file not read', 'No golden changed']);
});

test('a link that leads to another golden is named', async () => {
  const project = new Project({ 'pass.screen': `${golden('PASS')}\n`, 'fail.screen': `${golden('FAIL')}\n` });
  await project.exec('ln', ['-s', 'pass.screen', 'link.screen']);
  await project.commit();
  await project.exec('ln', ['-sf', 'fail.screen', 'link.screen']);
  const { code, out } = await project.cli('diff');
  expect([code, out]).toEqual([1, expect.stringContaining('link.screen:1: not read')]);
});

test('--exit-code counts a change around a golden, such as its key in an object', async () => {
  const project = await committed({ 'a.snap': snap({ 't 1': `{\n"ok": ${golden('PASS')},\n}` }) });
  project.edit('a.snap', '"ok"', '"bad"');
  expect((await project.cli('diff', '--exit-code')).code).toBe(1);
});
