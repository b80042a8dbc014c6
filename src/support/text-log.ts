const isContinuationByte = (byte: number): boolean => (byte & 0xc0) === 0x80;

/**
 * Text stored as bytes outside the JavaScript heap. With heavy output, short-lived strings would pile up on the heap
 * between garbage collections.
 */
export class TextLog {
  /** In bytes. */
  length: number = 0;
  #bytes: Buffer = Buffer.alloc(0);

  append(text: string): void {
    const needed = this.length + text.length * 3;
    if (needed > this.#bytes.length) {
      this.#bytes = Buffer.concat([this.#bytes], Math.max(needed, this.#bytes.length * 2));
    }
    this.length += this.#bytes.write(text, this.length);
  }

  /** Returns the text between two byte offsets, skipping a partial character at the start. */
  read(from: number, to: number = this.length): string {
    let start = Math.max(from, 0);
    while (start < to && isContinuationByte(this.#bytes.readUInt8(start))) start++;
    return this.#bytes.toString('utf8', start, to);
  }

  /** Drops all but the last `length` bytes. */
  keep(length: number): void {
    this.#bytes.copyWithin(0, this.length - length, this.length);
    this.length = length;
  }
}
