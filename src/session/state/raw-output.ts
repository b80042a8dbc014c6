import { TextLog } from '../../support/text-log.js';

const BYTES_KEPT = 1_000_000;
/** Dropping old output moves all the rest, so it is not done for each chunk. */
const MOST_BYTES_HELD = BYTES_KEPT * 1.5;

/** What a program has written to its terminal, with the escape codes. Only the end is kept. */
export class RawOutput {
  readonly #log = new TextLog();
  #totalLength: number = 0;

  /** How many characters have ever been written. */
  get totalLength(): number {
    return this.#totalLength;
  }

  get text(): string {
    return this.#log.read(this.#log.length - BYTES_KEPT);
  }

  append(text: string): void {
    this.#totalLength += text.length;
    this.#log.append(text);
    if (this.#log.length > MOST_BYTES_HELD) this.#log.keep(BYTES_KEPT);
  }

  /** What has been written since `totalLength` had that value, as far as it is kept. */
  since(earlierLength: number): string {
    const { text } = this;
    const length = this.#totalLength - earlierLength;
    return text.slice(Math.max(text.length - length, 0));
  }
}
