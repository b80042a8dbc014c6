// The master side of a Unix PTY. We own the descriptor, so no output is lost at exit and nothing is written afterwards.
import { closeSync, constants, openSync, readSync, writeSync } from 'node:fs';
import { ReadStream } from 'node:tty';
import { after } from '../../support/clock.js';
import { errnoOf } from '../../support/errors.js';
import { UnreadInput } from '../linux/unread-input.js';
import { type LineSettings, readLineSettings } from './line-settings.js';
import { setSize } from './node-pty.js';

/** One batch is parsed before any other terminal or timer gets a turn. */
const batch = Buffer.allocUnsafeSlow(65_536);
/** A few bytes can be slow to parse, as those of a large image are. Batches then shrink to this much CPU time. */
const BATCH_CPU_MS = 250;
const SMALLEST_BATCH_BYTES = 1024;
/** Timing the response to one key would cost as much as parsing it. */
const FEWEST_TIMED_BYTES = 256;
/** Bounds the final read, in case a child that outlives the program keeps printing. */
const MOST_BATCHES_AT_EXIT = 16;

export class Master {
  readonly #fd: number;
  readonly #device: string;
  /** The program's side, which is where `stty` can read the settings. */
  readonly #slave: number;
  readonly #reader: ReadStream;
  readonly #onData: (bytes: Buffer) => void;
  readonly #queue: Buffer[] = [];
  #queuedBytes: number = 0;
  #batchBytes: number = batch.length;
  #unread: UnreadInput | undefined;
  #cancelRetry: (() => void) | undefined;
  #isInUse: boolean = true;
  #hasWritten: boolean = false;

  /** Takes ownership of `fd`, unless it throws. The keeper must have set up the terminal first. */
  constructor(fd: number, device: string, onData: (bytes: Buffer) => void) {
    this.#fd = fd;
    this.#device = device;
    this.#onData = onData;
    this.#slave = openSync(device, constants.O_RDWR | constants.O_NOCTTY);
    const onRead = (length: number): boolean => {
      this.#deliver(length);
      return true;
    };
    this.#reader = new ReadStream(fd, { onread: { buffer: batch, callback: onRead } } as object);
    // A read fails if the system takes the terminal away. The stream then closes the descriptor.
    this.#reader.on('error', () => {}).resume();
  }

  get queuedBytes(): number {
    return this.#queuedBytes;
  }

  get #isUsable(): boolean {
    return this.#isInUse && !this.#reader.destroyed;
  }

  /** Whether the kernel holds input that the program has not read. Only Linux can tell. */
  async hasUnreadInput(): Promise<boolean> {
    if (!this.#hasWritten || !this.#isUsable) return false;
    this.#unread ??= new UnreadInput(this.#device);
    return this.#unread.check();
  }

  readSettings(): LineSettings | undefined {
    return this.#isInUse ? readLineSettings(this.#slave) : undefined;
  }

  write(bytes: Buffer): void {
    this.#hasWritten = true;
    this.#queuedBytes += bytes.length;
    this.#queue.push(bytes);
    if (this.#queue.length === 1) this.#writeQueue(1);
    // Many small writes take far more memory than their bytes.
    else if (this.#queue.length > 4096) this.#queue.push(Buffer.concat(this.#queue.splice(0)));
  }

  resize(cols: number, rows: number): void {
    if (this.#isUsable) setSize(this.#fd, cols, rows);
  }

  /** Delivers the available output, up to one batch. Returns whether there may be more. */
  read(mostBytes: number = this.#batchBytes): boolean {
    let length = 0;
    // Each batch ends in an error, and capturing its stack trace would cost more than the read.
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    try {
      for (let last = 1; last > 0 && length < mostBytes && this.#isUsable; length += last) {
        last = readSync(this.#fd, batch, length, mostBytes - length, null);
      }
    } catch {
      // Nothing more is ready.
    }
    Error.stackTraceLimit = stackTraceLimit;
    if (length > 0) this.#deliver(length);
    return length === mostBytes;
  }

  readRest(): void {
    for (let batches = 0; batches < MOST_BATCHES_AT_EXIT; batches++) {
      const hasMore = this.read(batch.length);
      if (!hasMore) break;
    }
  }

  /** Stops reading and writing. The terminal stays open, so its processes do not notice yet. */
  stop(): void {
    if (!this.#isInUse) return;
    this.#isInUse = false;
    this.#cancelRetry?.();
    this.#dropQueue();
    this.#unread?.close();
    this.#reader.pause();
    closeSync(this.#slave);
  }

  /** Returns whether the terminal was open. */
  close(): boolean {
    const wasOpen = !this.#reader.destroyed;
    this.stop();
    this.#reader.destroy();
    return wasOpen;
  }

  #deliver(length: number): void {
    if (length < FEWEST_TIMED_BYTES) return this.#onData(batch.subarray(0, length));
    const before = process.cpuUsage();
    this.#onData(batch.subarray(0, length));
    const cpuMs = process.cpuUsage(before).user / 1000;
    const fittingBytes = cpuMs > BATCH_CPU_MS ? Math.floor((length * BATCH_CPU_MS) / cpuMs) : this.#batchBytes * 2;
    this.#batchBytes = Math.min(Math.max(fittingBytes, SMALLEST_BATCH_BYTES), batch.length);
  }

  #writeQueue(pause: number): void {
    const before = this.#queuedBytes;
    try {
      for (let next = this.#queue[0]; next && this.#isUsable; next = this.#queue[0]) {
        const written = writeSync(this.#fd, next);
        this.#queuedBytes -= written;
        if (written === next.length) this.#queue.shift();
        else this.#queue[0] = next.subarray(written);
      }
    } catch (error) {
      if (errnoOf(error) === 'EAGAIN') {
        const wait = this.#queuedBytes < before ? 1 : Math.min(pause * 2, 32);
        this.#cancelRetry = after(wait, () => this.#writeQueue(wait));
        return;
      }
    }
    this.#dropQueue();
  }

  #dropQueue(): void {
    this.#queue.length = 0;
    this.#queuedBytes = 0;
  }
}
