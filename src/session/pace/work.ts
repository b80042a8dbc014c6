// Waits while a program that has a probe is busy.
import type { ActivityProbe } from '../../process/activity-probe.js';
import { LONGEST_STUB_CHAIN_MS } from './pace.js';
import type { PacedSession } from './paced-session.js';
import { pauseUntilEvent } from './pause.js';

export interface WorkLimits {
  /** The CPU time that the program gets. It restarts at each call of a stubbed command. */
  readonly cpuMs: number;
  readonly timeoutMs: number;
}

/** Most programs are done within this many turns of the event loop. */
const QUICK_SAMPLES = 6;
const LONGEST_SAMPLE_GAP_MS = 10;

/** Whether a program that looked idle is in fact about to get a stub's response. */
export async function isStubAtWork(session: PacedSession, lastEventSeen: number | undefined): Promise<boolean> {
  const { backend, clock, settleMs } = session;
  if (!backend.stubs) return false;
  // A stub sleeps as soon as it has sent its call. Wait two event loop turns, so that a whole poll phase runs.
  await clock.sleep(0);
  await clock.sleep(0);
  const { lastEventAt, isInTransit, isHandling } = backend.stubs;
  const handlingMs = clock.now() - clock.leadMs - lastEventAt;
  return lastEventAt !== lastEventSeen || isInTransit || (isHandling && handlingMs < settleMs);
}

/** Returns whether the program went idle or exited within the limits. */
export async function untilWorkEnds(session: PacedSession, probe: ActivityProbe, limits: WorkLimits): Promise<boolean> {
  const { backend, clock } = session;
  const deadline = clock.now() + limits.timeoutMs;
  let cpuAtStartMs: number | undefined;
  let cpuAtStub: { readonly at: number | undefined; readonly ms: number } | undefined;
  let waitedForStubsMs = 0;
  for (let samples = 0; !session.exit; samples++) {
    const stubEventAt = backend.stubs?.lastEventAt;
    const { eventCount } = session;
    const { state, cpuMs } = await probe.sample();
    if (state !== 'busy' && !(await isStubAtWork(session, stubEventAt))) return true;

    cpuAtStartMs ??= cpuMs;
    if (!cpuAtStub || cpuAtStub.at !== stubEventAt) cpuAtStub = { at: stubEventAt, ms: cpuMs };
    const hasComputedTooLong = cpuMs - cpuAtStub.ms > limits.cpuMs;
    const isChainTooLong = cpuMs - cpuAtStartMs + waitedForStubsMs > Math.max(LONGEST_STUB_CHAIN_MS, limits.cpuMs);
    if (hasComputedTooLong || isChainTooLong || clock.now() >= deadline) return false;

    const pausedAt = clock.now();
    const gapMs = samples < QUICK_SAMPLES ? 0 : Math.min((samples - QUICK_SAMPLES + 1) / 4, LONGEST_SAMPLE_GAP_MS);
    await pauseUntilEvent(session, eventCount, gapMs);
    if (state !== 'busy') waitedForStubsMs += clock.now() - pausedAt;
  }
  return true;
}
