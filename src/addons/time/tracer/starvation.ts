// Tells when a thread has waited too long for its turn. Real time would make that depend on the machine's load.
import { getOrCreate } from '../../../support/collections.js';
import { uptimeMs } from '../messages.js';
import type { RestProver } from './rest.js';

/** The others have computed for this long, or have been stuck for this long without sleeping. */
const LONGEST_WAIT_MS = 1000;
/** Nearly all waits are shorter, and need no look at the counters. */
const UNWATCHED_MS = 50;

interface Watch {
  readonly startCpuMs: number;
  /** The time for which the threads had run or waited for a processor, and when that last grew. */
  activeMs: number;
  activeAt: number;
}

export class Starvation {
  readonly #prover: RestProver;
  readonly #watches = new WeakMap<object, Watch>();

  constructor(prover: RestProver) {
    this.#prover = prover;
  }

  /** Call this again and again with the same object, for as long as that wait lasts. */
  hasReached(wait: { readonly sinceMs: number }): boolean {
    const nowMs = uptimeMs();
    if (nowMs - wait.sinceMs < UNWATCHED_MS) return false;
    this.#prover.countCpu();
    const { cpuMs, queuedMs } = this.#prover;
    const watch = getOrCreate(this.#watches, wait, () => ({ startCpuMs: cpuMs, activeMs: -1, activeAt: 0 }));
    if (cpuMs + queuedMs > watch.activeMs) Object.assign(watch, { activeMs: cpuMs + queuedMs, activeAt: nowMs });
    return Math.max(cpuMs - watch.startCpuMs, nowMs - watch.activeAt) >= LONGEST_WAIT_MS;
  }
}
