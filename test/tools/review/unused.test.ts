import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { renderScreen } from '../../../src/index.js';
import { findUnused } from '../../../src/tools/review/runs/unused.js';
import { Project } from '../../helpers/project.js';

const USES = "expect(s).toMatchScreenFile(name + '.screen');";

async function after(ran: string[], files: Record<string, string>) {
  const project = new Project({ 'menu.screen': renderScreen('a').toString(), ...files });
  await project.git('init');
  const record = { format: 1, startedAt: Infinity, outcome: 'passed', failures: [], goldenFiles: [] } as const;
  return findUnused(project.dir, { folder: '', records: ran.map((file) => ({ ...record, file })), problems: [] });
}

test('a file that uses golden files must have run, whatever its name', async () => {
  expect((await after(['a.e2e.js'], { 'a.e2e.js': USES, 'b.e2e.js': USES })).objections).toEqual([
    'b.e2e.js did not run',
  ]);
});

test('a helper need not run, but all that may use it must', async () => {
  const files = {
    '__tests__/helper/index.ts': USES,
    '__tests__/middle.js': "export * from './helper';",
    'a.js': "import { x } from './__tests__/middle.js';",
    'b.js': "const { x } = require('@/helper');",
    'c.js': "test('x', () => import(name));",
    'app.js': 'console.log(1);',
  };
  expect((await after(['a.js', 'b.js', 'c.js'], files)).objections).toEqual([]);
  expect((await after([], files)).objections.toSorted()).toEqual(
    ['a.js', 'b.js', 'c.js'].map((name) => `${name} did not run`),
  );
});

test('a golden that a source file names is in use, and one whose name only ends alike is not', async () => {
  expect((await after([], { 'a.js': "read('g/menu.screen')" })).files).toEqual([]);
  expect((await after([], { 'a.js': "read('main-menu.screen')" })).files).toEqual(['menu.screen']);
});

test.for([
  ['a.test.js', (path: string) => `await assertGolden(term, ${path});`],
  ['run.sh', (path: string) => `ttysnap --json check app ${path}`],
  ['test_app.py', (path: string) => `subprocess.run(["ttysnap", "check", "app", ${path}])`],
] as const)('%s may use any golden, since its check leaves no record', async ([file, use]) => {
  expect((await after([], { [file]: use('"menu.screen"') })).files).toEqual([]);
  expect((await after([], { [file]: use('name'), 'README.md': use('name') })).objections).toEqual([
    `${file} uses assertGolden or ttysnap check, which leave no record`,
  ]);
});

test('a check that leaves no record is found whatever git is set to', async () => {
  const project = new Project({ 'menu.screen': renderScreen('a').toString(), 'run.sh': 'ttysnap check app "$name"' });
  await project.git('init');
  await project.git('config', 'submodule.recurse', 'true');
  expect(findUnused(project.dir, { folder: '', records: [], problems: [] }).objections).toHaveLength(1);
});

test('a git call that fails is an error, and no empty answer', async () => {
  const project = new Project({ 'menu.screen': `${renderScreen('a')}\n` });
  await project.commit();
  await project.git('config', 'grep.threads', 'many');
  expect(() => findUnused(project.dir, { folder: '', records: [], problems: [] })).toThrow('git grep failed');

  project.write({ 'menu.screen': `${renderScreen('b')}\n` });
  const id = (await project.git('rev-parse', 'HEAD:menu.screen')).stdout.trim();
  rmSync(project.path(`.git/objects/${id.slice(0, 2)}/${id.slice(2)}`));
  expect(await project.cli('diff')).toMatchObject({ code: 1, stderr: expect.stringContaining(id) });
});
