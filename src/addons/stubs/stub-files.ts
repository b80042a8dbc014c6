// Writes the executable files of stubbed commands.
import { spawnSync } from 'node:child_process';
import { accessSync, constants, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageFile } from '../../support/package.js';
import { platform } from '../../support/platform.js';
import { forShell } from '../../support/text.js';
import { NODE_VARIABLES, SET_ASIDE } from './messages.js';

function scriptFor(name: string, address: string): string {
  const setAside = NODE_VARIABLES.map((variable) => `export ${SET_ASIDE}${variable}="$${variable}"; unset ${variable}`);
  const command = [process.execPath, packageFile('dist', 'stub.cjs'), address, name].map(forShell).join(' ');
  return ['#!/bin/sh', ...setAside, `exec ${command} "$@"`, ''].join('\n');
}

let isScanned: boolean = false;

/** The path of the packaged stub.sh. It is run once, to no effect, so that macOS scans it before a program needs it. */
function scannedScript(): string {
  const path = packageFile('dist', 'stub.sh');
  if (!isScanned) spawnSync(path, { cwd: '/', env: {}, stdio: 'ignore' });
  isScanned = true;
  return path;
}

/** Creates a folder with one command for each name. Each command calls the test at `address`. */
export function writeStubs(folder: string, names: readonly string[], address: string): void {
  const { scansNewScripts } = platform();
  const scriptFolder = scansNewScripts ? join(folder, '.scripts') : folder;
  for (const each of new Set([folder, scriptFolder])) mkdirSync(each);
  for (const name of names) {
    const mode = scansNewScripts ? 0o644 : 0o755;
    writeFileSync(join(scriptFolder, name), scriptFor(name, address), { mode, flag: 'wx' });
    if (scansNewScripts) symlinkSync(scannedScript(), join(folder, name));
    // On a file system that forbids execution, the `PATH` search would go on to the real command.
    accessSync(join(folder, name), constants.X_OK);
  }
}
