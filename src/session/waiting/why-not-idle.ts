import { waitWhileBusy } from '../rest.js';
import type { Session } from '../session.js';
import { DEFAULT_SETTLE_MS, DEFAULT_TIMEOUT_MS } from './defaults.js';

const CPU_BUDGET_MS = 1000;
/** A program with a fast ticker may be caught at work several times in a row. */
const MOST_SAMPLES = 20;

/** Why waits on this program fall back to the quiet window, or nothing if it is proven idle. */
export async function whyNotIdle(session: Session): Promise<string | undefined> {
  const { probe } = session.backend;
  const { settle = DEFAULT_SETTLE_MS, timeout = DEFAULT_TIMEOUT_MS } = session.options;
  if (!probe) return 'There is no idle probe on this system.';
  for (let samples = 0; samples < MOST_SAMPLES; samples++) {
    const hasRested = await waitWhileBusy(session, { cpuMs: CPU_BUDGET_MS, timeoutMs: timeout });
    if (session.isOver) return undefined;
    if (!hasRested) break;
    const { state, reason } = await probe.sample(settle);
    if (state !== 'busy') return reason;
  }
  return 'The program does not stop computing.';
}
