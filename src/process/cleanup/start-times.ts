import { performance } from 'node:perf_hooks';
import { platform } from '../../support/platform.js';
import { MS_PER_TICK, readStat } from '../linux/proc.js';
import type { Member } from './cleanup.js';

/**
 * The latest time on our clock at which a process may have started. Linux counts ticks since boot, so there the time is
 * calculated relative to `program`, whose start time is known.
 */
export function latestStartOf({ pid, started }: Member, program: { pid: number; startedAt: number }): number {
  // `ps` reports whole seconds.
  if (!platform().isLinux) return started ? Date.parse(`${started} UTC`) + 1000 - performance.timeOrigin : -Infinity;
  const [ticks, programTicks] = [pid, program.pid].map((id) => readStat(`/proc/${id}`)?.started);
  if (ticks === undefined || programTicks === undefined) return -Infinity;
  return program.startedAt + (ticks - programTicks + 1) * MS_PER_TICK;
}
