export const MOST_PIPED_BYTES = 32_000_000;

/** All that a program has written to one pipe, up to a limit. */
export class PipedLog {
  #bytes: Buffer = Buffer.alloc(0);
  #length: number = 0;
  #hasOverflowed: boolean = false;

  get length(): number {
    return this.#length;
  }

  /** Whether the program wrote more than the limit. */
  get hasOverflowed(): boolean {
    return this.#hasOverflowed;
  }

  append(chunk: Buffer): void {
    const length = Math.min(this.#length + chunk.length, MOST_PIPED_BYTES);
    this.#hasOverflowed ||= length < this.#length + chunk.length;
    if (length > this.#bytes.length) this.#bytes = Buffer.concat([this.#bytes], Math.min(length * 2, MOST_PIPED_BYTES));
    chunk.copy(this.#bytes, this.#length);
    this.#length = length;
  }

  from(offset: number): Buffer {
    return this.#bytes.subarray(offset, this.#length);
  }
}
