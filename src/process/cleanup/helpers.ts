// A helper is a process that outlives the program and may still forward its output, as `tee` does.
import { delay, now } from '../../support/clock.js';
import type { Activity } from '../activity-probe.js';

/** A helper that has neither printed nor been busy for this long is assumed to be long-running, and is not awaited. */
const QUIET_MS = 1000;
const LONGEST_WAIT_MS = 3000;
const LONGEST_GAP_MS = 16;

export const STILL_PRINTING: string =
  `A process that the program had left behind was still printing ${LONGEST_WAIT_MS / 1000} s after the exit, so the output is not whole. ` +
  'Have the program wait for that process, or send its output elsewhere.';

export const STILL_THERE: string =
  'A process that the program left behind still had its terminal or pipes after the exit. What it prints later is not kept.';

export interface Helpers {
  areThere(): Promise<boolean>;
  lastOutputAt(): number;
  stateWithin(horizonMs: number): Promise<Activity['state']>;
}

/** Waits until the helpers of a program that has exited are gone or idle. */
export async function untilHelpersRest(helpers: Helpers): Promise<'gone' | 'resting' | 'still printing'> {
  const startedAt = now();
  let workedAt = startedAt;
  for (let gapMs = 1; await helpers.areThere(); gapMs *= 2) {
    const state = await helpers.stateWithin(QUIET_MS);
    if (state === 'busy') workedAt = now();
    const isPrinting = now() - helpers.lastOutputAt() < QUIET_MS;
    if (state === 'idle' || (!isPrinting && now() - workedAt >= QUIET_MS)) return 'resting';
    if (now() - startedAt >= LONGEST_WAIT_MS) return isPrinting ? 'still printing' : 'resting';
    await delay(Math.min(gapMs, LONGEST_GAP_MS));
  }
  return 'gone';
}
