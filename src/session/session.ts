import { createEngine } from '../emulator/emulator.js';
import type { Engine } from '../emulator/engine.js';
import { isBlankRow } from '../grid/look.js';
import { sendSignal } from '../backend/processes/cleanup.js';
import { resolveCwd } from '../backend/processes/command.js';
import { PtyBackend } from '../backend/pty/pty-backend.js';
import { describeExit, type ExitStatus } from '../backend/pty/pty.js';
import { Screen } from '../screen/screen.js';
import { after, nextTurn, now } from '../support/clock.js';
import { shared } from '../support/shared.js';
import { commandLine, quote } from '../support/text.js';
import { TextLog } from '../support/text-log.js';
import { ExitTracker } from './exit-tracker.js';
import type { TerminalOptions } from './options.js';
import { currentScope, type Scope } from './scope.js';

/** Something that happened in a terminal. An input's `text` is what was sent, and its `label` the call that sent it. */
export type SessionEvent =
  | { readonly type: 'output'; readonly text: string }
  | { readonly type: 'input'; readonly text: string }
  | { readonly type: 'action'; readonly label: string }
  | { readonly type: 'resize'; readonly cols: number; readonly rows: number }
  | { readonly type: 'assertion'; readonly label: string; readonly pass: boolean }
  | { readonly type: 'exit'; readonly status: ExitStatus }
  | { readonly type: 'close' }
  /** Something that a wait may be looking at has changed outside the screen. */
  | { readonly type: 'wake' };

const FLOOD_LOOK = 20;
const MOST_OUTPUT = 1_000_000;
/** A program that asks and never reads would otherwise pile up answers without bound. */
const MOST_QUEUED_REPLIES = 4_000_000;

const counter = shared('sessions', () => ({ last: 0 }));

/** One program and its screen. `Terminal` is its public face; waits, input, traces and the dashboard work on this. */
export class Session {
  readonly id: string = `t${++counter.last}`;
  readonly command: string;
  readonly args: readonly string[];
  readonly options: TerminalOptions;
  /** The command line, for messages. */
  name: string;
  /** The test that spawned it. */
  readonly scope: Scope | undefined = currentScope();
  /** The test or the tab that it belongs to, for the dashboard. */
  owner: string = this.scope?.name ?? '';
  readonly engine: Engine;
  readonly program: PtyBackend;
  readonly listeners = new Set<(event: SessionEvent) => void>();
  /** The last few calls that sent input. */
  readonly actions: string[] = [];
  size: { readonly cols: number; readonly rows: number };
  readonly exitTracker = new ExitTracker();
  /** Whether the program ended by itself or by a signal of the test's, rather than by `close`. */
  endedBeforeClose: boolean = false;
  outputAt: number = now();
  inputAt: number = now();
  /** The last frame before the latest call that sent input. */
  serialAtInput: number = 0;
  /** Whether a wait has been met since the last input. */
  hasAnswered: boolean = true;
  /** How many calls have input that is not yet sent. */
  inputsPending: number = 0;
  /** Counts events, so that a wait can tell whether it has missed one. */
  version: number = 0;
  readonly #output = new TextLog();
  #hasPainted: boolean = false;
  #closed: Promise<void> | undefined;

  constructor(command: string, args: readonly string[], options: TerminalOptions) {
    const { cols = 80, rows = 24, env, inheritEnv, isolateHome = false } = options;
    this.command = command;
    this.args = Object.freeze([...args]);
    this.options = options;
    this.size = { cols, rows };
    this.name = commandLine(command, args);
    const onData = (bytes: Buffer): void => this.#receive(bytes);
    const onExit = (status: ExitStatus): void => this.#exited(status);
    // The program starts first, so that it boots while the emulator loads.
    this.program = new PtyBackend({
      command,
      args,
      cwd: resolveCwd(command, options.cwd),
      env,
      inheritEnv,
      isolateHome,
      cols,
      rows,
      onData,
      onExit,
      wantsSettings: () => !this.exitTracker.wasHungUp,
    });
    this.engine = createEngine(options, (reply) => {
      if (this.program.pty.queued < MOST_QUEUED_REPLIES) this.program.pty.write(Buffer.from(reply));
    });
  }

  get exit(): ExitStatus | undefined {
    return this.exitTracker.status;
  }

  get isClosed(): boolean {
    return this.#closed !== undefined;
  }

  /** Whether the screen will never change again. */
  get isOver(): boolean {
    return this.exit !== undefined || this.isClosed;
  }

  /** Whether anything visible has ever been shown. */
  get hasPainted(): boolean {
    const shows = (screen: Screen): boolean => !screen.grid.rows.every(isBlankRow);
    return (this.#hasPainted ||= this.engine.frames().some((frame) => shows(frame.screen)));
  }

  /** The end of the raw output. */
  get output(): string {
    return this.#output.read(this.#output.length - MOST_OUTPUT);
  }

  /** A screen of this terminal, marked if a failed program left it. */
  withProvenance(screen: Screen): Screen {
    const { failure } = this.exitTracker;
    if (!failure) return screen;
    const provenance = { ending: describeExit(failure), hadPainted: this.hasPainted, exit: this.exitTracker };
    return new Screen({ ...screen.state, failure: provenance });
  }

  emit(event: SessionEvent): void {
    this.version++;
    for (const listener of this.listeners) listener(event);
  }

  /** Resolves at the first event after `version`, or after `ms`. */
  nextEvent(version: number, ms: number): Promise<void> {
    if (ms <= 0) return nextTurn();
    // Looking at each chunk of a flood would cost more than parsing it.
    const isInFlood = (): boolean => this.engine.history.isFlooded && !this.isOver;
    const hasMissed = version !== this.version;
    if (hasMissed && !isInFlood()) return Promise.resolve();
    const latest = isInFlood() ? Math.min(ms, FLOOD_LOOK) : ms;
    return new Promise((done) => {
      const wake = (): void => {
        cancel();
        this.listeners.delete(listener);
        done();
      };
      const listener = (): void => void ((latest <= FLOOD_LOOK && isInFlood()) || wake());
      const cancel = after(latest, wake);
      this.listeners.add(listener);
    });
  }

  /** A terminal that keeps no trace may be given secrets, so no message repeats what it is sent. */
  get hidesInput(): boolean {
    return this.options.trace === 'off';
  }

  /** Text that is sent, for a message. */
  quoteInput(text: string): string {
    return this.hidesInput ? '…' : quote(text, 40);
  }

  /** Notes the start of a call that sends input. */
  beginAction(label: string): void {
    this.engine.history.noteInput();
    this.engine.frames();
    this.serialAtInput = this.engine.history.serial;
    this.inputAt = now();
    if (this.actions.push(label) > 5) this.actions.shift();
    this.emit({ type: 'action', label });
  }

  send(bytes: Buffer): void {
    this.program.pty.write(bytes);
    this.inputAt = now();
    this.hasAnswered = false;
    const text = bytes.toString();
    this.exitTracker.noteInput(text);
    this.emit({ type: 'input', text });
  }

  /** What was written for the old size is parsed at the old size. */
  resize(cols: number, rows: number): void {
    this.program.drain();
    this.size = { cols, rows };
    this.engine.resize(cols, rows);
    this.program.pty.resize(cols, rows);
    this.inputAt = now();
    this.emit({ type: 'resize', cols, rows });
  }

  signal(name: NodeJS.Signals): void {
    this.exitTracker.noteSignal(name);
    sendSignal(this.program.pty.pid, name);
  }

  kill(): Promise<void> {
    this.exitTracker.noteSignal('SIGKILL');
    return this.program.kill();
  }

  close(): Promise<void> {
    if (this.#closed) return this.#closed;
    this.program.drain();
    this.#closed = this.#hangUp().finally(() => {
      this.emit({ type: 'close' });
      this.listeners.clear();
    });
    return this.#closed;
  }

  async #hangUp(): Promise<void> {
    const mayCrashOnInput = this.scope !== undefined && this.actions.length > 0;
    if (mayCrashOnInput) await this.program.waitForRest();
    // A program may be dead already, and we about to be told.
    if (this.program.isRunning) this.exitTracker.noteHangUp();
    await this.program.close();
  }

  #receive(bytes: Buffer): void {
    // The screen stays as the test last saw it, whatever the program prints as it is hung up on.
    if (this.isClosed) return;
    const text = this.engine.feed(bytes);
    this.outputAt = now();
    this.#output.append(text);
    if (this.#output.length > MOST_OUTPUT * 1.5) this.#output.keep(MOST_OUTPUT);
    this.emit({ type: 'output', text });
  }

  #exited(status: ExitStatus): void {
    this.endedBeforeClose = !this.exitTracker.wasHungUp;
    if (this.endedBeforeClose) this.engine.end();
    this.exitTracker.noteExit(status);
    this.emit({ type: 'exit', status });
  }
}
