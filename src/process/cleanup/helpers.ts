import { delay, now } from '../../support/clock.js';
import type { Activity } from '../activity-probe.js';

/** A helper that has printed nothing for this long, and is not seen to work, is taken for one that stays. */
const QUIET_MS = 150;
const LONGEST_WAIT_MS = 1000;
const LONGEST_GAP_MS = 16;

/** The processes that a program has left behind. */
export interface Helpers {
  areGone(): boolean;
  lastOutputAt(): number;
  stateWithin(horizonMs: number): Activity['state'];
}

/** Lets the helpers of a program that has ended, such as a `tee`, pass on what it wrote. */
export async function untilHelpersRest(helpers: Helpers): Promise<void> {
  const startedAt = now();
  let workedAt = startedAt;
  for (let gapMs = 1; !helpers.areGone() && now() - startedAt < LONGEST_WAIT_MS; gapMs *= 2) {
    const state = helpers.stateWithin(QUIET_MS);
    if (state === 'busy') workedAt = now();
    if (state === 'idle' || now() - Math.max(workedAt, helpers.lastOutputAt()) >= QUIET_MS) return;
    await delay(Math.min(gapMs, LONGEST_GAP_MS));
  }
}
