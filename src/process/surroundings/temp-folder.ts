// The temporary folder of one terminal, which holds its fixture files, its home and its stubs. It is removed
// even if this process dies.

import { spawnSync } from 'node:child_process';
import { accessSync, constants, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { platform } from '../../support/platform.js';
import { makeGuardedFolder, stopGuardingFolder } from '../keeper/caretaker.js';

const PREFIX = 'ttysnap-';
const RANDOM_CHARACTERS = 6;

/** The length of `/private/tmp/ttysnap-XXXXXX` on macOS. Shorter paths are padded to it with dashes. */
const PATH_LENGTH = 27;

/** The temporary folder with the shortest path. */
export function shortTempFolder(): string {
  if (platform().isWindows) return tmpdir();
  try {
    accessSync('/tmp', constants.W_OK);
    return '/tmp';
  } catch {
    return tmpdir();
  }
}

/** Ignores `TMPDIR` if possible, so that a program wraps or truncates the path in the same way on every machine. */
export function createTempFolder(): string {
  const start = join(realpathSync(shortTempFolder()), PREFIX);
  return makeGuardedFolder(() => mkdtempSync(start.padEnd(PATH_LENGTH - RANDOM_CHARACTERS, '-')));
}

/** The part of the path that differs from run to run. */
export const randomPartOf = (folder: string): string => folder.slice(-RANDOM_CHARACTERS);

/** Removes a folder that we made. A link in it is removed, and never followed. */
export function removeTempFolder(folder: string): void {
  if (!basename(folder).startsWith(PREFIX)) return;
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch {
    // Go, for one, makes folders read-only.
    spawnSync('chmod', ['-R', 'u+rwx', folder]);
    rmSync(folder, { recursive: true, force: true });
  }
  stopGuardingFolder(folder);
}
