import { resolvesWithin } from '../../support/clock.js';
import type { Session } from '../session.js';
import { ESCAPE, ESCAPE_HOLD_MS, type Pace, TYPING_GAP_MS, type Wait, type Watch } from './pace.js';
import { RealTimeWatch } from './real-time-watch.js';

/** For a program of which only the output can be seen. It rests once its screen has been still for a while. */
export class QuietWindowPace implements Pace {
  readonly #session: Session;
  #lastWriteAt: number = -Infinity;

  constructor(session: Session) {
    this.#session = session;
  }

  async beforeInput(): Promise<void> {
    const { input, lastOutputAt, settleMs } = this.#session;
    // What a matcher saw may be the start of the program's work, so that gets the quiet window to end in.
    if (input.lastStep === 'first-sight') await this.#sleepUntil(lastOutputAt + settleMs);
    await this.#sleepUntil(this.#lastWriteAt + TYPING_GAP_MS);
  }

  async afterInput(data: string | Uint8Array | undefined): Promise<void> {
    const { clock, exited } = this.#session;
    if (data?.length) this.#lastWriteAt = clock.now();
    if (data === ESCAPE) await resolvesWithin(exited, ESCAPE_HOLD_MS, clock);
  }

  begin(wait: Wait): Watch {
    return new RealTimeWatch(wait, undefined);
  }

  async explain(): Promise<string> {
    const isTurnedOff = process.env.TTYSNAP_IDLE_PROBE === '0';
    return isTurnedOff ? 'TTYSNAP_IDLE_PROBE=0 has turned the probe off.' : 'There is no idle probe on this system.';
  }

  /** A program that hangs looks like one that rests. */
  async findStall(): Promise<undefined> {}

  async #sleepUntil(time: number): Promise<void> {
    const { clock } = this.#session;
    if (time > clock.now()) await clock.sleep(time - clock.now());
  }
}
