// /proc shows neither whether an alarm is set nor when a POSIX timer is due, so a program that could have either may
// wake at any time.
import { readText, type Stat } from './proc.js';

/** Why something may wake a program at any time. It completes a sentence such as "The thread vim …". */
export interface WakeSource {
  readonly reason: string;
}

/** The earliest time on our clock at which something wakes a program, and Infinity for never. */
export type Wake = number | WakeSource;

export function earliest(wakes: readonly Wake[]): Wake {
  return wakes.find((wake) => typeof wake !== 'number') ?? Math.min(...(wakes as number[]));
}

const SIGALRM = 1 << 13;
const SIGVTALRM = 1 << 25;

export const AWAITS_ALARM: WakeSource = { reason: 'waits for SIGALRM, and so may have set an alarm' };

/** `signals` has bit 0 for signal 1. */
export const includesAlarm = (signals: number): boolean => (signals & SIGALRM) !== 0;

/** A program that simply catches every signal, as shells and Go do, is assumed to have no alarm. */
export function caughtAlarm({ caught }: Stat): WakeSource | undefined {
  const isSingledOut = (caught & (SIGALRM | SIGVTALRM)) === SIGALRM;
  return isSingledOut ? { reason: 'catches SIGALRM, and so may have set an alarm' } : undefined;
}

export function posixTimer(pid: number): WakeSource | undefined {
  const timers = readText(`/proc/${pid}/timers`);
  if (timers === undefined) return { reason: 'may have a POSIX timer, which this kernel does not list' };
  return timers === '' ? undefined : { reason: 'has a POSIX timer' };
}
