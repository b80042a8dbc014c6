import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { delay, now, resolvesWithin } from '../../support/clock.js';
import type { ProcessTree } from './process-tree.js';

/** How long a program gets to tidy up after SIGHUP. */
const GRACE = 500;
/** A process that outlasts SIGKILL for this long is stuck in the kernel or is not ours to end. */
const PATIENCE = 3000;

export function sendSignal(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has just exited, or has become another user's.
  }
}

/**
 * Ends each process of a tree by its pid. `rootExit` resolves when the first of them has been reaped, and the result
 * tells whether it has.
 */
export async function endProcessTree(
  tree: ProcessTree,
  rootExit: Promise<unknown>,
  first: 'SIGHUP' | 'SIGKILL',
): Promise<boolean> {
  const start = now();
  const told = new Set<number>();
  for (
    let members = tree.members(), pause = 1;
    members.length > 0 && now() - start < PATIENCE;
    members = tree.members()
  ) {
    const isForced = first === 'SIGKILL' || now() - start >= GRACE;
    for (const pid of members.filter((member) => isForced || !told.has(member))) {
      told.add(pid);
      if (process.platform === 'win32') spawnSync('taskkill', ['/pid', String(pid), '/t', '/f']);
      else
        for (const signal of isForced ? ['SIGKILL' as const] : (['SIGHUP', 'SIGCONT'] as const))
          sendSignal(pid, signal);
    }
    if (pause === 1) await resolvesWithin(rootExit, 50);
    else await delay(pause);
    pause = Math.min(pause * 2, 32);
  }
  // A child that is reaped while a worker thread shuts down aborts the whole process.
  return resolvesWithin(rootExit, PATIENCE);
}

export function removeHome(home: string): void {
  try {
    rmSync(home, { recursive: true, force: true });
  } catch {
    // Go, for one, makes folders read-only.
    spawnSync('chmod', ['-R', 'u+rwx', home]);
    rmSync(home, { recursive: true, force: true });
  }
}
