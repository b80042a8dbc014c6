import { spawnSync } from 'node:child_process';
import { readText } from '../../../src/process/linux/proc.js';
import { platform } from '../../../src/support/platform.js';

function argumentsOf(pid: number): readonly string[] {
  if (pid === process.pid || platform().isWindows) return process.argv;
  if (platform().isLinux) return readText(`/proc/${pid}/cmdline`)?.split('\0') ?? [];
  return spawnSync('ps', ['-o', 'args=', '-p', String(pid)], { encoding: 'utf8' }).stdout?.split(/\s/) ?? [];
}

/**
 * Jest does not tell a test whether it is in watch mode. If this misses watch mode, a report may show an extra failure,
 * but never omits one.
 */
export function isWatching(runnerPid: number): boolean {
  return argumentsOf(runnerPid).some((argument) => /^--watch(?:All|-all)?(?:=true)?$/.test(argument));
}
