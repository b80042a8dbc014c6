import { statSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createTempFolder, randomPartOf, removeTempFolder } from '../../../src/process/surroundings/temp-folder.js';

test('each folder is private, and has a name of its own even where Math.random is mocked', () => {
  const random = vi.spyOn(Math, 'random').mockReturnValue(0.5);
  const folders = Array.from({ length: 300 }, createTempFolder);
  random.mockRestore();
  onTestFinished(() => folders.forEach(removeTempFolder));
  const names = folders.map(randomPartOf);
  expect(new Set(names).size).toBe(300);
  expect(new Set(names.join('')).size).toBe(62);
  expect(statSync(folders[0]).mode & 0o777).toBe(0o700);
});
