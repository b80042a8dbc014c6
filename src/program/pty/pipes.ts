// Streams that are no terminal. node-pty takes no descriptors, so a shell opens FIFOs and then becomes the program,
// whose pid, exit code and signal stay its own.
import { execFileSync } from 'node:child_process';
import { closeSync, constants, openSync, readSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { PIPED_STREAMS, type PipedStream } from '../../screen/grid/grid.js';
import { after } from '../../support/clock.js';
import { errnoOf, messageOf, unsupported } from '../../support/errors.js';
import { systemPath } from '../../support/platform.js';

export interface PipeOptions {
  readonly stdin?: string | Uint8Array | undefined;
  readonly stdout?: 'pipe' | 'tty' | undefined;
  readonly stderr?: 'pipe' | 'tty' | undefined;
}

export interface Invocation {
  readonly command: string;
  readonly args: readonly string[];
}

const REDIRECTIONS = { stdin: '<', stdout: '>', stderr: '2>' } as const;
type StreamName = keyof typeof REDIRECTIONS;

const FIRST_OPEN_RETRY_MS = 1;
const REOPEN_INTERVAL_MS = 20;

/** A FIFO holds 64 kB, or up to 1 MB if a program asks. The bound is for a child that goes on writing. */
const MOST_BATCHES_AT_ONCE = 17;
const batch = Buffer.allocUnsafeSlow(65_536);

export const pipedStreamsOf = (options: PipeOptions): PipedStream[] =>
  PIPED_STREAMS.filter((name) => options[name] === 'pipe');

export const usesPipes = (options: PipeOptions): boolean =>
  options.stdin !== undefined || pipedStreamsOf(options).length > 0;

/** Takes what a program writes to one FIFO. */
class OutputPipe {
  readonly #fd: number;
  /** While we hold a writing end, the FIFO shows no end of file before the program has opened it. */
  readonly #writingEnd: number;
  readonly #socket: Socket;
  readonly #onData: (bytes: Buffer) => void;

  constructor(path: string, onData: (bytes: Buffer) => void) {
    this.#onData = onData;
    this.#fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    this.#writingEnd = openSync(path, constants.O_WRONLY | constants.O_NONBLOCK);
    function onRead(length: number): boolean {
      onData(batch.subarray(0, length));
      return true;
    }
    const options = { fd: this.#fd, readable: true, writable: false, onread: { buffer: batch, callback: onRead } };
    this.#socket = new Socket(options).resume();
  }

  flush(): void {
    try {
      for (let batches = 0; batches < MOST_BATCHES_AT_ONCE; batches++) {
        this.#onData(batch.subarray(0, readSync(this.#fd, batch)));
      }
    } catch (error) {
      if (errnoOf(error) !== 'EAGAIN') throw error;
    }
  }

  close(): void {
    this.#socket.destroy();
    closeSync(this.#writingEnd);
  }
}

/** Writes data to a FIFO and closes it. A program may close its end early, or never read. */
class InputPipe {
  readonly #path: string;
  #socket: Socket | undefined;
  #cancelTimer: (() => void) | undefined;

  constructor(path: string, data: string | Uint8Array) {
    this.#path = path;
    this.#sendOnceOpen(data);
  }

  close(): void {
    this.#cancelTimer?.();
    this.#socket?.destroy();
  }

  /** Gives nothing while no reader has the FIFO open. */
  #open(): number | undefined {
    try {
      return openSync(this.#path, constants.O_WRONLY | constants.O_NONBLOCK);
    } catch {
      return undefined;
    }
  }

  #sendOnceOpen(data: string | Uint8Array): void {
    const fd = this.#open();
    if (fd === undefined) {
      this.#cancelTimer = after(FIRST_OPEN_RETRY_MS, () => this.#sendOnceOpen(data));
      return;
    }
    this.#socket = new Socket({ fd, readable: false, writable: true }).on('error', () => {});
    this.#socket.end(data);
    this.#releaseOpeners();
  }

  /** To open /dev/stdin is to open the FIFO again, which unlike with a shell's pipe, blocks until a writer comes. */
  #releaseOpeners(): void {
    const fd = this.#open();
    if (fd !== undefined) closeSync(fd);
    this.#cancelTimer = after(REOPEN_INTERVAL_MS, () => this.#releaseOpeners());
  }
}

/** The FIFOs of one program. */
export class Pipes {
  readonly #paths = new Map<StreamName, string>();
  #outputs: OutputPipe[] = [];
  #input: InputPipe | undefined;

  /** If this throws, `close` closes what it has opened. */
  open(folder: string, options: PipeOptions, onData: (stream: PipedStream, bytes: Buffer) => void): void {
    const streams = pipedStreamsOf(options);
    const names: StreamName[] = options.stdin === undefined ? streams : ['stdin', ...streams];
    for (const name of names) this.#paths.set(name, join(folder, name));
    try {
      execFileSync('mkfifo', [...this.#paths.values()], { cwd: '/', env: { PATH: systemPath() }, stdio: 'pipe' });
    } catch (error) {
      throw unsupported(`This system cannot pipe ${names.join(' or ')}, which needs mkfifo: ${messageOf(error)}`);
    }
    for (const stream of streams) {
      this.#outputs.push(new OutputPipe(join(folder, stream), (bytes) => onData(stream, bytes)));
    }
    if (options.stdin !== undefined) this.#input = new InputPipe(join(folder, 'stdin'), options.stdin);
  }

  /** What to start so that the program has its streams on the FIFOs. */
  wrap({ command, args }: Invocation, env: Readonly<Record<string, string>>): Invocation {
    if (this.#paths.size === 0) return { command, args };
    const redirections = Array.from(this.#paths.keys(), (name, index) => `${REDIRECTIONS[name]}"$${index + 1}"`);
    const script = `exec ${redirections.join(' ')}; shift ${this.#paths.size}; exec "$@"`;
    // A shell may drop a variable whose name it could not have made itself.
    const oddVariables = Object.entries(env).filter(([name]) => !/^[a-z_]\w*$/i.test(name));
    const restoring =
      oddVariables.length > 0 ? ['/usr/bin/env', '--', ...oddVariables.map((pair) => pair.join('='))] : [];
    return { command: '/bin/sh', args: ['-c', script, 'sh', ...this.#paths.values(), ...restoring, command, ...args] };
  }

  /** Delivers the output that is ready, without waiting. */
  flushOutput(): void {
    for (const pipe of this.#outputs) pipe.flush();
  }

  close(): void {
    for (const pipe of this.#outputs.splice(0)) pipe.close();
    this.#input?.close();
  }
}
