import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, statSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../helpers/helpers.js';

const ROOT = join(import.meta.dirname, '../..');

test('compiled code is kept after the first terminal, used from then on, and replaced if it is damaged', () => {
  const project = scratch();
  const installed = join(project, 'ttysnap');
  symlinkSync(join(ROOT, 'node_modules'), join(project, 'node_modules'));
  cpSync(join(ROOT, 'dist'), join(installed, 'dist'), { recursive: true, filter: (path) => !path.includes('types') });
  cpSync(join(ROOT, 'package.json'), join(installed, 'package.json'));
  const script = "console.log((await (await import('./dist/index.js')).runCommand('echo', ['hi'])).transcript.text())";
  const folder = join(installed, 'node_modules/.cache/code');
  function run() {
    const { stdout } = spawnSync(process.execPath, ['--input-type=module', '-e', script], { cwd: installed });
    expect(String(stdout)).toBe('hi\n');
    return readdirSync(folder).map((name) => statSync(join(folder, name)).mtimeMs);
  }
  const written = run();
  expect(written).toHaveLength(2);
  expect(run()).toEqual(written);
  for (const name of readdirSync(folder)) {
    truncateSync(join(folder, name), 5000);
  }
  run();
  expect(readdirSync(folder).map((name) => statSync(join(folder, name)).size)).not.toContain(5000);
});
