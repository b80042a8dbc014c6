import type { PipedStream } from '../../screen/grid/grid.js';
import { now } from '../../support/clock.js';
import { omit } from '../../support/collections.js';
import { deferred } from '../../support/deferred.js';
import { messageOf, TtysnapError, unsupported } from '../../support/errors.js';
import { platform } from '../../support/platform.js';
import { quote, visible } from '../../support/text.js';
import { uniqueName } from '../../support/unique.js';
import type { Backend, BackendIo, BackendListener, BackendProcess, StubActivity } from '../backend.js';
import type { ExitStatus } from '../exit-status.js';
import { guardProgram } from '../guard/redirect.js';
import { writeGuard } from '../guard/write-guard.js';
import { LinuxProbe } from '../linux/linux-probe.js';
import { LinuxProcessTree } from '../linux/linux-process-tree.js';
import { canSignal, isLive, readStat } from '../linux/proc.js';
import { ThreadWatcher } from '../linux/thread-watcher.js';
import type { StandInSettings } from '../node/messages.js';
import { endProcessTree, sendSignal } from '../processes/cleanup.js';
import { locateCommand, resolveCwd } from '../processes/command.js';
import { buildEnvironment, ciVariableIn, type EnvironmentOptions } from '../processes/environment.js';
import type { Folders } from '../processes/folders.js';
import { untilHelpersRest } from '../processes/helpers.js';
import { PortableProcessTree } from '../processes/portable-process-tree.js';
import type { ProcessTree } from '../processes/process-tree.js';
import { startWatchdog, unwatch, watch } from '../processes/watchdog.js';
import { CommandStubs } from '../stubs/command-stubs.js';
import type { CommandHandlers } from '../stubs/handlers.js';
import { type Instrument, NO_INSTRUMENT } from './instrument.js';
import { Jitter } from './jitter.js';
import type { LineSettings } from './line-settings.js';
import { type PipeOptions, Pipes, usesPipes } from './pipes.js';
import { PortablePty } from './portable-pty.js';
import type { Pty, PtyOptions } from './pty.js';
import { UnixPty } from './unix-pty.js';
import { refuseUnsupportedSystem } from './unsupported-systems.js';

export interface PtyBackendOptions extends Omit<EnvironmentOptions, 'home' | 'cwd' | 'tag'>, PipeOptions {
  readonly cwd?: string | undefined;
  readonly commands?: CommandHandlers | undefined;
  readonly standIns?: StandInSettings | undefined;
  readonly command: string;
  readonly args: readonly string[];
  readonly cols: number;
  readonly rows: number;
}

interface Started {
  readonly pty: Pty;
  readonly tree: ProcessTree;
  readonly probe?: LinuxProbe;
  /** Watches what the program has left behind. */
  readonly leftThreads?: ThreadWatcher | undefined;
}

function spawnFailure(command: string, cause: unknown): TtysnapError {
  return new TtysnapError('SPAWN_FAILED', `Cannot start ${quote(command)}: ${messageOf(cause)}`);
}

/** A program on a PTY, with all that it starts and all that was made for it. It starts as it is made. */
export class PtyBackend implements Backend, BackendIo, BackendProcess {
  readonly io: BackendIo = this;
  readonly process: BackendProcess = this;
  readonly cwd: string;
  readonly env: Readonly<Record<string, string>>;
  readonly folders: Folders;
  readonly probe: LinuxProbe | undefined;
  readonly started: Promise<void> | undefined;
  readonly #stubs: CommandStubs | undefined;
  readonly #instrument: Instrument;
  readonly #deliver: (bytes: Buffer) => void;
  readonly #jitterSeed: string | undefined = process.env.TTYSNAP_JITTER || undefined;
  readonly #tag: string = `_${uniqueName()}`;
  readonly #pipes = new Pipes();
  readonly #pty: Pty;
  readonly #tree: ProcessTree;
  readonly #leftThreads: ThreadWatcher | undefined;
  readonly #jitter: Jitter | undefined;
  readonly #exit = deferred<void>();
  #listener: BackendListener | undefined;
  #lastOutputAt: number = 0;
  #hasExited: boolean = false;
  #isClosing: boolean = false;
  #wasHungUp: boolean = false;

  constructor(options: PtyBackendOptions, folders: Folders, instrument: Instrument = NO_INSTRUMENT) {
    this.folders = folders;
    this.#instrument = instrument;
    if (this.#jitterSeed) this.#jitter = new Jitter(this.#jitterSeed, (bytes) => this.#deliver(bytes));
    try {
      refuseUnsupportedSystem();
      if (usesPipes(options) && platform().isWindows) {
        throw unsupported('Windows cannot pipe stdin, stdout or stderr.');
      }
      const { commands = {} } = options;
      const hasStubs = Object.keys(commands).length > 0;
      if (hasStubs) this.#stubs = new CommandStubs(commands, folders.temp, (error) => this.#fail(error));
      const cwd = this.folders.project ?? resolveCwd(options.command, options.cwd);
      this.cwd = cwd;
      const { args, env } = this.#guard(
        options,
        buildEnvironment({ ...options, cwd, home: folders.home, tag: this.#tag }),
      );
      this.env = env;
      const file = locateCommand(options.command, cwd, env);
      const command = platform().isWindows ? file : options.command;
      if (usesPipes(options)) {
        this.#pipes.open(this.folders.temp, options, (stream, bytes) => this.#receivePiped(stream, bytes));
      }
      const { pty, tree, probe, leftThreads } = this.#start({
        ...options,
        ...this.#pipes.wrap({ command, args }, env),
        cwd,
        env,
        onData: (bytes) => this.#receive(bytes),
        onExit: (status) => this.#finish(status),
        untilHelpersRest: () => this.#untilHelpersRest(),
        wantsSettings: () => !this.#wasHungUp,
      });
      this.#pty = pty;
      this.#tree = tree;
      this.probe = probe;
      this.#leftThreads = leftThreads;
      this.#deliver = instrument.attach(this, (bytes) => this.#listener?.onOutput(bytes));
      this.started = pty.started?.catch((error: unknown) => Promise.reject(spawnFailure(options.command, error)));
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

  get awaited(): string | undefined {
    return this.#stubs?.awaited;
  }

  get stubs(): StubActivity | undefined {
    return this.#stubs;
  }

  get queuedBytes(): number {
    return this.#pty.queuedBytes;
  }

  get settingsAtExit(): LineSettings | undefined {
    return this.#pty.settingsAtExit;
  }

  get isRunning(): boolean {
    if (this.#hasExited || this.#pty.hasEnded) return false;
    if (!platform().isLinux) return true;
    const stat = readStat(`/proc/${this.pid}`);
    return stat ? isLive(stat) : canSignal(this.pid);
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
    this.#pipes.flushOutput();
    this.#jitter?.flush();
  }

  signal(name: NodeJS.Signals): void {
    if (this.#hasExited || this.#pty.hasEnded) return;
    this.#instrument.beforeSend(0);
    // Ctrl+Z stops the whole job, so the whole job goes on, as with `fg`.
    sendSignal(name === 'SIGCONT' ? -this.pid : this.pid, name);
  }

  beforeSignal(): Promise<void> {
    return this.#instrument.beforeSignal();
  }

  async kill(): Promise<void> {
    await this.beforeSignal();
    await this.#end('SIGKILL');
  }

  async close(): Promise<void> {
    await this.beforeSignal();
    this.#isClosing = true;
    this.#wasHungUp = this.isRunning;
    await this.#end('SIGHUP');
    try {
      const error = this.#instrument.beforeRelease();
      if (error) this.#listener?.onTestError(error);
    } finally {
      this.#release();
    }
  }

  hasChildSince(time: number): boolean {
    return this.#processes().some((pid) => pid !== this.pid && (this.#tree.startedBy(pid) ?? -Infinity) >= time);
  }

  notes({ hasExited }: { hasExited: boolean }): string[] {
    const notes: string[] = [];
    const name = ciVariableIn(this.env);
    if (name && !hasExited) {
      const advice = `To hide it, pass env: { ${name}: undefined }.`;
      notes.push(`It sees the variable ${name}, with which Ink and others paint nothing until they exit. ${advice}`);
    }
    if (this.#jitterSeed) notes.push(`Output was cut and delayed: TTYSNAP_JITTER=${visible(this.#jitterSeed)}`);
    return notes;
  }

  /** Leads the program, and all that it starts, to its stubs and stand-ins. */
  #guard(
    { command, args, standIns }: PtyBackendOptions,
    env: Record<string, string>,
  ): Pick<PtyOptions, 'args' | 'env'> {
    const stubs = this.#stubs?.describeFor(env);
    if (!stubs && !standIns) return { args, env };
    const settings = writeGuard(this.folders.temp, { stubs, standIns });
    const launch = guardProgram({ file: command, args, env: omit(env, stubs ? ['BASH_ENV'] : []) }, settings);
    return { args: launch.args, env: launch.env as Record<string, string> };
  }

  /** The program must not go on as if it had been given an answer. */
  #fail(error: unknown): void {
    this.#listener?.onTestError(error);
    if (!this.#isClosing) this.#end('SIGKILL').catch(() => {});
  }

  #release(): void {
    this.#stubs?.close();
    this.#pipes.close();
    this.folders.remove();
    unwatch(this.#tag);
  }

  #start(options: PtyOptions): Started {
    startWatchdog();
    if (platform().isLinux) return this.#startOnLinux(options);
    const pty: Pty = platform().usesPortablePty ? new PortablePty(options) : new UnixPty(options);
    watch({ tag: this.#tag, folders: this.folders.made });
    return { pty, tree: new PortableProcessTree(this.#tag, () => (pty.hasEnded ? undefined : pty.pid)) };
  }

  #startOnLinux(options: PtyOptions): Started {
    const forkedAt = now();
    const tree = new LinuxProcessTree(this.#tag);
    const pty = new UnixPty(options);
    const started = tree.adopt(pty.pid);
    watch({ tag: this.#tag, folders: this.folders.made, pid: pty.pid, started });
    if (process.env.TTYSNAP_IDLE_PROBE === '0') return { pty, tree };
    const probe = new LinuxProbe(pty, new ThreadWatcher(tree, pty.pid, pty, forkedAt));
    return { pty, tree, probe, leftThreads: new ThreadWatcher(tree, undefined, pty, forkedAt) };
  }

  #untilHelpersRest(): Promise<void> | undefined {
    this.#tree.rootExited();
    const areGone = (): boolean => this.#isClosing || !canSignal(-this.pid) || this.#tree.members().length === 0;
    if (areGone()) return undefined;
    return untilHelpersRest({
      areGone,
      lastOutputAt: () => this.#lastOutputAt,
      stateWithin: (horizonMs) => this.#leftThreads?.sample(horizonMs).state ?? 'unknown',
    });
  }

  /** The program and all that it has started. The leader ends by itself, once it has reaped the program. */
  #processes(): number[] {
    const program = this.#hasExited || this.#pty.hasEnded ? [] : [this.pid];
    return [...new Set([...program, ...this.#tree.members()])].filter((pid) => pid > 0 && pid !== this.#pty.leaderPid);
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
    this.#pipes.flushOutput();
    this.#pipes.close();
    this.#hasExited = true;
    this.#tree.rootExited();
    this.probe?.release();
    // From now on the pid may become a stranger's, so the watchdog must go by the tag alone.
    if (!this.#isClosing) watch({ tag: this.#tag, folders: this.folders.made });
    this.#instrument.afterExit();
    this.#listener?.onExit(status);
    this.#exit.resolve();
  }

  async #end(firstSignal: 'SIGHUP' | 'SIGKILL'): Promise<void> {
    // A failure to start is for the caller of the spawn to report.
    if (this.started) await this.started.catch(() => {});
    const ledItsGroup = !this.#hasExited && !this.#pty.hasEnded && !platform().isWindows;
    const hasExited = await endProcessTree({ members: () => this.#processes() }, this.#exit.promise, firstSignal);
    // This reaches children that /proc or ps did not show. The group has the id of its leader, who was ours just now.
    if (ledItsGroup) sendSignal(-this.pid, 'SIGKILL');
    if (hasExited) return;
    throw new TtysnapError(
      'WAIT_TIMEOUT',
      `The program with pid ${this.pid} is still running after SIGKILL. It is stuck in the kernel, or has become another user's.`,
    );
  }
}
