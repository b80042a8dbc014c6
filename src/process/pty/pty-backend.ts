import type { PipedStream } from '../../screen/cells/content.js';
import { deferred, now, resolvesWithin } from '../../support/clock.js';
import { messageOf, TtysnapError, unsupported } from '../../support/errors.js';
import type { ExitStatus } from '../../support/exit-status.js';
import { uniqueName } from '../../support/names.js';
import { platform } from '../../support/platform.js';
import { quote, visible } from '../../support/text.js';
import type { Activity } from '../activity-probe.js';
import type { Backend, BackendIo, BackendListener, BackendProcess } from '../backend.js';
import { hangUpAll, KILL_TIMEOUT_MS, killAll, type MainProgram, sendSignal } from '../cleanup/cleanup.js';
import { STILL_PRINTING, STILL_THERE, untilHelpersRest } from '../cleanup/helpers.js';
import { latestStartOf } from '../cleanup/start-times.js';
import type { Guard, GuardMaker, StubActivity } from '../commands.js';
import { LinuxProbe } from '../linux/linux-probe.js';
import { isRunning, LinuxProcessTree } from '../linux/linux-process-tree.js';
import { ThreadWatcher } from '../linux/thread-watcher.js';
import { locateCommand, resolveCwd } from '../surroundings/command.js';
import { buildEnvironment, ciVariableIn, type EnvironmentOptions } from '../surroundings/environment.js';
import type { Folders } from '../surroundings/folders.js';
import { type Instrument, NO_INSTRUMENT } from './instrument.js';
import { Jitter } from './jitter.js';
import type { LineSettings } from './line-settings.js';
import { PortablePty } from './portable-pty.js';
import { type PipeOptions, type Pty, type PtyOptions, usesPipes } from './pty.js';
import type { Supervisor } from './supervisor.js';
import { UnixPty } from './unix-pty.js';
import { refuseUnsupportedSystem } from './unsupported-systems.js';

export interface PtyBackendOptions extends Omit<EnvironmentOptions, 'home' | 'cwd' | 'tag'>, PipeOptions {
  readonly cwd?: string | undefined;
  readonly makeGuard?: GuardMaker | undefined;
  readonly supervisor?: Supervisor | undefined;
  readonly command: string;
  readonly args: readonly string[];
  readonly cols: number;
  readonly rows: number;
}

interface Started {
  readonly pty: Pty;
  readonly probe?: LinuxProbe;
  /** A probe that keeps working after the program itself has exited, and ignores unread input. */
  readonly probeOfAll?: LinuxProbe;
}

function spawnFailure(command: string, cause: unknown): TtysnapError {
  return new TtysnapError('SPAWN_FAILED', `Cannot start ${quote(command)}: ${messageOf(cause)}`);
}

/** A program on a PTY, with its child processes and everything created for it. The constructor starts it. */
export class PtyBackend implements Backend, BackendIo, BackendProcess {
  readonly io: BackendIo = this;
  readonly process: BackendProcess = this;
  readonly cwd: string;
  readonly env: Readonly<Record<string, string>>;
  readonly folders: Folders;
  readonly probe: LinuxProbe | undefined;
  readonly started: Promise<void> | undefined;
  outputLoss: string | undefined;
  readonly #guard: Guard | undefined;
  readonly #instrument: Instrument;
  readonly #supervisor: Supervisor | undefined;
  readonly #deliver: (bytes: Buffer) => void;
  readonly #jitterSeed: string | undefined = process.env.TTYSNAP_JITTER || undefined;
  readonly #tag: string = `_${uniqueName()}`;
  readonly #pty: Pty;
  readonly #probeOfAll: LinuxProbe | undefined;
  readonly #jitter: Jitter | undefined;
  readonly #exit = deferred<void>();
  #listener: BackendListener | undefined;
  #startedAt: number = now();
  #lastOutputAt: number = 0;
  #isClosing: boolean = false;
  #isEnding: boolean = false;
  #hasRestingHelpers: boolean = false;
  #wasHungUp: boolean = false;
  #isStopped: boolean = false;

  constructor(options: PtyBackendOptions, folders: Folders, instrument: Instrument = NO_INSTRUMENT) {
    this.folders = folders;
    this.#instrument = instrument;
    const { supervisor } = options;
    this.#supervisor = supervisor;
    if (this.#jitterSeed) this.#jitter = new Jitter(this.#jitterSeed, (bytes) => this.#deliver(bytes));
    try {
      refuseUnsupportedSystem();
      if (usesPipes(options) && platform().isWindows) {
        throw unsupported('Windows cannot pipe stdin, stdout or stderr.');
      }
      this.#guard = options.makeGuard?.(folders.temp, (error) => this.#fail(error));
      const cwd = this.folders.project ?? resolveCwd(options.command, options.cwd);
      this.cwd = cwd;
      const asked = { ...options, env: buildEnvironment({ ...options, cwd, home: folders.home, tag: this.#tag }) };
      const { args, env } = this.#guard?.redirect(asked) ?? asked;
      this.env = env;
      const file = locateCommand(options.command, cwd, env);
      const command = platform().isWindows ? file : options.command;
      const { pty, probe, probeOfAll } = this.#start({
        ...options,
        command,
        args,
        cwd,
        env,
        tag: this.#tag,
        folders: folders.inUse,
        onFork: supervisor && ((forked) => supervisor.attach(forked, (error) => this.#fail(error))),
        onData: (bytes) => this.#receive(bytes),
        onPipedData: (stream, bytes) => this.#receivePiped(stream, bytes),
        onError: (error) => this.#listener?.onTestError(error),
        onStopOrContinue: (isStopped) => this.#noteStop(isStopped),
        onExit: (status) => this.#finish(status),
        untilHelpersRest: (hasHelpers) => this.#untilHelpersRest(hasHelpers),
        wantsSettings: () => !this.#wasHungUp,
      });
      this.#pty = pty;
      this.probe = probe;
      this.#probeOfAll = probeOfAll;
      this.#deliver = instrument.attach(this, (bytes) => this.#listener?.onOutput(bytes));
      this.started = pty.started?.then(
        () => this.#noteStart(),
        (error: unknown) => Promise.reject(spawnFailure(options.command, error)),
      );
    } catch (error) {
      instrument.afterExit();
      this.#release();
      if (error instanceof TtysnapError) throw error;
      throw spawnFailure(options.command, error);
    }
  }

  get pid(): number {
    return this.#pty.pid;
  }

  get isStopped(): boolean {
    return this.#isStopped && !this.#pty.hasEnded;
  }

  get awaited(): string | undefined {
    return this.stubs?.awaited;
  }

  get stubs(): StubActivity | undefined {
    return this.#guard?.stubs;
  }

  get queuedBytes(): number {
    return this.#pty.queuedBytes;
  }

  get settingsAtExit(): LineSettings | undefined {
    return this.#pty.settingsAtExit;
  }

  get isRunning(): boolean {
    if (this.#pty.hasEnded) return false;
    return !platform().isLinux || this.pid === 0 || isRunning(this.pid);
  }

  connect(listener: BackendListener): void {
    this.#listener = listener;
  }

  write(bytes: Buffer): void {
    this.#instrument.beforeSend(bytes.length);
    this.#pty.write(bytes);
  }

  resize(cols: number, rows: number): void {
    this.#instrument.beforeSend(0);
    this.#pty.resize(cols, rows);
  }

  readSettings(): LineSettings | undefined {
    return this.#pty.readSettings?.();
  }

  flushOutput(): void {
    this.#pty.flushOutput();
    this.#jitter?.flush();
  }

  flushPipes(): Promise<boolean> | undefined {
    return this.#pty.flushPipes?.();
  }

  signal(name: NodeJS.Signals): void {
    if (this.#pty.hasEnded || this.pid === 0) return;
    this.#instrument.beforeSend(0);
    if (name === 'SIGCONT') this.#isStopped = false;
    // Ctrl+Z stops the whole process group, so SIGCONT resumes the whole group, as `fg` does.
    sendSignal(name === 'SIGCONT' ? -this.pid : this.pid, name);
  }

  loseTerminal(): void {
    if (this.#pty.hasEnded || this.pid === 0) return;
    this.#supervisor?.letGo();
    this.#wasHungUp = true;
    this.#disconnect();
    sendSignal(-this.pid, 'SIGHUP');
  }

  beforeSignal(): Promise<void> {
    return this.#instrument.beforeSignal();
  }

  async kill(): Promise<void> {
    await this.beforeSignal();
    await this.#end(killAll);
  }

  async close(): Promise<void> {
    await this.beforeSignal();
    this.#isClosing = true;
    this.#wasHungUp = this.isRunning;
    await this.#end(hangUpAll);
    try {
      const error = this.#instrument.beforeRelease();
      if (error) this.#listener?.onTestError(error);
    } finally {
      this.#pty.release?.();
      this.#release();
    }
  }

  async hasChildSince(time: number): Promise<boolean> {
    if (this.#pty.isProgramAlone) return false;
    const children = (await this.#pty.processes.list()).filter(({ pid }) => pid !== this.pid);
    return children.some((child) => latestStartOf(child, { pid: this.pid, startedAt: this.#startedAt }) >= time);
  }

  notes({ hasExited }: { hasExited: boolean }): string[] {
    const notes: string[] = [];
    const name = ciVariableIn(this.env);
    if (name && !hasExited) {
      const advice = `To hide it, pass env: { ${name}: undefined }.`;
      notes.push(`It sees the variable ${name}, with which Ink and others paint nothing until they exit. ${advice}`);
    }
    if (this.#hasRestingHelpers) notes.push(STILL_THERE);
    if (this.#jitterSeed) notes.push(`Output was cut and delayed: TTYSNAP_JITTER=${visible(this.#jitterSeed)}`);
    return notes;
  }

  /** Reports an error, such as a command handler's, and kills the program, which must not continue as if it had got an answer. */
  #fail(error: unknown): void {
    this.#listener?.onTestError(error);
    if (!this.#isClosing) this.#end(killAll).catch(() => {});
  }

  #release(): void {
    this.#guard?.close();
    this.#supervisor?.release();
    this.folders.remove();
  }

  #start(options: PtyOptions): Started {
    if (platform().usesPortablePty) return { pty: new PortablePty(options) };
    if (!platform().isLinux || process.env.TTYSNAP_IDLE_PROBE === '0') return { pty: new UnixPty(options, undefined) };
    const tree = new LinuxProcessTree();
    const pty = new UnixPty(options, tree);
    const probe = new LinuxProbe(pty, new ThreadWatcher(tree, pty, { needsProgram: true }));
    const outputOnly = { queuedBytes: 0, hasUnreadInput: async () => false, flushPipes: () => pty.flushPipes() };
    return {
      pty,
      probe,
      probeOfAll: new LinuxProbe(outputOnly, new ThreadWatcher(tree, pty, { needsProgram: false })),
    };
  }

  #noteStop(isStopped: boolean): void {
    this.#isStopped = isStopped;
    this.flushOutput();
    this.#listener?.onStopOrContinue();
  }

  #noteStart(): void {
    this.#startedAt = now();
  }

  async #stateOfAll(horizonMs: number): Promise<Activity['state']> {
    const state = (await this.#probeOfAll?.sample(horizonMs))?.state ?? 'unknown';
    return state === 'idle' && (await this.#supervisor?.mayWakeWithin(horizonMs)) ? 'unknown' : state;
  }

  async #untilHelpersRest(hasHelpers: () => Promise<boolean>): Promise<void> {
    this.#supervisor?.letGo();
    const helpers = await untilHelpersRest({
      areThere: async () => !this.#isEnding && hasHelpers(),
      lastOutputAt: () => this.#lastOutputAt,
      stateWithin: (horizonMs) => this.#stateOfAll(horizonMs),
    });
    this.#hasRestingHelpers = helpers === 'resting';
    if (helpers === 'still printing') this.outputLoss = STILL_PRINTING;
  }

  #receivePiped(stream: PipedStream, bytes: Buffer): void {
    this.#lastOutputAt = now();
    this.#listener?.onPipedOutput(stream, bytes);
  }

  #receive(bytes: Buffer): void {
    this.#lastOutputAt = now();
    if (this.#jitter) this.#jitter.push(bytes);
    else this.#deliver(bytes);
  }

  #finish(status: ExitStatus): void {
    this.#jitter?.flush();
    this.probe?.release();
    this.#instrument.afterExit();
    this.#listener?.onExit(status);
    this.#exit.resolve();
  }

  #disconnect(): boolean {
    const wasOpen = this.#pty.disconnect?.() ?? false;
    if (wasOpen) this.#listener?.onDisconnect();
    return wasOpen;
  }

  async #end(endAll: typeof killAll): Promise<void> {
    this.#isEnding = true;
    // The caller of the spawn reports a failure to start.
    if (this.started) await this.started.catch(() => {});
    this.#supervisor?.letGo();
    const main: MainProgram = {
      exit: this.#exit.promise,
      hasEnded: () => this.#pty.hasEnded,
      sleepsFor: async (ms) => (await this.#stateOfAll(ms)) === 'idle',
      disconnect: () => this.#disconnect(),
    };
    await endAll(this.#pty.processes, main);
    this.#probeOfAll?.release();
    if (await resolvesWithin(main.exit, KILL_TIMEOUT_MS)) return;
    throw new TtysnapError(
      'WAIT_TIMEOUT',
      `The program with pid ${this.pid} is still running after SIGKILL. It is stuck in the kernel, or has become another user's.`,
    );
  }
}
