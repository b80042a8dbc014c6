import { createEngine, type OwnOptions, sizeOf } from '../emulator/emulator.js';
import type { Engine } from '../emulator/engine.js';
import type { Backend, BackendIo, BackendProcess } from '../process/backend.js';
import { pipedStreamsOf } from '../process/pty/pty.js';
import type { PipedStream } from '../screen/cells/content.js';
import { MAX_SIZE } from '../screen/cells/grid.js';
import { isBlankRow } from '../screen/cells/look.js';
import type { Theme } from '../screen/render/theme.js';
import { Screen } from '../screen/screen.js';
import { type Clock, deferred } from '../support/clock.js';
import type { ExitStatus } from '../support/exit-status.js';
import { commandLine, quote } from '../support/text.js';
import { invalid } from '../support/validate.js';
import type { Pace } from './pace/pace.js';
import type { PacedSession } from './pace/paced-session.js';
import { nextId, openSessions } from './registry.js';
import { currentScope, type Owner, type Scope } from './scope.js';
import { Ending } from './state/ending.js';
import { InputLog, type SessionEvent, type SessionListener } from './state/events.js';
import { LastKey, type Moment } from './state/last-key.js';
import { leavesScreenToReportCrash } from './state/last-words.js';
import { Link } from './state/link.js';
import { DEFAULT_SETTLE_MS, DEFAULT_TIMEOUT_MS, type SessionOptions } from './state/options.js';
import { PipedLog } from './state/piped-log.js';
import { RawOutput } from './state/raw-output.js';
import { ReplyRoute } from './state/reply-route.js';
import { secretsInArguments, secretsInStdin, secretsInVariables } from './state/secret-values.js';
import { redactorOf, Secrets } from './state/secrets.js';

export interface Size {
  readonly cols: number;
  readonly rows: number;
}

/** What a session was started with. The options are checked, and hold the defaults. */
export interface SessionSetup extends OwnOptions {
  readonly command: string;
  readonly args: readonly string[];
  readonly options: SessionOptions;
  readonly paceOf: (session: Session) => Pace;
  /** Whether the program is known to have nothing to show, so that a blank screen counts as painted. */
  readonly isBlankOnPurpose?: () => boolean;
}

/** The call that has started a program, as the test wrote it. */
export interface StartCall {
  readonly name: 'spawnTerminal' | 'spawnNode';
  readonly program: string | URL;
  readonly args: readonly string[];
  readonly options: object | undefined;
}

/** A wait or an assertion that has failed, and the screen at that moment. */
export interface FailedWait {
  readonly label: string;
  readonly screen: Screen;
}

/**
 * One backend joined to one emulator. `Terminal` is its public API; waits, traces and the dashboard use it directly.
 */
export class Session implements PacedSession {
  readonly id: string = nextId();
  readonly command: string;
  readonly args: readonly string[];
  readonly options: SessionOptions;
  /** The test that spawned it. */
  readonly scope: Scope | undefined = currentScope();
  /** Whose result the dashboard shows for it. */
  readonly resultOwner: Owner | undefined;
  readonly clock: Clock;
  /** How messages and the dashboard name it. By default, that is the command line. */
  name: string;
  /** The call that started the program, if repeating that call alone would start it again. */
  startCall: StartCall | undefined;
  /** The name of the test, suite or tab that has started it. */
  owner: string;
  readonly engine: Engine;
  readonly secrets: Secrets;
  /** What the program has written to each stream that is piped. */
  readonly pipes: ReadonlyMap<PipedStream, PipedLog>;
  readonly backend: Backend;
  readonly pace: Pace;
  readonly link: Link;
  readonly whyNotStorable: string | undefined;
  scheduleReply: (send: () => void) => void = (send) => send();
  readonly #listeners = new Set<SessionListener>();
  readonly #ending: Ending;
  readonly #input: InputLog;
  readonly #output = new RawOutput();
  readonly #replyRoute: ReplyRoute;
  readonly #exit = deferred<ExitStatus>();
  readonly #isBlankOnPurpose: SessionSetup['isBlankOnPurpose'];
  #size: Size;
  #lastKey: LastKey;
  #lastOutputAt: number;
  #eventCount: number = 0;
  #hasPainted: boolean = false;
  #closed: Promise<void> | undefined;
  #lastFailure: FailedWait | undefined;

  constructor(
    { command, args, options, paceOf, isBlankOnPurpose, ...own }: SessionSetup,
    backend: Backend,
    clock: Clock,
  ) {
    this.command = command;
    this.args = Object.freeze([...args]);
    this.options = options;
    this.resultOwner = this.scope?.ownerFor(options.closeAfter);
    this.owner = this.scope?.ownerFor('test').name ?? '';
    this.#ending = new Ending({ stated: options.expectExit, permitted: options.permittedExit });
    this.clock = clock;
    this.backend = backend;
    this.whyNotStorable = own.whyNotStorable;
    this.#isBlankOnPurpose = isBlankOnPurpose;
    this.pace = paceOf(this);
    this.link = new Link(options.latency ?? 0, this.pace.time, clock);
    this.#replyRoute = new ReplyRoute({
      link: this.link,
      io: backend.io,
      isOver: () => this.isOver,
      schedule: (write) => this.scheduleReply(write),
      onArrival: () => this.#noteReplyArrived(),
    });
    this.name = commandLine(command, args);
    this.#size = sizeOf(options);
    this.#input = new InputLog(clock.now());
    this.#lastOutputAt = clock.now();
    const inVariables = [...new Set([backend.env, process.env])].flatMap(secretsInVariables).map(({ value }) => value);
    const inCommand = [...secretsInArguments(args), ...secretsInStdin(options.stdin, args)];
    this.secrets = new Secrets([...(options.secrets ?? []), ...inVariables, ...inCommand], {
      screen: () => this.engine.screen(),
      readSettings: () => backend.io.readSettings(),
      overtakesTimers: () => !this.process || this.pace.time.standsStill,
    });
    this.engine = createEngine(
      {
        ...options,
        ...own,
        cwd: backend.process?.cwd,
        fileAccess: 'read and delete',
        redactor: () => redactorOf([this]),
      },
      (reply) => this.#replyRoute.send(reply),
      clock,
    );
    this.pipes = new Map(pipedStreamsOf(options).map((stream) => [stream, new PipedLog()]));
    this.#lastKey = new LastKey(this.moment(), true);
    backend.io.connect({
      onOutput: (bytes) => this.#receive(bytes),
      onPipedOutput: (stream, bytes) => this.#receivePiped(stream, bytes),
      onTestError: (error) => this.#ending.note({ type: 'test-error', error }),
      onDisconnect: () => this.#ending.note({ type: 'disconnect' }),
      onStopOrContinue: () => this.wakeWaits(),
      onExit: (status) => this.#finish(status),
    });
  }

  get io(): BackendIo {
    return this.backend.io;
  }

  get process(): BackendProcess | undefined {
    return this.backend.process;
  }

  get timeoutMs(): number {
    return this.options.timeout ?? DEFAULT_TIMEOUT_MS;
  }

  get settleMs(): number {
    return this.options.settle ?? DEFAULT_SETTLE_MS;
  }

  /** How long a wait may still take and yet report its failure before the runner's timeout. */
  get testTimeLeftMs(): number {
    return currentScope()?.timeLeftMs ?? Infinity;
  }

  /** Read-only, since only the session records ending events. */
  get ending(): Omit<Ending, 'note'> {
    return this.#ending;
  }

  get input(): Readonly<InputLog> {
    return this.#input;
  }

  get lastKey(): LastKey {
    return this.#lastKey;
  }

  get lastFailure(): FailedWait | undefined {
    return this.#lastFailure;
  }

  get size(): Size {
    return this.#size;
  }

  get lastOutputAt(): number {
    return this.#lastOutputAt;
  }

  /** Lets a wait tell whether it has missed an event. */
  get eventCount(): number {
    return this.#eventCount;
  }

  get exit(): ExitStatus | undefined {
    return this.ending.status;
  }

  /** The status, if the program ended by itself or by a signal of the test's, rather than by `close`. */
  get exitBeforeClose(): ExitStatus | undefined {
    return this.ending.wasHungUp ? undefined : this.exit;
  }

  get exited(): Promise<ExitStatus> {
    return this.#exit.promise;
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
    return this.#hasPaintedCells || this.#isBlankOnPurpose?.() === true;
  }

  /** Whether a component shows nothing so far, but waits for something. */
  get isFirstPaintPending(): boolean {
    return !this.isOver && !this.#hasPaintedCells && this.backend.hasPendingWork === true;
  }

  /** Whether the program has shown anything, on the screen or in a pipe. */
  get hasShownAnything(): boolean {
    return this.hasPainted || this.hasPipedOutput;
  }

  get hasPipedOutput(): boolean {
    return [...this.pipes.values()].some((log) => log.length > 0);
  }

  /** The end of the raw output. */
  get output(): string {
    return this.#output.text;
  }

  /** A terminal that keeps no trace may be given secrets, so no message repeats what it is sent. */
  get hidesInput(): boolean {
    return this.options.trace === 'off';
  }

  /** What has been shown so far. */
  moment(): Moment {
    const pipedBytes = { stdout: this.pipes.get('stdout')?.length, stderr: this.pipes.get('stderr')?.length };
    return Object.assign(this.engine.bookmark(), {
      at: this.clock.now(),
      outputLength: this.#output.totalLength,
      pipedBytes,
    });
  }

  /** The distinct screens since the last call that sent input, as far as the history has them. */
  framesSinceAction(): Screen[] {
    const { frameBeforeAction } = this.#input;
    return this.engine.frames().flatMap(({ screen, serial }) => (serial > frameBeforeAction ? [screen] : []));
  }

  /** Text that is sent, for a message. */
  quoteInput(text: string): string {
    return this.hidesInput ? '…' : quote(text, 40);
  }

  /**
   * Rethrows the error that a component or a command's handler threw. That ending then counts as reported to the test.
   */
  assertNoFault(): void {
    const fault = this.backend.fault?.kind === 'thrown' ? this.backend.fault : this.ending.testError;
    if (!fault) return;
    this.noteEndingStated();
    throw fault.error;
  }

  /** The test has asserted that the ending is right, or has received the ending as an error. */
  noteEndingStated(): void {
    this.#ending.note({ type: 'stated' });
  }

  noteExitAwaited(): void {
    this.#ending.note({ type: 'awaited' });
  }

  /** A transcript's golden has passed. `storedEnding` is the ending in its header before this run, if it existed. */
  noteGolden(storedEnding: string | undefined): void {
    this.#ending.note({ type: 'golden', storedEnding });
  }

  /** Whether each other terminal of the test is proven to do nothing for that long. */
  async othersSleepFor(ms: number): Promise<boolean> {
    for (const other of currentScope()?.visibleSessions ?? openSessions()) {
      if (other !== this && !other.isOver && !(await other.pace.sleepsFor(ms))) return false;
    }
    return true;
  }

  relabel(labels: Partial<Pick<Session, 'name' | 'owner'>>): void {
    Object.assign(this, labels);
    this.#emit({ type: 'wake' });
  }

  /** Calls `listener` for each event until the session closes. Returns a function that unsubscribes. */
  subscribe(listener: SessionListener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Makes the waits that are under way read their subjects again. */
  wakeWaits(): void {
    this.#emit({ type: 'wake' });
  }

  noteAssertion(label: string, pass: boolean): void {
    if (!pass) this.#lastFailure = { label, screen: this.engine.screen() };
    this.#emit({ type: 'assertion', label, pass });
  }

  noteWaitMet(how: 'first-sight' | 'settled'): void {
    this.#input.lastStep = how;
  }

  noteAdvance(ms: number): void {
    this.#input.advancedMs = (this.#input.advancedMs ?? 0) + ms;
    this.#lastKey.forgetGlimpses();
  }

  /** Counts a call as having input to send, until `sending` has settled. */
  trackInput(sending: Promise<void>): Promise<void> {
    this.#input.pendingCalls++;
    return sending.finally(() => this.#input.pendingCalls--);
  }

  /** Waits until the program has answered the last key of a call. */
  async awaitAnswer(): Promise<void> {
    this.#input.isAwaitingAnswer = true;
    try {
      await this.pace.untilAnswered();
    } finally {
      this.#input.isAwaitingAnswer = false;
      this.#lastKey.noteResolved(this.clock.now());
    }
  }

  /** Records an input, a resize or a signal that the program is about to respond to. */
  noteKey(): void {
    this.#lastKey = new LastKey(this.moment(), false);
    this.#ending.note({ type: 'key' });
    this.#input.lastInputAt = this.clock.now();
    this.#input.lastStep = 'input';
    this.#input.advancedMs = undefined;
  }

  /** Notes the start of a call that sends input. */
  beginAction(label: string): void {
    this.engine.history.noteInput();
    this.engine.recordFrame();
    this.#input.addAction(label, this.engine.history.serial);
    this.#input.lastInputAt = this.clock.now();
    this.#emit({ type: 'action', label });
  }

  send(bytes: Buffer): void {
    const text = bytes.toString();
    this.noteKey();
    this.#ending.note({ type: 'input', text });
    this.secrets.noteInput(text, this.#input.actionCount);
    this.io.write(bytes);
    this.#emit({ type: 'input', text });
  }

  /** Parses all output that has been written so far. */
  flushOutput(): void {
    this.io.flushOutput();
  }

  resize(cols: number, rows: number): void {
    // What was written for the old size is parsed at the old size.
    this.flushOutput();
    this.noteKey();
    this.#size = { cols, rows };
    this.engine.resize(cols, rows);
    this.#lastKey.sent = this.moment();
    this.io.resize(cols, rows);
    if (this.engine.state.modes.resizeReports) this.io.write(Buffer.from(this.engine.replies.sizeReport));
    this.#emit({ type: 'resize', cols, rows });
  }

  setTheme(theme: Theme): void {
    this.engine.setTheme(theme);
    this.#emit({ type: 'theme', theme: this.engine.replies.colors.theme });
  }

  /** The test has sent the program a signal, in whatever way. */
  noteSignal(name: string): void {
    this.noteKey();
    this.#ending.note({ type: 'signal', name });
  }

  signal(name: NodeJS.Signals): void {
    if (!this.process) throw invalid('This terminal has no process to send a signal to.');
    this.noteSignal(name);
    this.process.signal(name);
  }

  kill(): Promise<void> {
    if (!this.process) return this.close();
    this.noteSignal('SIGKILL');
    return this.process.kill();
  }

  close(): Promise<void> {
    if (this.#closed) return this.#closed;
    this.flushOutput();
    this.#closed = this.#hangUp().finally(() => {
      this.#emit({ type: 'close' });
      this.#listeners.clear();
    });
    return this.#closed;
  }

  get #hasPaintedCells(): boolean {
    this.#hasPainted ||= this.engine.frames().some(({ screen }) => !screen.grid.rows.every(isBlankRow));
    return this.#hasPainted;
  }

  async #hangUp(): Promise<void> {
    // The program may have exited already, with the exit event still to come.
    if (this.io.isRunning) this.#ending.note({ type: 'hang-up' });
    this.link.cut();
    await this.io.close();
  }

  #emit(event: SessionEvent): void {
    this.#eventCount++;
    for (const listener of this.#listeners) listener(event);
  }

  #noteReplyArrived(): void {
    if (!this.options.latency) return;
    // The program's response to a late reply needs a quiet window of its own.
    this.#input.lastInputAt = this.clock.now();
    this.wakeWaits();
  }

  #parse(bytes: Buffer): string {
    const text = this.engine.feed(bytes);
    const refusal = this.engine.graphics.takeRefusal();
    if (refusal) this.#ending.note({ type: 'test-error', error: refusal });
    return text;
  }

  #receive(bytes: Buffer): void {
    // The screen stays as the test last saw it, whatever the program prints while it is being closed.
    if (this.isClosed) return;
    const text = this.#replyRoute.inOneWrite(() => this.#parse(bytes));
    this.#lastOutputAt = this.clock.now();
    this.#output.append(text);
    this.secrets.noteOutput(text);
    this.#lastKey.isAnswered = true;
    if (this.#lastKey.isWatched && this.engine.history.wantsFrames) this.#lastKey.noteRead(this.moment());
    this.#followGrowth();
    this.#emit({ type: 'output', text });
  }

  /** Reports a screen that has grown as a resize, for traces and the dashboard, up to their size limit. */
  #followGrowth(): void {
    const { rows } = this.engine.status;
    if (rows === this.#size.rows) return;
    this.#size = { ...this.#size, rows };
    this.#emit({ type: 'resize', cols: this.#size.cols, rows: Math.min(rows, MAX_SIZE) });
  }

  #receivePiped(stream: PipedStream, bytes: Buffer): void {
    if (this.isClosed) return;
    this.pipes.get(stream)?.append(bytes);
    this.#lastOutputAt = this.clock.now();
    this.#lastKey.isAnswered = true;
    this.#emit({ type: 'piped', stream, bytes });
  }

  #finish(status: ExitStatus): void {
    if (!this.ending.wasHungUp) this.engine.end();
    this.link.cut();
    const lengthAtKey = this.#lastKey.before.outputLength;
    const hasReportedCrash = status.code === 0 && leavesScreenToReportCrash(this.#output.since(lengthAtKey));
    this.#ending.note({ type: 'exit', status, hasReportedCrash });
    this.#emit({ type: 'exit', status });
    this.#exit.resolve(status);
  }
}

type Driving =
  | 'send'
  | 'resize'
  | 'setTheme'
  | 'signal'
  | 'kill'
  | 'close'
  | 'relabel'
  | 'beginAction'
  | 'trackInput'
  | 'awaitAnswer';

/** A session for code that only looks at it. It cannot send input, end the program or change the verdict. */
export type SessionReader = Readonly<Omit<Session, Driving | `note${string}` | 'assertNoFault'>>;
