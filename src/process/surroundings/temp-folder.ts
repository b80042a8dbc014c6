// The temporary folder of one terminal, which holds its fixture files, its home and its stubs. It is removed
// even if this process dies.

import { spawnSync } from 'node:child_process';
import { accessSync, constants, mkdirSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { errnoOf } from '../../support/errors.js';
import { hashOf, uniqueName } from '../../support/names.js';
import { platform } from '../../support/platform.js';
import { guardFolder, stopGuardingFolder } from '../keeper/caretaker.js';

const PREFIX = 'ttysnap-';
const RANDOM_CHARACTERS = 6;
const ALPHABET = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789';
const MOST_ATTEMPTS = 100;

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

/** A test may have mocked `Math.random`, and `node:crypto` is slow to load, so the name comes from the clock and the pid. */
function randomName(): string {
  const hash = hashOf(uniqueName());
  const base = BigInt(ALPHABET.length);
  const characterAt = (index: number): string => ALPHABET.charAt(Number((hash / base ** BigInt(index)) % base));
  return Array.from({ length: RANDOM_CHARACTERS }, (_, index) => characterAt(index)).join('');
}

/** Ignores `TMPDIR` if possible, so that a program wraps or truncates the path in the same way on every machine. */
export function createTempFolder(): string {
  const start = join(realpathSync(shortTempFolder()), PREFIX);
  // `mkdtemp` would reveal the name only once the folder exists, which is too late to guard it.
  for (let attempt = 1; ; attempt++) {
    const folder = start.padEnd(PATH_LENGTH - RANDOM_CHARACTERS, '-') + randomName();
    guardFolder(folder);
    try {
      mkdirSync(folder, { mode: 0o700 });
      return folder;
    } catch (error) {
      stopGuardingFolder(folder);
      if (errnoOf(error) !== 'EEXIST' || attempt === MOST_ATTEMPTS) throw error;
    }
  }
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
