import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCommand, type TerminalOptions } from '../../src/index.js';
import { need, scratch } from '../helpers/helpers.js';
import { BLUE, pixelsOf, pngOf } from '../helpers/images.js';
import { rounds } from '../helpers/rounds.js';

function pictureFile(hasBluePixel: boolean) {
  const data = pixelsOf(36, 36);
  if (hasBluePixel) {
    data.set(BLUE, 4 * (36 * 10 + 10));
  }
  const path = join(scratch(), 'picture.png');
  writeFileSync(path, pngOf(36, 36, data));
  return path;
}

async function goldenOf([command, ...args]: string[], hasBluePixel: boolean, options?: TerminalOptions) {
  const result = await runCommand(command, [...args, pictureFile(hasBluePixel)], { cols: 20, rows: 8, ...options });
  return String(result.screen());
}

test.for([
  ['sixel', 'chafa', '--size=8x4', '-f', 'sixels'],
  ['kitty', 'chafa', '--size=8x4', '-f', 'kitty'],
  ['iterm', 'chafa', '--size=8x4', '-f', 'iterm'],
  // Its own palette comes from a sample of the pixels, which misses the blue one.
  ['sixel', 'img2sixel', '--builtin-palette=xterm256'],
])('%s from %s gives one golden, which one pixel changes', async ([protocol, ...command], { skip }) => {
  need(skip, command[0]);
  const goldens = await Promise.all(Array.from({ length: rounds(20) }, () => goldenOf(command, false)));
  expect(new Set(goldens).size).toBe(1);
  expect(goldens[0]).toMatch(new RegExp(`^image .* ${protocol} \\d+x\\d+px mean #f[\\da-f]0`, 'm'));
  expect(await goldenOf(command, true)).not.toBe(goldens[0]);
});
