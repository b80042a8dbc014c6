import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { renderScreen } from '../../src/index.js';
import { replaceFile } from '../../src/support/replace-file.js';
import { need, scratch } from '../helpers/helpers.js';
import { cliPath, Project } from '../helpers/project.js';

test('a replaced file keeps its mode, and leaves nothing beside it', () => {
  const folder = scratch();
  const file = join(folder, 'run.sh');
  writeFileSync(file, 'old');
  chmodSync(file, 0o750);
  replaceFile(file, 'new');
  expect(readFileSync(file, 'utf8')).toBe('new');
  expect(statSync(file).mode & 0o777).toBe(0o750);
  expect(readdirSync(folder)).toEqual(['run.sh']);
});

test.each(['exists', 'is missing'])('a link stays a link when its target %s', (state) => {
  const folder = scratch();
  if (state === 'exists') {
    writeFileSync(join(folder, 'target'), 'old');
  }
  symlinkSync('target', join(folder, 'link'));
  replaceFile(join(folder, 'link'), 'new');
  expect(lstatSync(join(folder, 'link')).isSymbolicLink()).toBe(true);
  expect(readFileSync(join(folder, 'target'), 'utf8')).toBe('new');
});

test('a picture that is cut short leaves the old one', async ({ skip }) => {
  need(skip, 'prlimit');
  const project = new Project({ 'a.screen': `${renderScreen('hi')}`, 'a.svg': 'old' });
  const result = await project.exec('prlimit', [
    '--fsize=100',
    process.execPath,
    cliPath,
    'show',
    'a.screen',
    '--svg',
    'a.svg',
  ]);
  expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining('Cannot write "a.svg": EFBIG') });
  expect(project.read('a.svg')).toBe('old');
});

test('a picture does not overwrite its own golden through a link', async () => {
  const project = new Project({ 'a.screen': `${renderScreen('hi')}` });
  symlinkSync('a.screen', project.path('a.svg'));
  expect((await project.cli('show', 'a.screen', '--svg', 'a.svg')).stderr).toContain('would overwrite');
});

test('a picture can go to standard output', async () => {
  const project = new Project({ 'a.screen': `${renderScreen('hi')}` });
  const { stdout } = await project.exec('sh', ['-c', '"$0" show a.screen --svg /dev/stdout | cat', cliPath]);
  expect(stdout).toMatch(/^<svg/);
});
