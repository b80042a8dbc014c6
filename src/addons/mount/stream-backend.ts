import { Console } from 'node:console';
import { StringDecoder } from 'node:string_decoder';
import { inspect } from 'node:util';
import type { Backend, BackendIo, BackendListener, Fault } from '../../process/backend.js';
import type { LineSettings } from '../../process/pty/line-settings.js';
import { deferred, nextTurn } from '../../support/clock.js';
import { TtysnapError } from '../../support/errors.js';
import { describeExit, type ExitStatus } from '../../support/exit-status.js';
import { generatorsFor } from '../clock/seeded-random.js';
import { VirtualTimers } from '../clock/virtual-timers.js';
import { ComponentChildren } from './component-children.js';
import { ComponentClock } from './component-clock.js';
import { ComponentScope } from './component-scope.js';
import { statusOfCode } from './exit-codes.js';
import { LineDiscipline } from './line-discipline.js';
import { currentOwner, type Locals, type Owner } from './origin.js';
import { forwarding, type StreamName } from './own-streams.js';
import { ComponentExit } from './process-guard.js';
import { hold } from './shared-patches.js';
import { environmentProblem } from './terminal-environment.js';
import { TtyInput, TtyOutput } from './tty-streams.js';

/** A terminal's streams, under each of the names that libraries give them. */
export interface TerminalIo {
  readonly stdin: NodeJS.ReadStream;
  readonly stdout: NodeJS.WriteStream;
  readonly stderr: NodeJS.WriteStream;
  /** The same as `stdin`. */
  readonly input: NodeJS.ReadStream;
  /** The same as `stdout`. */
  readonly output: NodeJS.WriteStream;
  /** Aborts when the terminal is closed. */
  readonly signal: AbortSignal;
}

const RAW_SETTINGS: ReadonlySet<string> = new Set(['-echo', '-icanon', '-isig', '-icrnl']);

export interface StreamOptions {
  readonly cols: number;
  readonly rows: number;
  /** Whether keys are shown while the input is not in raw mode. */
  readonly echo: boolean;
  readonly startTime: number | undefined;
  readonly seed: number | undefined;
}

/** A component in the test's own process, behind streams that act as a PTY does. */
export class StreamBackend implements Backend, BackendIo, Owner {
  readonly io: BackendIo = this;
  readonly queuedBytes: number = 0;
  readonly probe: ComponentScope;
  readonly locals: Locals;
  readonly clock: ComponentClock | undefined;
  readonly #environmentProblem: string | undefined = environmentProblem();
  readonly env: NodeJS.ProcessEnv = process.env;
  fault: Fault | undefined;
  settingsAtExit: LineSettings | undefined;
  readonly #stdin: TtyInput;
  readonly #stdout: TtyOutput;
  readonly #stderr: TtyOutput;
  readonly #lines = new LineDiscipline();
  readonly #decoder = new StringDecoder();
  readonly #abort = new AbortController();
  readonly #result = deferred<() => unknown>();
  readonly #echoes: boolean;
  readonly #releases: readonly (() => void)[];
  #isAtEscape: boolean = false;
  #listener: BackendListener | undefined;
  #hasExited: boolean = false;
  #hasInputEnded: boolean = false;
  #closed: Promise<void> | undefined;

  constructor({ cols, rows, echo, startTime, seed }: StreamOptions) {
    const [clockPatches, releaseClock] = startTime === undefined ? [] : hold('clock');
    const held = [
      hold('output'),
      hold('children'),
      hold('act'),
      hold('measures'),
      ...(seed === undefined ? [] : [hold('randomness')]),
    ];
    this.#releases = [...held.map(([, release]) => release), ...(releaseClock ? [releaseClock] : [])];
    this.#echoes = echo;
    this.#stdin = new TtyInput(
      (listeners) => (this.#isAtEscape ? this.probe.runOnEscape(listeners) : this.probe.run(listeners)),
      () => this.#deliver(this.#lines.takeLine()),
    );
    this.#stdout = new TtyOutput({ cols, rows }, (bytes) => this.#print(bytes));
    this.#stderr = new TtyOutput({ cols, rows }, (bytes) => this.#print(bytes));
    const timers = startTime === undefined ? undefined : new VirtualTimers(startTime);
    this.locals = {
      streams: {
        stdin: this.#whileOpen('stdin', this.#stdin),
        stdout: this.#whileOpen('stdout', this.#stdout),
        stderr: this.#whileOpen('stderr', this.#stderr),
      },
      console: new Console(this.#stdout, this.#stderr),
      consolePatches: new Map(),
      children: new ComponentChildren((code) => this.probe.runOutside(code)),
      timers,
      generators: seed === undefined ? undefined : generatorsFor(seed),
    };
    this.probe = new ComponentScope(this);
    if (timers && clockPatches) this.clock = new ComponentClock(this.probe, timers, clockPatches.requests);
  }

  get isRunning(): boolean {
    return !this.#hasExited;
  }

  get hasPendingWork(): boolean {
    return this.probe.hasPendingWork || this.locals.timers?.queue.nextTimerMs !== undefined;
  }

  /** Resolves to a function that returns the mounted function's value, or throws the reason why there is none. */
  get outcome(): Promise<() => unknown> {
    return this.#result.promise;
  }

  connect(listener: BackendListener): void {
    this.#listener = listener;
  }

  /** Runs `mount`. If it returns a promise, the component exits when that promise settles. */
  start(mount: (io: TerminalIo) => unknown): void {
    const stdin = this.#stdin as unknown as NodeJS.ReadStream;
    const stdout = this.#stdout as unknown as NodeJS.WriteStream;
    const stderr = this.#stderr as unknown as NodeJS.WriteStream;
    const io: TerminalIo = { stdin, stdout, stderr, input: stdin, output: stdout, signal: this.#abort.signal };
    const value = this.probe.run(() => mount(io));
    if (!isThenable(value)) return this.#result.resolve(() => value);
    value.then(
      (result) => this.#exitSoon(undefined, () => result),
      (error) => this.#reject(error),
    );
  }

  write(bytes: Buffer): void {
    const text = this.#decoder.write(bytes);
    this.probe.schedule(() => (this.#stdin.isRaw ? this.#deliver(bytes) : this.#type(text)));
  }

  resize(cols: number, rows: number): void {
    for (const stream of [this.#stdout, this.#stderr]) {
      if (stream.columns === cols && stream.rows === rows) continue;
      stream.columns = cols;
      stream.rows = rows;
      this.probe.schedule(() => stream.emit('resize'));
    }
  }

  flushOutput(): void {}

  readSettings(): LineSettings {
    return { words: this.#stdin.isRaw ? RAW_SETTINGS : new Set() };
  }

  hasChildSince(time: number): boolean {
    return this.probe.hasChildSince(time);
  }

  notes({ hasStyles }: { hasStyles: boolean }): string[] {
    const notes = this.#environmentProblem && !hasStyles ? [this.#environmentProblem] : [];
    if (!this.fault) return notes;
    const how = this.fault.kind === 'thrown' ? 'It threw' : 'Its promise was rejected with';
    return [...notes, `${how}: ${inspect(this.fault.error)}`];
  }

  fail(error: unknown): void {
    if (this.#hasExited || this.#closed) return;
    this.fault = { kind: 'thrown', error };
    this.#end({ code: 1, signal: null }, throwing(error));
  }

  /**
   * Like `fail`, but also reports an error during closing. Use it for errors that closing exposes but does not cause.
   */
  failEvenIfClosing(error: unknown): void {
    if (this.#closed) this.#listener?.onTestError(error);
    else this.fail(error);
  }

  exit(status: ExitStatus): void {
    this.#end(status, throwing(new ComponentExit(`The component ${describeExit(status)}, and so gave no result.`)));
  }

  close(): Promise<void> {
    this.#closed ??= this.#hangUp();
    return this.#closed;
  }

  async #hangUp(): Promise<void> {
    await nextTurn();
    this.probe.run(() => this.#abort.abort());
    await this.probe.untilDealtWith();
    this.#end(
      { code: null, signal: 'SIGHUP' },
      throwing(new TtysnapError('TERMINAL_CLOSED', 'The terminal was closed before the component gave a result.')),
    );
    await this.locals.children.end();
    this.probe.close();
    this.locals.timers?.stop();
    for (const release of this.#releases) release();
  }

  /** A module that a component has loaded may keep a stream, and use it for the next component. */
  #whileOpen(name: StreamName, stream: object): object {
    return forwarding(() => (this.#hasExited && currentOwner() !== this ? process[name] : stream));
  }

  #reject(error: unknown): void {
    if (this.#hasExited) return;
    if (!this.#closed) this.fault = { kind: 'rejected', error };
    this.#exitSoon(1, throwing(error));
  }

  /**
   * Exits a turn later, since a library may still write in the turn in which it settles its promise. Without `code`,
   * the component's `process.exitCode` is used.
   */
  #exitSoon(code: number | undefined, outcome: () => unknown): void {
    this.probe.schedule(() => this.#end(statusOfCode(code), outcome));
  }

  #end(status: ExitStatus, outcome: () => unknown): void {
    if (this.#hasExited) return;
    this.#hasExited = true;
    this.settingsAtExit = this.readSettings();
    this.probe.runOutside(() => this.#listener?.onExit(Object.freeze(status)));
    this.#result.resolve(outcome);
  }

  /** LF becomes CRLF, as in a PTY. Node's raw mode leaves that on. */
  #print(bytes: Buffer): void {
    if (this.#hasExited || bytes.length === 0) return;
    const translated = Buffer.from(bytes.toString('latin1').replaceAll('\n', '\r\n'), 'latin1');
    this.probe.runOutside(() => this.#listener?.onOutput(translated));
  }

  #type(text: string): void {
    for (const char of text) {
      const { echo, input, signal } = this.#lines.press(char);
      if (this.#echoes) this.#print(Buffer.from(echo));
      if (input !== undefined) this.#deliver(input);
      if (signal) this.exit({ code: null, signal });
    }
  }

  #deliver(input: Buffer | string | null): void {
    if (this.#hasExited || this.#hasInputEnded || input === '') return;
    this.#hasInputEnded = input === null;
    this.#isAtEscape = String(input) === '\x1b';
    this.#stdin.push(input);
  }
}

function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as Partial<PromiseLike<unknown>> | undefined)?.then === 'function';
}

function throwing(error: unknown): () => never {
  return () => {
    throw error;
  };
}
