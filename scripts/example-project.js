import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

export const VITEST = [resolve('node_modules/vitest/vitest.mjs'), 'run', 'menu'];

/** A copy of an example project that uses this build and needs no install. It goes when the process ends. */
export function copyExample(name = 'vitest') {
  const folder = mkdtempSync(join(tmpdir(), 'ttysnap-demo-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  cpSync(join('examples', name), folder, { recursive: true, filter: (path) => !path.includes('node_modules') });
  for (const part of ['package.json', 'dist']) {
    cpSync(part, join(folder, 'node_modules/ttysnap', part), { recursive: true });
  }
  for (const dependency of readdirSync('node_modules').filter((each) => !each.startsWith('.'))) {
    symlinkSync(resolve('node_modules', dependency), join(folder, 'node_modules', dependency), 'junction');
  }
  return folder;
}

export function turnAccentRed(folder) {
  writeFileSync(join(folder, 'menu.js'), readFileSync(join(folder, 'menu.js'), 'utf8').replace("'green'", "'red'"));
}
