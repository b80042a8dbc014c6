import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fixture } from '../../helpers/helpers.js';
import { Project, RunnerProject } from '../../helpers/project.js';

const MENU = readFileSync(fixture('explore/menu.py'), 'utf8');

test('explore shows progress, and exits with 0 for a right program', async () => {
  const project = new Project({ 'menu.py': MENU });
  const result = await project.cli(
    'explore',
    '--keys',
    'Up,Down,,',
    '--quit',
    'q',
    '--steps',
    '60',
    '--',
    'python3',
    'menu.py',
  );
  expect(result).toMatchObject({ code: 0, stdout: expect.stringMatching(/^No bug found in 60 steps, 7 runs and/) });
  expect(result.stderr).toContain('Exploring: 0 of 60 steps');
});

test('the program starts in a temporary folder with a temporary home', async () => {
  const project = new Project();
  const script = 'touch here ~/there; echo "$HOME" >>"$0/homes"; echo up; exec sleep 100';
  await project.cli('explore', '--steps', '1', '--', 'sh', '-c', script, project.dir);
  const [home] = readFileSync(project.path('homes'), 'utf8').split('\n');
  expect(home).not.toBe(project.env.HOME);
  expect(() => readFileSync(project.path('here'))).toThrow('ENOENT');
  expect(() => readFileSync(`${home}/there`)).toThrow('ENOENT');
});

test('a finding exits with 1, and its test fails for the same reason until the program is mended', async () => {
  const project = new RunnerProject('vitest', { 'menu.py': MENU });
  const found = await project.cli('explore', '--steps', '30', '--', 'python3', 'menu.py', 'divides-by-height');
  expect(found.code).toBe(1);
  expect(found.stderr).toContain('pass --min-size 2x2.');
  const pasted = /^import [^]*60_000\);$/m.exec(found.stderr)![0];
  project.write({ 'found.spec.mjs': pasted });
  const failed = await project.test();
  expect(failed.out).toContain('ZeroDivisionError');
  expect(failed.stderr.match(/Trace: /g)).toHaveLength(1);
  project.write({ 'menu.py': MENU.replace("bug == 'divides-by-height'", 'False') });
  expect((await project.test()).code).toBe(0);
});
