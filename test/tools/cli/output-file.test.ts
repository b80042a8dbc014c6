import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { renderScreen } from '../../../src/index.js';
import { Project } from '../../helpers/project.js';

const GOLDEN = `${renderScreen('hi', { cols: 4, rows: 1 }).toString()}\n`;

test.each([
  ['show', '--html', 'a.screen', 'b.screen'],
  ['show', '--svg', 'a.screen', 'b.screen'],
  ['show', '--png', 'a.screen', 'b.screen'],
  ['show', '--html', 'link.html', 'b.screen'],
  ['show', '--html', 'golden.html', 'b.screen'],
  ['show', '--html', 'notes', 'b.screen'],
  ['diff', '--html', 'package.json'],
])('%s %s leaves %s as it is', async (...args) => {
  const project = new Project({ 'a.screen': GOLDEN, 'b.screen': GOLDEN, 'golden.html': GOLDEN, notes: 'mine' });
  symlinkSync('a.screen', project.path('link.html'));
  await project.commit();
  const { code, stderr } = await project.cli(...args);
  expect(stderr).toContain('so it is left as it is');
  expect(code).toBe(2);
  expect((await project.git('status', '--short')).stdout).toBe('');
});

test.each(['page.html', 'PAGE.HTM', 'page'])('a page is written again to %s', async (name) => {
  const project = new Project({ 'a.screen': GOLDEN });
  await project.cli('show', '--html', name, 'a.screen');
  expect((await project.cli('show', '--html', name, 'a.screen')).code).toBe(0);
});
