import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scratch } from '../helpers/helpers.js';
import { failure, screen } from '../helpers/matchers.js';

test('a screen passes against the file that holds its golden', async () => {
  const path = `${scratch()}/menu.screen`;
  writeFileSync(path, `${screen}\n`);
  await expect(screen).toMatchScreenFile(path);
});

test('a path that -u would delete is refused', async () => {
  expect(await failure(() => expect(screen).toMatchScreenFile('a.snap'))).toContain('cannot end in .snap');
});
