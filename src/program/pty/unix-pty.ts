import { closeSync, constants, openSync, readSync, writeSync } from 'node:fs';
import { ReadStream } from 'node:tty';
import { after } from '../../support/clock.js';
import { deferred } from '../../support/deferred.js';
import { errnoOf } from '../../support/errors.js';
import { platform } from '../../support/platform.js';
import { describeExit, type ExitStatus } from '../exit-status.js';
import { UnreadInput } from '../linux/unread-input.js';
import { sendSignal } from '../processes/cleanup.js';
import { readLineSettings, type LineSettings } from './line-settings.js';
import { fork, setSize } from './node-pty.js';
import type { Pty, PtyOptions } from './pty.js';
import { GO_AHEAD, hasLeader, underLeader } from './session-leader.js';

/** One batch is parsed before any other terminal or timer gets a turn. */
const batch = Buffer.allocUnsafeSlow(65_536);

/** A pseudo-terminal whose descriptor we own, so that no output is lost at exit and nothing is written after it. */
export class UnixPty implements Pty {
  /** Until the program has started, it is that of the leader. */
  pid: number;
  readonly leaderPid: number | undefined;
  readonly started: Promise<void> | undefined;
  readonly device: string;
  hasEnded: boolean = false;
  settingsAtExit: LineSettings | undefined;
  readonly #options: PtyOptions;
  readonly #fd: number;
  /** While we hold the program's side open, its last output stays readable after it has gone. */
  readonly #slave: number;
  readonly #reader: ReadStream;
  readonly #queue: Buffer[] = [];
  #queuedBytes: number = 0;
  #unread: UnreadInput | undefined;
  #cancelRetry: (() => void) | undefined;
  #isOpen: boolean = true;
  #hasWritten: boolean = false;

  constructor(program: PtyOptions) {
    const isLed = hasLeader();
    const start = deferred<ExitStatus | undefined>();
    const onPid = (pid: number): void => {
      this.pid = pid;
      start.resolve(undefined);
    };
    const options = isLed ? underLeader(program, onPid) : program;
    this.#options = options;
    let isAbandoned = false;
    const child = fork(options, (status) => {
      if (isAbandoned) return;
      this.#end(status);
      start.resolve(status);
    });
    this.#fd = child.fd;
    this.pid = child.pid;
    this.device = child.pty;
    try {
      this.#slave = openSync(child.pty, constants.O_RDWR | constants.O_NOCTTY);
    } catch (error) {
      isAbandoned = true;
      sendSignal(child.pid, 'SIGKILL');
      closeSync(child.fd);
      throw error;
    }
    function onRead(length: number): boolean {
      options.onData(batch.subarray(0, length));
      return true;
    }
    this.#reader = new ReadStream(child.fd, { onread: { buffer: batch, callback: onRead } } as object);
    // A read fails when the system takes the terminal away at exit. The stream then closes the descriptor.
    this.#reader.on('error', () => {}).resume();
    if (!isLed) return;
    this.leaderPid = child.pid;
    this.started = start.promise.then((earlyEnd) => {
      if (earlyEnd) throw new Error(`the process that leads its session ${describeExit(earlyEnd)}.`);
    });
    this.resize(options.cols, options.rows);
    this.write(GO_AHEAD);
  }

  get queuedBytes(): number {
    return this.#queuedBytes;
  }

  /** Whether the kernel holds input that the program has not read. Only Linux can tell. */
  async hasUnreadInput(): Promise<boolean> {
    if (!this.#hasWritten || !this.#isUsable) return false;
    this.#unread ??= new UnreadInput(this.device);
    return this.#unread.check();
  }

  readSettings(): LineSettings {
    return this.#isOpen ? readLineSettings(this.#slave) : { problem: 'The terminal is closed.' };
  }

  get #isUsable(): boolean {
    return this.#isOpen && !this.#reader.destroyed;
  }

  write(bytes: Buffer): void {
    this.#hasWritten = true;
    this.#queuedBytes += bytes.length;
    this.#queue.push(bytes);
    if (this.#queue.length === 1) this.#flush(1);
    // Many small writes take far more memory than their bytes.
    else if (this.#queue.length > 4096) this.#queue.push(Buffer.concat(this.#queue.splice(0)));
  }

  resize(cols: number, rows: number): void {
    if (this.#isUsable) setSize(this.#fd, cols, rows);
  }

  flushOutput(): void {
    this.#read();
  }

  /** Delivers what is ready, up to one batch. Tells whether there may be more. */
  #read(): boolean {
    let length = 0;
    // Each batch ends in an error, whose stack would cost more than the read.
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    try {
      for (let last = 1; last > 0 && length < batch.length && this.#isUsable; length += last) {
        last = readSync(this.#fd, batch, length, batch.length - length, null);
      }
    } catch {
      // Nothing more is ready.
    }
    Error.stackTraceLimit = stackTraceLimit;
    if (length > 0) this.#options.onData(batch.subarray(0, length));
    return length === batch.length;
  }

  #flush(pause: number): void {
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
        this.#cancelRetry = after(wait, () => this.#flush(wait));
        return;
      }
    }
    this.#dropQueue();
  }

  #dropQueue(): void {
    this.#queue.length = 0;
    this.#queuedBytes = 0;
  }

  #readRest(): void {
    // The bound is for a child that the program left behind, still printing.
    for (let batches = 0; batches < 16; batches++) {
      const hasMore = this.#read();
      if (!hasMore) break;
    }
  }

  #end(status: ExitStatus): void {
    this.#readRest();
    this.hasEnded = true;
    const helpers = this.#options.untilHelpersRest();
    if (helpers) void helpers.then(() => this.#finish(status));
    else this.#finish(status);
  }

  #finish(status: ExitStatus): void {
    this.#readRest();
    this.#isOpen = false;
    this.#cancelRetry?.();
    this.#dropQueue();
    this.#unread?.close();
    // Other systems take the terminal away when the program exits, and its settings with it.
    if (platform().isLinux && this.#options.wantsSettings()) this.settingsAtExit = readLineSettings(this.#slave);
    closeSync(this.#slave);
    this.#reader.destroy();
    this.#options.onExit(status);
  }
}
