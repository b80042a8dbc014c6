import { expect, test } from 'vitest';
import { parseCast } from '../../../src/tools/trace/cast.js';
import { Project } from '../../helpers/project.js';

const VERSION_3 = [
  '{"version":3,"term":{"cols":20,"rows":2,"type":"xterm-256color"},"timestamp":1}',
  '# a comment',
  '[0.5, "o", "one "]',
  '[0.25, "r", "12x2"]',
  '[1, "o", "two"]',
  '[0, "x", "3"]',
].join('\r\n');

test('asciicast 3 counts its times from the event before', () => {
  expect(parseCast(VERSION_3, 'demo.cast').cast?.events).toEqual([
    [0.5, 'o', 'one '],
    [0.75, 'r', '12x2'],
    [1.75, 'o', 'two'],
    [1.75, 'm', 'exited with code 3'],
  ]);
});

test('show plays asciicast 3', async () => {
  const { out, code } = await new Project({ 'demo.cast': VERSION_3 }).cli('show', 'demo.cast');
  expect(out).toContain('│one two     │');
  expect(code).toBe(0);
});

test('a later version is refused by name', () => {
  expect(parseCast('{"version":4}', 'demo.cast').problems[0]?.reason).toContain('only asciicast versions 2 and 3');
});
