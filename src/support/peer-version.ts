// package.json lets any version of a peer be installed beside ttysnap, so each entry checks those that it needs.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unsupported } from './errors.js';
import { load } from './package.js';

/** A package need not export its package.json, so that is looked for as Node would look for its folder. */
function installedVersion(name: string): string | undefined {
  const file = load.resolve
    .paths(name)
    ?.map((folder) => join(folder, name, 'package.json'))
    .find(existsSync);
  return file && (JSON.parse(readFileSync(file, 'utf8')) as { version: string }).version;
}

/** A first `localeCompare` takes 5 ms, which a setup file would pay in each test file. */
function isAtLeast(version: string, lowest: string): boolean {
  const padded = (text: string): string => text.replace(/\d+/g, (digits) => digits.padStart(8, '0'));
  return padded(version) >= padded(lowest);
}

export function assertVersionAtLeast(name: string, lowest: string, entry: string): void {
  const version = installedVersion(name);
  if (version === undefined || isAtLeast(version, lowest)) return;
  throw unsupported(
    `${entry} needs ${name} ${lowest} or later, but this project has ${version}. Upgrade it, or use spawnTerminal with assertGolden from 'ttysnap/assert', which work with any version.`,
  );
}
