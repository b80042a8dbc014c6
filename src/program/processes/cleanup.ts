import { spawnSync } from 'node:child_process';
import { delay, now, resolvesWithin } from '../../support/clock.js';
import { platform } from '../../support/platform.js';
import type { ProcessTree } from './process-tree.js';

/** How long a program gets to tidy up after SIGHUP. */
const HANG_UP_GRACE_MS = 500;
/** A process that outlasts SIGKILL for this long is stuck in the kernel or is not ours to end. */
const KILL_TIMEOUT_MS = 3000;

export function sendSignal(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has just exited, or has become another user's.
  }
}

function endProcess(pid: number, isForced: boolean): void {
  if (platform().isWindows) {
    const { status } = spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { stdio: 'ignore', windowsHide: true });
    // The children then end as their console closes.
    if (status !== 0) sendSignal(pid, 'SIGKILL');
  } else if (isForced) {
    sendSignal(pid, 'SIGKILL');
  } else {
    sendSignal(pid, 'SIGHUP');
    // A stopped process would not act on the hang-up.
    sendSignal(pid, 'SIGCONT');
  }
}

/**
 * Ends each process of a tree by its pid. `rootExit` resolves when the first of them has been reaped, and the result
 * tells whether it has.
 */
export async function endProcessTree(
  tree: Pick<ProcessTree, 'members'>,
  rootExit: Promise<unknown>,
  first: 'SIGHUP' | 'SIGKILL',
): Promise<boolean> {
  const start = now();
  const signalled = new Set<number>();
  for (let round = 0; now() - start < KILL_TIMEOUT_MS; round++) {
    const members = tree.members();
    if (members.length === 0) break;
    const isForced = first === 'SIGKILL' || now() - start >= HANG_UP_GRACE_MS;
    for (const pid of members.filter((member) => isForced || !signalled.has(member))) {
      signalled.add(pid);
      endProcess(pid, isForced);
    }
    if (round === 0) await resolvesWithin(rootExit, 50);
    else await delay(Math.min(2 ** round, 32));
  }
  // A child that is reaped while a worker thread shuts down aborts the whole process.
  return resolvesWithin(rootExit, KILL_TIMEOUT_MS);
}
