// package.json allows any version of a peer dependency, so each entry point checks the versions that it needs.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unsupported } from './errors.js';
import { load } from './package.js';

/** Searches Node's module folders for the package.json, because a package may not export that file. */
function installedVersion(name: string): string | undefined {
  const file = load.resolve
    .paths(name)
    ?.map((folder) => join(folder, name, 'package.json'))
    .find(existsSync);
  return file && (JSON.parse(readFileSync(file, 'utf8')) as { version: string }).version;
}

/** Avoids `localeCompare`: its first call takes 5 ms, which a setup file would add to every test file. */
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
