import { delay, now, resolvesWithin } from '../../support/clock.js';
import { messageOf, TtysnapError } from '../../support/errors.js';
import { quote } from '../../support/text.js';
import { uniqueName } from '../../support/unique.js';
import { endProcessTree, removeHome, sendSignal } from '../processes/cleanup.js';
import { locateCommand } from '../processes/command.js';
import { buildEnvironment, ciVariableIn, createHome, type EnvironmentOptions } from '../processes/environment.js';
import { LinuxProcessTree, PortableProcessTree, type ProcessTree } from '../processes/process-tree.js';
import { IdleProbe } from '../linux/idle-probe.js';
import { Jitter, jitterSeed } from './jitter.js';
import { openPortablePty } from './node-pty.js';
import { canSignal, isLive, readStat } from '../linux/proc.js';
import { usesLinux, type ExitStatus, type Pty, type PtyOptions } from './pty.js';
import { UnixPty } from './unix-pty.js';
import { startWatchdog, unwatch, watch } from '../processes/watchdog.js';

export interface PtyBackendOptions extends Omit<PtyOptions, 'env'>, Pick<EnvironmentOptions, 'env' | 'inheritEnv'> {
  readonly isolateHome: boolean;
}

/** A program that computes for this long after its test has ended may never rest. */
const REST_CPU_MS = 100;
const REST_TIMEOUT_MS = 2000;

/** A program on a PTY, with all that it starts and all that was made for it. */
export class PtyBackend {
  readonly pty: Pty;
  readonly home: string | undefined;
  /** Absent where /proc cannot be used, or `TTYSNAP_IDLE_PROBE=0` says not to. */
  readonly probe: IdleProbe | undefined;
  /** The variable that tells the program that it runs in CI, if it has one. */
  readonly ciVariable: string | undefined;
  readonly exited: Promise<ExitStatus>;
  readonly #tag: string = `_${uniqueName()}`;
  readonly #tree: ProcessTree;
  readonly #jitter: Jitter | undefined;
  #isClosing: boolean = false;
  #hasExited: boolean = false;

  constructor(options: PtyBackendOptions) {
    const tag = this.#tag;
    const seed = jitterSeed();
    const forkedAt = now();
    const home = (this.home = options.isolateHome ? createHome() : undefined);
    const jitter = (this.#jitter = seed ? new Jitter(seed, options.onData) : undefined);
    let announce: (status: ExitStatus) => void;
    this.exited = new Promise((resolve) => (announce = resolve));
    const onData = jitter ? (bytes: Buffer): void => jitter.push(bytes) : options.onData;
    const onExit = (status: ExitStatus): void => {
      jitter?.flush();
      this.#hasExited = true;
      this.#tree.rootExited();
      // From now on the pid may become a stranger's, so the watchdog must go by the tag alone.
      if (!this.#isClosing) watch({ tag, home });
      options.onExit(status);
      announce(status);
    };
    try {
      const env = buildEnvironment({ ...options, home, tag });
      this.ciVariable = ciVariableIn(env);
      const file = locateCommand(options.command, options.cwd, env);
      startWatchdog();
      const tree = usesLinux() ? new LinuxProcessTree(tag) : undefined;
      const isWindows = process.platform === 'win32';
      const settings = { ...options, env, onData, onExit, ...(isWindows && { command: file }) };
      this.pty = isWindows || process.env.TTYSNAP_PORTABLE === '1' ? openPortablePty(settings) : new UnixPty(settings);
      const { pid, device } = this.pty;
      this.#tree = tree ?? new PortableProcessTree(tag, pid);
      watch({ tag, home, ...(tree && { pid, started: tree.adopt(pid) }) });
      if (tree && device && process.env.TTYSNAP_IDLE_PROBE !== '0')
        this.probe = new IdleProbe(tree, pid, device, forkedAt);
    } catch (error) {
      this.#release();
      if (error instanceof TtysnapError) throw error;
      throw new TtysnapError('SPAWN_FAILED', `Cannot start ${quote(options.command)}: ${messageOf(error)}`);
    }
  }

  /** False as soon as the first process is dead, which is a moment before its exit is announced. */
  get isRunning(): boolean {
    if (this.#hasExited) return false;
    if (!usesLinux()) return true;
    const stat = readStat(`/proc/${this.pty.pid}`);
    return stat ? isLive(stat) : canSignal(this.pty.pid);
  }

  /** Lets the program finish what it is doing, so that a crash on a test's last key does not race with the hang-up. */
  async waitForRest(): Promise<void> {
    if (this.#isClosing) return;
    await this.#waitWhileBusy();
    if (!this.isRunning) await resolvesWithin(this.exited, REST_TIMEOUT_MS);
  }

  async #waitWhileBusy(): Promise<void> {
    const { probe, pty } = this;
    if (!probe || this.#hasExited) return;
    // Asking makes the kernel hand over the last input, which wakes the program.
    await pty.hasUnreadInput?.();
    const deadline = now() + REST_TIMEOUT_MS;
    let cpuAtStart: number | undefined;
    while (!this.#hasExited && probe.sample() === 'busy') {
      cpuAtStart ??= probe.cpu;
      if (probe.cpu - cpuAtStart > REST_CPU_MS || now() > deadline) return;
      await delay(1);
    }
  }

  /** Delivers all output that has been written so far. */
  drain(): void {
    this.pty.drain();
    this.#jitter?.flush();
  }

  /** Ends every process at once. */
  kill(): Promise<void> {
    return this.#end('SIGKILL');
  }

  /** Ends every process, gently at first, and removes what was made for them. */
  async close(): Promise<void> {
    this.#isClosing = true;
    await this.#end('SIGHUP');
    this.#release();
  }

  async #end(firstSignal: 'SIGHUP' | 'SIGKILL'): Promise<void> {
    const { pid } = this.pty;
    const ledItsGroup = !this.#hasExited && process.platform !== 'win32';
    const hasExited = await endProcessTree(this.#tree, this.exited, firstSignal);
    // This reaches children that /proc or ps did not show. The group has the id of its leader, who was ours just now.
    if (ledItsGroup) sendSignal(-pid, 'SIGKILL');
    if (!hasExited)
      throw new TtysnapError(
        'WAIT_TIMEOUT',
        `The program with pid ${pid} is still running after SIGKILL. It is stuck in the kernel, or has become another user's.`,
      );
  }

  #release(): void {
    if (this.home) removeHome(this.home);
    unwatch(this.#tag);
  }
}
