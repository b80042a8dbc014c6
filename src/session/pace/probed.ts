import type { ActivityProbe } from '../../process/activity-probe.js';
import type { LastKey } from '../state/last-key.js';
import { DEFAULT_TIMEOUT_MS } from '../state/options.js';
import {
  ESCAPE,
  ESCAPE_HOLD_MS,
  LATE_PAINT_MS,
  type Pace,
  type Stall,
  TYPING_GAP_MS,
  type Wait,
  type Watch,
} from './pace.js';
import type { PacedSession } from './paced-session.js';
import { type ProgramTime, realTimeOf } from './program-time.js';
import { BUSY_LOOP_CPU_MS, QuietTimer } from './quiet-timer.js';
import { RealTimeWatch } from './real-time-watch.js';
import { untilWorkEnds } from './work.js';

/** A program that is quiet for this long and leaves input unread is not reading, so we stop waiting for it. */
const READ_TIMEOUT_MS = 250;
/** A program that uses this much CPU time after a key may never go idle. Keys do not wait for it until it does. */
const REST_CPU_MS = 250;
/** Most programs read their input within this many checks, so sampling their activity is not worth it until then. */
const QUICK_READ_CHECKS = 8;
/** A program with a fast ticker may be caught at work several times in a row. */
const MOST_IDLE_SAMPLES = 20;
/** Stop waiting for a busy program that gets less than this share of a CPU. */
const LEAST_CPU_SHARE = 0.05;
const UNREAD_POLL_MS = 5;

export const NEVER_RESTS = 'The program does not stop computing.';

/** The longest real time that a key may wait before it is sent. */
export function longestInputWaitMs(session: PacedSession): number {
  return Math.min(Math.max(session.timeoutMs, DEFAULT_TIMEOUT_MS), session.testTimeLeftMs);
}

/** The pace for a program with a probe, which sees whether it has read its input, is computing, or provably sleeps. */
export class ProbedPace implements Pace {
  readonly time: ProgramTime;
  readonly #session: PacedSession;
  readonly #probe: ActivityProbe;
  #hasWritten: boolean = false;
  #isIgnoringInput: boolean = false;
  #isAlwaysBusy: boolean = false;
  /** The last key, and the time of the last output, when the program was last seen to be done with its input. */
  #rest: { readonly key: LastKey; readonly lastOutputAt: number } | undefined;

  constructor(session: PacedSession, probe: ActivityProbe) {
    this.time = realTimeOf(session);
    this.#session = session;
    this.#probe = probe;
  }

  /**
   * Lets the program finish with one key before it gets the next. React, for example, handles a key and only then swaps
   * its handler, so a key that follows at once is handled with stale state. React also paints before it listens.
   */
  async beforeInput(isLastOfCall?: boolean): Promise<void> {
    const session = this.#session;
    const { lastStep } = session.input;
    if (this.#isAlwaysBusy) this.#isAlwaysBusy = (await this.#probe.sample()).state === 'busy';
    if (!this.#isKnownToRest) await this.untilRead();
    if (this.#isIgnoringInput || lastStep === 'start' || lastStep === 'settled') return;
    if (!this.#isKnownToRest) await this.#untilRest();
    if (this.#isAlwaysBusy || lastStep !== 'input') return;
    // A key may set a timer that is faster than any typist. Helix opens a popup 5 ms after a slash.
    await this.#untilQuietFor(TYPING_GAP_MS);
    if (isLastOfCall) await this.#untilQuietFor(LATE_PAINT_MS - TYPING_GAP_MS, () => session.lastKey.isAnswered);
  }

  async afterInput(data: string | Uint8Array | undefined): Promise<void> {
    this.#hasWritten ||= Boolean(data?.length);
    this.#session.lastKey.watchAnswer();
    if (data !== ESCAPE) return;
    await this.untilRead();
    await this.#untilQuietFor(ESCAPE_HOLD_MS);
  }

  async untilAnswered(): Promise<void> {
    const { backend, process } = this.#session;
    await this.untilRead();
    await this.#untilRest();
    // The test's next line may check a side effect with no retry, and must not race with a near-zero timer.
    const hasSideEffects = backend.stubs !== undefined || process?.folders.project !== undefined;
    if (!hasSideEffects || this.#isAlwaysBusy) return;
    await this.#untilQuietFor(TYPING_GAP_MS);
    await this.#untilRest();
  }

  /** Waits until the program has read what was sent, or shows that it will not. */
  async untilRead(): Promise<void> {
    if (!this.#hasWritten) return;
    const { io, clock } = this.#session;
    const timer = new QuietTimer(clock, this.#probe);
    const deadline = clock.now() + longestInputWaitMs(this.#session);
    let fewestQueuedBytes = io.queuedBytes;
    let quietMsAtProgress = 0;
    for (let checks = 0; await this.#probe.hasUnreadInput(); checks++) {
      if (this.#isIgnoringInput || this.#session.isOver) return;
      if (checks < QUICK_READ_CHECKS && io.queuedBytes === 0) continue;
      await timer.sample();
      if (io.queuedBytes < fewestQueuedBytes) {
        fewestQueuedBytes = io.queuedBytes;
        quietMsAtProgress = timer.elapsedMs;
      }
      this.#isIgnoringInput = timer.elapsedMs - quietMsAtProgress >= READ_TIMEOUT_MS || clock.now() >= deadline;
      await clock.sleep(Math.min(1 + checks / 16, 10));
    }
    this.#isIgnoringInput = false;
  }

  whileBusy(ms: number): Promise<unknown> {
    return this.#waitWhileBusy(ms, ms);
  }

  begin(wait: Wait): Watch {
    return new RealTimeWatch(wait, this.#probe);
  }

  async sleepsFor(ms: number): Promise<boolean> {
    return this.#session.link.dueInMs > ms && (await this.#probe.sample(ms)).state === 'idle';
  }

  async nextTimeoutMs(): Promise<number> {
    return (await this.#probe.nextTimeoutMs?.(this.#session.lastKey.before.at)) ?? Infinity;
  }

  async explain(): Promise<string | undefined> {
    const session = this.#session;
    for (let samples = 0; samples < MOST_IDLE_SAMPLES; samples++) {
      const hasRested = await this.#waitWhileBusy(BUSY_LOOP_CPU_MS, session.timeoutMs);
      if (session.isOver) return undefined;
      if (!hasRested) break;
      const { state, reason } = await this.#probe.sample(session.settleMs);
      if (state !== 'busy') return reason;
    }
    return NEVER_RESTS;
  }

  async findStall(patienceMs: number): Promise<Stall | undefined> {
    const session = this.#session;
    const deadline = session.clock.now() + Math.min(patienceMs / LEAST_CPU_SHARE, session.testTimeLeftMs);
    const hasRested = await this.#waitWhileBusy(patienceMs, deadline - session.clock.now());
    if (!hasRested) return 'does not stop computing';
    const timer = new QuietTimer(session.clock, this.#probe);
    while (!session.isOver && (await this.#probe.hasUnreadInput())) {
      await timer.sample();
      if (timer.elapsedMs >= patienceMs || session.clock.now() >= deadline) return 'does not read its input';
      await session.clock.sleep(UNREAD_POLL_MS);
    }
    return undefined;
  }

  get #isKnownToRest(): boolean {
    const { lastKey, lastOutputAt } = this.#session;
    return this.#rest?.key === lastKey && this.#rest.lastOutputAt === lastOutputAt;
  }

  async #untilRest(): Promise<void> {
    const session = this.#session;
    const hasRested = await this.#waitWhileBusy(REST_CPU_MS, this.#isAlwaysBusy ? 0 : longestInputWaitMs(session));
    session.flushOutput();
    this.#isAlwaysBusy = !hasRested;
    const isDone = hasRested && !this.#isIgnoringInput && !session.backend.awaited;
    this.#rest = isDone ? { key: session.lastKey, lastOutputAt: session.lastOutputAt } : undefined;
  }

  #waitWhileBusy(cpuMs: number, timeoutMs: number): Promise<boolean> {
    return untilWorkEnds(this.#session, this.#probe, { cpuMs, timeoutMs });
  }

  /** Waits until the program has been quiet for `quietMs`, or is proven to do nothing for that long. */
  async #untilQuietFor(quietMs: number, isDone: () => boolean = () => false): Promise<void> {
    const { clock } = this.#session;
    const timer = new QuietTimer(clock, this.#probe);
    const deadline = clock.now() + longestInputWaitMs(this.#session);
    while (!this.#session.isOver && !this.#isIgnoringInput && !isDone() && clock.now() < deadline) {
      const activity = await timer.sample(quietMs);
      const missingMs = quietMs - timer.elapsedMs;
      if (activity === 'idle' || (activity === 'unknown' && missingMs <= 0)) return;
      await clock.sleep(timer.gapBeforeNextSample(missingMs));
    }
  }
}
