import { resolvesWithin } from '../../support/clock.js';
import {
  ESCAPE,
  ESCAPE_HOLD_MS,
  LATE_PAINT_MS,
  LONGEST_STUB_CHAIN_MS,
  type Pace,
  TYPING_GAP_MS,
  type Wait,
  type Watch,
} from './pace.js';
import type { PacedSession } from './paced-session.js';
import { pauseUntilEvent } from './pause.js';
import { type ProgramTime, realTimeOf } from './program-time.js';
import { RealTimeWatch } from './real-time-watch.js';

const clamp = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);

/** The pace for a program with no probe. The program counts as idle once its screen has been still for a while. */
export class QuietWindowPace implements Pace {
  readonly time: ProgramTime;
  readonly #session: PacedSession;
  #lastWriteAt: number = -Infinity;

  constructor(session: PacedSession) {
    this.time = realTimeOf(session);
    this.#session = session;
  }

  async beforeInput(isLastOfCall?: boolean): Promise<void> {
    const { input, lastKey, lastOutputAt, settleMs } = this.#session;
    // A matcher may have seen only the start of the program's work, so allow a quiet window for the rest.
    if (input.lastStep === 'first-sight') await this.#sleepUntil(lastOutputAt + settleMs);
    await this.#sleepUntil(this.#lastWriteAt + TYPING_GAP_MS);
    if (isLastOfCall) await this.#waitUntil(() => (lastKey.isAnswered ? 0 : this.#lastWriteAt + LATE_PAINT_MS));
  }

  async afterInput(data: string | Uint8Array | undefined): Promise<void> {
    const { clock, exited, lastKey } = this.#session;
    lastKey.watchAnswer();
    if (data?.length) this.#lastWriteAt = clock.now();
    if (data === ESCAPE) await resolvesWithin(exited, ESCAPE_HOLD_MS, clock);
  }

  untilAnswered(): Promise<void> {
    return this.#waitUntil(() => this.#answerEndsAt);
  }

  begin(wait: Wait): Watch {
    return new RealTimeWatch(wait, undefined);
  }

  async sleepsFor(): Promise<boolean> {
    return false;
  }

  async nextTimeoutMs(): Promise<number> {
    return Infinity;
  }

  async explain(): Promise<string> {
    const isTurnedOff = process.env.TTYSNAP_IDLE_PROBE === '0';
    return isTurnedOff ? 'TTYSNAP_IDLE_PROBE=0 has turned the probe off.' : 'There is no idle probe on this system.';
  }

  /** Without a probe, a hung program looks the same as an idle one. */
  async findStall(): Promise<undefined> {}

  /**
   * The response to a key ends with a pause in the output. A program with stubs may print first and call a stub
   * afterwards, so it gets the whole quiet window.
   */
  get #answerEndsAt(): number {
    const { lastKey, lastOutputAt, settleMs, backend } = this.#session;
    const sentAt = lastKey.before.at;
    if (backend.stubs) return clamp(backend.stubs.lastEventAt, sentAt, sentAt + LONGEST_STUB_CHAIN_MS) + settleMs;
    return Math.min(lastKey.isAnswered ? lastOutputAt + TYPING_GAP_MS : Infinity, sentAt + settleMs);
  }

  /** Waits until `timeOf()`, which is recomputed after each event. */
  async #waitUntil(timeOf: () => number): Promise<void> {
    const session = this.#session;
    while (!session.isOver && timeOf() > session.clock.now()) {
      await pauseUntilEvent(session, session.eventCount, timeOf() - session.clock.now());
      session.flushOutput();
    }
  }

  async #sleepUntil(time: number): Promise<void> {
    const { clock } = this.#session;
    if (time > clock.now()) await clock.sleep(time - clock.now());
  }
}
