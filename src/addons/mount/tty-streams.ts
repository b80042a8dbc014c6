// Streams that look like a terminal's streams to a library.
import type * as Readline from 'node:readline';
import { Readable, Writable } from 'node:stream';
import { load } from '../../support/package.js';

/** Only a mounted component needs this module, so an import of ttysnap does not load it. */
function readline(): typeof Readline {
  return load('node:readline') as typeof Readline;
}

/** Runs the listeners of a stream, and deals with what they throw. */
export type Guard = (listeners: () => boolean) => boolean | undefined;

export class TtyInput extends Readable {
  readonly isTTY = true;
  isRaw: boolean = false;
  // These are not private, since a library may call a method on a proxy of the stream.
  readonly guard: Guard;
  readonly onRawMode: () => void;

  constructor(guard: Guard, onRawMode: () => void) {
    super({ read() {} });
    this.guard = guard;
    this.onRawMode = onRawMode;
  }

  setRawMode(isRaw: boolean): this {
    this.isRaw = Boolean(isRaw);
    if (this.isRaw) this.onRawMode();
    return this;
  }

  ref(): this {
    return this;
  }

  unref(): this {
    return this;
  }

  override emit(event: string | symbol, ...args: unknown[]): boolean {
    return this.guard(() => super.emit(event, ...args)) ?? true;
  }
}

const TRUE_COLOR_BITS = 24;

export class TtyOutput extends Writable {
  readonly isTTY = true;
  columns: number;
  rows: number;

  constructor({ cols, rows }: { cols: number; rows: number }, onOutput: (bytes: Buffer) => void) {
    super({
      write(bytes: Buffer, _encoding, done) {
        onOutput(bytes);
        done();
      },
    });
    this.columns = cols;
    this.rows = rows;
  }

  /** Does not end the stream, just as a stream that is piped to process.stdout does not end that one. */
  override end(last?: unknown): this {
    if (typeof last === 'string' || ArrayBuffer.isView(last)) this.write(last);
    return this;
  }

  getWindowSize(): [columns: number, rows: number] {
    return [this.columns, this.rows];
  }

  getColorDepth(): number {
    return TRUE_COLOR_BITS;
  }

  hasColors(count?: unknown): boolean {
    return typeof count !== 'number' || count <= 2 ** TRUE_COLOR_BITS;
  }

  cursorTo(x: number, y?: number, done?: () => void): boolean {
    return readline().cursorTo(this, x, y, done);
  }

  moveCursor(dx: number, dy: number, done?: () => void): boolean {
    return readline().moveCursor(this, dx, dy, done);
  }

  clearLine(direction: Readline.Direction, done?: () => void): boolean {
    return readline().clearLine(this, direction, done);
  }

  clearScreenDown(done?: () => void): boolean {
    return readline().clearScreenDown(this, done);
  }
}
