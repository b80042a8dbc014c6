import { closeSync, constants, openSync } from 'node:fs';
import { ReadStream } from 'node:tty';
import { nextTurn } from '../../support/clock.js';

/**
 * Asks Linux whether a terminal has unread input, without consuming any. Node has no poll(), but a stream with an empty
 * read buffer fails with ENOBUFS exactly when its descriptor is readable. The poll also makes the kernel finish
 * processing earlier input, so its echo and its signals have already happened.
 */
export class UnreadInput {
  readonly #fd: number;
  readonly #stream: ReadStream;
  readonly #destroy: () => void;
  #isReadable: boolean = false;
  #isClosed: boolean = false;
  #last: Promise<boolean> = Promise.resolve(false);

  constructor(device: string) {
    this.#fd = openSync(device, constants.O_RDONLY | constants.O_NOCTTY | constants.O_NONBLOCK);
    const stream = new ReadStream(this.#fd, { onread: { buffer: Buffer.alloc(0), callback: () => true } } as object);
    this.#stream = stream;
    this.#destroy = stream.destroy.bind(stream);
    stream.destroy = () => {
      this.#isReadable = true;
      return stream.pause();
    };
  }

  check(): Promise<boolean> {
    this.#last = this.#last.then(() => this.#poll());
    return this.#last;
  }

  async #poll(): Promise<boolean> {
    if (this.#isClosed) return false;
    this.#isReadable = false;
    this.#stream.resume();
    // Two turns, so that a whole poll phase lies between them wherever in the loop we are.
    await nextTurn();
    await nextTurn();
    if (!this.#isClosed) this.#stream.pause();
    return this.#isReadable;
  }

  close(): void {
    this.#isClosed = true;
    // libuv opens the device again for itself, and closes only that descriptor.
    const own = (this.#stream as unknown as { _handle: { fd: number } })._handle.fd;
    this.#destroy();
    if (own !== this.#fd) closeSync(this.#fd);
  }
}
