import { execFileSync } from 'node:child_process';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

/**
 * Unpacks the packed package into a folder outside the checkout, beside links to the installed dependencies. Test
 * projects are made in that folder. TTYSNAP_TEST_RUNNERS names a node_modules with other versions of the runners or of Ink.
 */
export default function pack() {
  // Vitest calls this for each project.
  if (process.env.TTYSNAP_TEST_FOLDER) {
    return undefined;
  }
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'ttysnap-test-')));
  const modules = join(folder, 'node_modules');
  mkdirSync(modules);
  // Vite serves a browser-like environment only files within the workspace.
  writeFileSync(join(folder, 'package.json'), '{ "workspaces": ["p-*"] }');
  execFileSync('npm', ['pack', '--ignore-scripts', '--silent', '--pack-destination', folder]);
  execFileSync('tar', ['xzf', readdirSync(folder).find((name) => name.endsWith('.tgz'))!], { cwd: folder });
  renameSync(join(folder, 'package'), join(modules, 'ttysnap'));
  const other = process.env.TTYSNAP_TEST_RUNNERS;
  const swapped = other
    ? readdirSync(other).filter((name) => /^(?:@?vitest|@?jest|jest-environment-jsdom|expect|ink|react)$/.test(name))
    : [];
  for (const name of readdirSync('node_modules').filter((each) => !each.startsWith('.'))) {
    symlinkSync(resolve(swapped.includes(name) ? other! : 'node_modules', name), join(modules, name));
  }
  process.env.TTYSNAP_TEST_FOLDER = folder;
  return () => rmSync(folder, { recursive: true, force: true });
}
