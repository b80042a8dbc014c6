import type { BackendStatus } from '../program/backend.js';
import type { ExitStatus } from '../program/exit-status.js';
import type { Clock } from '../support/clock.js';

interface WatchedProgram {
  readonly backend: BackendStatus;
  readonly clock: Clock;
  readonly exit: ExitStatus | undefined;
}

export interface RestLimits {
  /** A program that computes for longer than this may never rest. */
  readonly cpuMs: number;
  readonly timeoutMs: number;
}

/** Waits while a program is at work, and tells whether it came to rest or ended within the limits. */
export async function waitWhileBusy(program: WatchedProgram, limits: RestLimits): Promise<boolean> {
  const { backend, clock } = program;
  const deadline = clock.now() + limits.timeoutMs;
  let cpuAtStartMs: number | undefined;
  for (let looks = 0; !program.exit; looks++) {
    const activity = await backend.probe?.sample();
    if (activity?.state !== 'busy') return true;
    cpuAtStartMs ??= activity.cpuMs;
    if (activity.cpuMs - cpuAtStartMs > limits.cpuMs || clock.now() >= deadline) return false;
    // Most programs are done within a few turns of the event loop.
    await clock.sleep(looks < 2 ? 0 : Math.min(looks / 4, 10));
  }
  return true;
}
