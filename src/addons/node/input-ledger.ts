import type { InputSurvey } from './messages.js';

/** With `uncertain`, the terminal's line editor may hold the input, and its echo may be on the way. */
export type InputStanding = 'read' | 'unread' | 'uncertain';

/** If a listening program has not received bytes after this time, they went to the line editor or to a child. */
const LOST_AFTER_MS = 1000;
const ECHO_MS = 150;

/** Where the system cannot tell whether input has been read, this compares the bytes that were sent with those read. */
export class InputLedger {
  #sentBytes: number = 0;
  #lostBytes: number = 0;
  #lastSentAt: number = -Infinity;

  noteSent(byteCount: number, time: number): void {
    this.#sentBytes += byteCount;
    this.#lastSentAt = time;
  }

  /** `input` must have been requested at `time`, after the last write. */
  judge(input: InputSurvey, time: number): InputStanding {
    const missingBytes = this.#sentBytes - this.#lostBytes - input.bytesRead;
    const waitedMs = time - this.#lastSentAt;
    if (missingBytes > 0 && !(input.isListening && input.isRaw)) return waitedMs < ECHO_MS ? 'uncertain' : 'read';
    if (missingBytes > 0 && waitedMs < LOST_AFTER_MS) return 'unread';
    this.#lostBytes += missingBytes;
    return 'read';
  }
}
