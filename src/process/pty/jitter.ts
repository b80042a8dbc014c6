import { after, now } from '../../support/clock.js';

/** The longest delay for any byte, so that a screen that settles without jitter also settles with it. */
const LONGEST_DELAY_MS = 40;
const MOST_HELD_BYTES = 65_536;

/** Splits and delays output as a busy machine would, to expose flaky tests. */
export class Jitter {
  readonly #deliver: (bytes: Buffer) => void;
  readonly #held: { bytes: Buffer; due: number; isFirstOfBurst: boolean }[] = [];
  #state: number;
  #cancel: (() => void) | undefined;

  constructor(seed: string, deliver: (bytes: Buffer) => void) {
    this.#deliver = deliver;
    this.#state = Buffer.from(seed).reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193), 0x811c9dc5) || 1;
  }

  push(chunk: Buffer): void {
    if (this.#held.reduce((sum, { bytes }) => sum + bytes.length, 0) > MOST_HELD_BYTES) this.flush();
    for (let start = 0, cuts = 3; start < chunk.length; cuts--) {
      const end = cuts > 0 ? start + Math.ceil(this.#random() * (chunk.length - start)) : chunk.length;
      const due = Math.min(
        Math.max(this.#held.at(-1)?.due ?? 0, now()) + this.#random() * 10,
        now() + LONGEST_DELAY_MS,
      );
      this.#held.push({ bytes: Buffer.from(chunk.subarray(start, end)), due, isFirstOfBurst: this.#held.length === 0 });
      start = end;
    }
    this.#schedule();
  }

  /** Delivers all that is held. */
  flush(): void {
    this.#cancel?.();
    for (const { bytes } of this.#held.splice(0)) this.#deliver(bytes);
  }

  #schedule(): void {
    this.#cancel?.();
    const [next] = this.#held;
    if (next) this.#cancel = after(next.due - now(), () => this.#deliverUpTo(Math.max(next.due, now())));
  }

  /** The first piece comes alone even if its timer is late, so that a busy machine does not undo the cut. */
  #deliverUpTo(time: number): void {
    const isFirst = this.#held[0]?.isFirstOfBurst;
    const firstLate = isFirst ? 1 : this.#held.findIndex(({ due }) => due > time);
    const ready = this.#held.splice(0, firstLate < 0 ? this.#held.length : firstLate);
    for (const { bytes } of ready) this.#deliver(bytes);
    this.#schedule();
  }

  /** A xorshift random number between 0 and 1, never 0. */
  #random(): number {
    this.#state ^= this.#state << 13;
    this.#state ^= this.#state >>> 17;
    this.#state ^= this.#state << 5;
    return (this.#state >>> 0) / 2 ** 32;
  }
}
