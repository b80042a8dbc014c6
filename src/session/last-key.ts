// What a check needs to know of the last key. "Key" stands for any input, a resize, a signal, `act` or the start.
import type { Bookmark } from '../emulator/engine.js';
import type { PipedStream } from '../screen/grid/grid.js';

/** What a program had shown at one time. Each subject can be read as it was then. */
export interface Moment extends Bookmark {
  readonly at: number;
  /** How many characters the program had written to its terminal, and how many bytes to each pipe. */
  readonly outputLength: number;
  readonly pipedBytes: Readonly<Partial<Record<PipedStream, number>>>;
}

export class LastKey {
  readonly isStart: boolean;
  readonly before: Moment;
  /** For each subject, the longest quiet window in which it has been seen to settle since the key. */
  readonly #settledMs = new Map<string, number>();

  constructor(before: Moment, isStart: boolean) {
    this.before = before;
    this.isStart = isStart;
  }

  /** Those that a check may still ask for, oldest first. */
  get moments(): readonly Moment[] {
    return [this.before];
  }

  hasSettled(subject: string, settleMs: number): boolean {
    return (this.#settledMs.get(subject) ?? -1) >= settleMs;
  }

  noteSettled(subject: string, settleMs: number): void {
    if (!this.hasSettled(subject, settleMs)) this.#settledMs.set(subject, settleMs);
  }
}
