import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import type { TestContext } from 'vitest';
import {
  type NodeOptions,
  runCommand,
  spawnNode,
  spawnTerminal,
  type Terminal,
  type TerminalOptions,
} from '../../src/index.js';
import type { PtyBackend } from '../../src/process/pty/pty-backend.js';
import { platform } from '../../src/support/platform.js';

export const fixture = (name: string) => join(import.meta.dirname, '../fixtures', name);
export const scratch = () => mkdtempSync(join(process.env.TTYSNAP_TEST_FOLDER!, 's-'));

export const hasLinuxPaths = platform().isLinux;
export const hasProbe = process.env.TTYSNAP_IDLE_PROBE !== '0' && hasLinuxPaths;
export const hasTracer = hasProbe && process.arch === 'x64';

/** Where a program or file is, if it is installed. */
export function locate(name: string) {
  if (name.startsWith('/')) {
    return existsSync(name) ? name : undefined;
  }
  return spawnSync('sh', ['-c', 'command -v "$0"', name], { encoding: 'utf8' }).stdout.trim() || undefined;
}

/** Skips the test, with the reason, where something is not installed. In this project's CI that is a failure. */
export function need(skip: TestContext['skip'], ...names: string[]) {
  for (const name of names.filter((each) => !locate(each))) {
    if (process.env.TTYSNAP_TEST_NO_SKIP) {
      throw new Error(`${name} is not installed`);
    }
    skip(`${name} is not installed`);
  }
}

export const sh = (script: string, options?: TerminalOptions) =>
  spawnTerminal('sh', ['-c', script], { cols: 40, rows: 6, ...options });

/** Runs a script to its end. */
export const run = (script: string, options?: TerminalOptions) =>
  runCommand('sh', ['-c', script], { cols: 40, rows: 6, ...options });

export const node = (script: string, options?: TerminalOptions) =>
  spawnTerminal(process.execPath, ['-e', script], { cols: 40, rows: 6, ...options });

/** A raw-mode program that first prints `setup`, and then each read that it gets. */
export const listener = (setup = '', options?: TerminalOptions) =>
  spawnTerminal(process.execPath, [fixture('reads.js'), setup], {
    cols: 100,
    rows: 50,
    ready: 'listening',
    ...options,
  });

/** The reads of a listener, up to a final key that this sends. */
export async function readsOf(term: Terminal) {
  await term.write('\0end');
  await term.waitFor('done');
  return term
    .fullText()
    .split('\n')
    .slice(1, -1)
    .map((line) => JSON.parse(line) as string);
}

/** What a call throws or rejects with. */
export async function errorOf(call: () => unknown): Promise<Error & { code?: string }> {
  try {
    await call();
  } catch (error) {
    return error as Error;
  }
  throw new Error('Expected an error, but there was none');
}

export function isRunning(pid: number) {
  if (process.platform !== 'linux') {
    return /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout.trim());
  }
  try {
    return !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/** Waits for something outside any terminal, such as a file or a process, which has no event to wait on. */
export async function until(isDone: () => unknown) {
  while (!(await isDone())) {
    await pause(10);
  }
}

/** Runs a script, as a file with this name, under `spawnNode`. */
export function nodeFile(script: string, options?: NodeOptions, name = 'main.mjs') {
  const path = join(scratch(), name);
  writeFileSync(path, script);
  return spawnNode(path, { cols: 60, rows: 12, ...options });
}

export const probeOf = (term: Terminal) => (term.session.backend as PtyBackend).probe!;
