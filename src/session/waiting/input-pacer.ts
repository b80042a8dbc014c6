import { waitWhileBusy } from '../rest.js';
import { currentScope } from '../scope.js';
import type { Session } from '../session.js';
import { QuietTimer } from './quiet-timer.js';
import { advanceClock, finishWork } from './virtual-time.js';
import { DEFAULT_SETTLE_MS, DEFAULT_TIMEOUT_MS } from './defaults.js';

/** A program that is quiet for this long and leaves input unread is not reading, and is not waited for. */
const READ_TIMEOUT_MS = 250;
/** Where work cannot be seen, a program that waits for a CPU looks like one that does not read. */
const UNWATCHED_READ_TIMEOUT_MS = 1000;
/** Writes are this far apart, as a fast typist's are, unless the program is proven to do nothing meanwhile. */
const TYPING_GAP_MS = 12;
/** A program that computes for this long after a key may never rest, and is not waited for until it does. */
const REST_CPU_MS = 250;
/** Node's readline takes 500 ms to decide that Escape was not the start of Alt+key. */
const ESCAPE_HOLD_MS = 650;
/** Most programs read within this many checks, which is not worth a sample of their activity. */
const QUICK_READ_CHECKS = 8;

/** Decides when the next write may go, so that each reaches the program in a read of its own, as from a person. */
export class InputPacer {
  readonly #session: Session;
  #lastWriteAt: number | undefined;
  #isIgnoringInput: boolean = false;
  #isAlwaysBusy: boolean = false;

  constructor(session: Session) {
    this.#session = session;
  }

  async beforeWrite(): Promise<void> {
    // Such a backend has been waited for after the last write.
    if (this.#session.backend.untilInputHandled) return;
    if (this.#session.backend.programClock) return this.#untilWorkIsDone();
    await this.untilRead();
    const { lastStep } = this.#session.input;
    if (lastStep === 'input' || lastStep === 'first-sight') await this.#untilAtRest();
  }

  async afterWrite(data: string | Uint8Array): Promise<void> {
    this.#lastWriteAt = this.#session.clock.now();
    if (data === '\x1b') await this.#holdEscape();
  }

  /** Waits until the program has read what was sent, or shows that it will not. */
  async untilRead(): Promise<void> {
    const { backend, clock } = this.#session;
    if (this.#lastWriteAt === undefined) return;
    if (!backend.probe) return this.#leaveTypingGap();
    const timer = new QuietTimer(this.#session);
    const deadline = clock.now() + this.#longestWaitMs;
    const readTimeoutMs = backend.probe.seesWork ? READ_TIMEOUT_MS : UNWATCHED_READ_TIMEOUT_MS;
    let fewestQueuedBytes = backend.queuedBytes;
    let quietMsAtProgress = 0;
    for (let checks = 0; await backend.probe.hasUnreadInput(); checks++) {
      if (this.#isIgnoringInput || this.#session.isOver) return;
      if (checks < QUICK_READ_CHECKS && backend.queuedBytes === 0) continue;
      await timer.sample();
      if (backend.queuedBytes < fewestQueuedBytes) {
        fewestQueuedBytes = backend.queuedBytes;
        quietMsAtProgress = timer.elapsedMs;
      }
      this.#isIgnoringInput = timer.elapsedMs - quietMsAtProgress >= readTimeoutMs || clock.now() >= deadline;
      await clock.sleep(Math.min(1 + checks / 16, 10));
    }
    this.#isIgnoringInput = false;
  }

  get #longestWaitMs(): number {
    const timeoutMs = Math.max(this.#session.options.timeout ?? 0, DEFAULT_TIMEOUT_MS);
    return Math.min(timeoutMs, currentScope()?.timeLeftMs ?? Infinity);
  }

  /**
   * Lets the program finish with one key before it gets the next. React, for one, takes in a key and only then swaps
   * its handler, so a key that follows at once is handled with the state from before. It also paints before it listens.
   */
  async #untilAtRest(): Promise<void> {
    if (this.#isIgnoringInput) return;
    if (!this.#session.backend.probe?.seesWork) return this.#restUnwatched();
    const timeoutMs = this.#isAlwaysBusy ? 0 : this.#longestWaitMs;
    const hasRested = await waitWhileBusy(this.#session, { cpuMs: REST_CPU_MS, timeoutMs });
    this.#isAlwaysBusy = !hasRested;
    if (hasRested && this.#session.input.lastStep === 'input') await this.#letShortTimersFire();
  }

  /** With a virtual clock, every key finds the program in the same state, since none arrives while it works. */
  async #untilWorkIsDone(): Promise<void> {
    const hasFinished = await finishWork(this.#session, this.#isAlwaysBusy ? 0 : this.#longestWaitMs);
    this.#isAlwaysBusy = !hasFinished;
  }

  /**
   * A key may set a timer that no person could overtake. Helix opens a popup 5 ms after a slash, at wherever the
   * cursor is by then.
   */
  #letShortTimersFire(): Promise<void> {
    return this.#untilQuietFor(TYPING_GAP_MS);
  }

  /** What a matcher saw may be the start of the program's work, so that gets the quiet window to end in. */
  async #restUnwatched(): Promise<void> {
    const { clock, input, lastOutputAt, options } = this.#session;
    const windowLeftMs = lastOutputAt + (options.settle ?? DEFAULT_SETTLE_MS) - clock.now();
    if (input.lastStep === 'first-sight' && windowLeftMs > 0) await clock.sleep(windowLeftMs);
    await this.#leaveTypingGap();
  }

  async #leaveTypingGap(): Promise<void> {
    const { clock } = this.#session;
    const gapLeftMs = (this.#lastWriteAt ?? -Infinity) + TYPING_GAP_MS - clock.now();
    if (gapLeftMs > 0) await clock.sleep(gapLeftMs);
  }

  async #holdEscape(): Promise<void> {
    await this.untilRead();
    await this.#untilQuietFor(ESCAPE_HOLD_MS);
    if (this.#session.backend.programClock && !this.#isAlwaysBusy) await advanceClock(this.#session, ESCAPE_HOLD_MS);
  }

  /** Waits until the program has had that long without work, or is proven to do nothing in it. */
  async #untilQuietFor(quietMs: number): Promise<void> {
    const { clock } = this.#session;
    const timer = new QuietTimer(this.#session);
    const deadline = clock.now() + this.#longestWaitMs;
    while (!this.#session.isOver && !this.#isIgnoringInput && clock.now() < deadline) {
      const activity = await timer.sample(quietMs);
      const missingMs = quietMs - timer.elapsedMs;
      if (activity === 'idle' || (activity === 'unknown' && missingMs <= 0)) return;
      await clock.sleep(Math.min(timer.gapBeforeNextSample(missingMs), 20));
    }
  }
}
