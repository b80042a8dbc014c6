import { MOST_IMAGE_BYTES, tooManyBytes } from './limits.js';

/** Collects the bytes of an image as they arrive, up to the limit. */
export class Payload {
  #parts: Uint8Array[] = [];
  #length: number = 0;

  /** Throws for the part that exceeds the limit, and drops all later parts. */
  append(part: Uint8Array | Uint32Array): void {
    const wasRefused = this.isRefused;
    this.#length += part.length;
    if (wasRefused) return;
    if (!this.isRefused) return void this.#parts.push(new Uint8Array(part));
    this.#parts = [];
    throw tooManyBytes();
  }

  get isRefused(): boolean {
    return this.#length > MOST_IMAGE_BYTES;
  }

  toBuffer(): Buffer {
    return Buffer.concat(this.#parts);
  }
}

/** Decodes piece by piece, because chafa pads each chunk and Node stops decoding at the first padding. */
export function fromBase64(bytes: Buffer): Buffer {
  const runs = bytes.toString('latin1').split('=');
  return Buffer.concat(runs.map((run) => Buffer.from(run, 'base64')));
}
