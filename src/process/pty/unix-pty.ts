import { deferred } from '../../support/clock.js';
import { required } from '../../support/collections.js';
import type { ExitStatus } from '../../support/exit-status.js';
import { platform } from '../../support/platform.js';
import { type Processes, sendSignal } from '../cleanup/cleanup.js';
import { UnkeptProcesses } from '../cleanup/unkept-processes.js';
import type { Keeper, Start } from '../keeper/keeper.js';
import { findPerl, NO_PERL } from '../keeper/perl.js';
import type { LinuxProcessTree } from '../linux/linux-process-tree.js';
import { canSignal, hasOpen } from '../linux/proc.js';
import type { LineSettings } from './line-settings.js';
import { Master } from './master.js';
import { closeMaster, openTerminal, prepareNextTerminal } from './new-terminal.js';
import { pipedStreamsOf, type Pty, type PtyOptions } from './pty.js';

const KILLED: ExitStatus = Object.freeze({ code: null, signal: 'SIGKILL' });

/** A program on Linux or macOS. A keeper runs it, and we hold the master of its terminal. */
export class UnixPty implements Pty {
  readonly #start = deferred<Error | undefined>();
  readonly started: Promise<void> = this.#start.promise.then((error) => error && Promise.reject(error));
  pid: number = 0;
  device: string = '';
  hasEnded: boolean = false;
  settingsAtExit: LineSettings | undefined;
  readonly #options: PtyOptions;
  readonly #tree: LinuxProcessTree | undefined;
  #keeper: Keeper | undefined;
  /** The master's descriptor, until the keeper has set the terminal up. */
  #newFd: number | undefined;
  #master: Master | undefined;
  #readsPipes: boolean;
  #pipedBytes: number = 0;

  /** Sets `tree.root` when the program starts. */
  constructor(options: PtyOptions, tree: LinuxProcessTree | undefined) {
    const perl = findPerl();
    if (perl === undefined) throw new Error(NO_PERL);
    this.#options = options;
    this.#tree = tree;
    this.#readsPipes = pipedStreamsOf(options).length > 0;
    this.#startKeeper(perl).catch((error: Error) => this.#fail(error));
  }

  /** Without a keeper, nothing has been started. */
  get processes(): Processes {
    return this.#keeper ?? new UnkeptProcesses(this.#options.tag, () => []);
  }

  get isProgramAlone(): boolean {
    return !this.hasEnded && this.#tree?.isProgramAlone === true;
  }

  get queuedBytes(): number {
    return this.#master?.queuedBytes ?? 0;
  }

  async hasUnreadInput(): Promise<boolean> {
    return this.#master?.hasUnreadInput() ?? false;
  }

  readSettings(): LineSettings {
    return this.#master?.readSettings() ?? { problem: 'The terminal is closed.' };
  }

  async readTermios(): Promise<Buffer | undefined> {
    return this.#keeper?.readTermios();
  }

  write(bytes: Buffer): void {
    this.#master?.write(bytes);
  }

  resize(cols: number, rows: number): void {
    this.#master?.resize(cols, rows);
  }

  flushOutput(): void {
    this.#master?.read();
  }

  async flushPipes(): Promise<boolean> {
    const bytesBefore = this.#pipedBytes;
    if (this.#readsPipes) await this.#keeper?.flushPipes();
    return this.#pipedBytes > bytesBefore;
  }

  /** Whether a process that outlived the program could still print. Only Linux shows who has the terminal open. */
  async hasHelpers(): Promise<boolean> {
    if (this.#readsPipes && (await this.#keeper?.flushPipes())) return true;
    if (!platform().isLinux) return canSignal(-this.pid);
    return (await this.processes.list()).some(({ pid }) => hasOpen(pid, this.device));
  }

  disconnect(): boolean {
    return this.#master?.close() ?? false;
  }

  release(): void {
    this.#master?.close();
    this.#keeper?.quit();
  }

  async #startKeeper(perl: string): Promise<void> {
    const options = this.#options;
    const opening = openTerminal(perl);
    // Avoid `await` if possible, so that the program starts while our caller loads the emulator.
    const { master, keeper } = 'keeper' in opening ? opening : await opening;
    this.#newFd = master;
    this.#keeper = keeper;
    keeper.run({
      ...options,
      pipedStreams: pipedStreamsOf(options),
      isProgramAlone: () => this.isProgramAlone,
      onStart: (start) => {
        this.#noteStart(start);
        prepareNextTerminal(perl);
      },
      onPipedOutput: (stream, bytes) => {
        this.#pipedBytes += bytes.length;
        if (this.#readsPipes) options.onPipedData(stream, bytes);
      },
      onExit: (status, hasChangedSettings) => void this.#end(status, hasChangedSettings),
      onFailure: (error) => this.#fail(error),
    });
  }

  #noteStart({ device, ...root }: Start): void {
    this.pid = root.pid;
    this.device = device;
    if (this.#tree) this.#tree.root = root;
    try {
      this.#master = new Master(required(this.#newFd), device, this.#options.onData);
      this.#newFd = undefined;
      // A quick program has printed by now. The first wait should see that, and not have to probe.
      this.#master.read();
      this.#start.resolve(undefined);
    } catch (error) {
      this.#fail(error as Error);
    }
  }

  #fail(error: Error): void {
    if (this.hasEnded) return;
    if (this.#newFd !== undefined) closeMaster(this.#newFd);
    if (this.pid > 0) sendSignal(-this.pid, 'SIGKILL');
    if (this.#master) this.#options.onError(error);
    this.#start.resolve(error);
    void this.#end(KILLED, false);
  }

  async #end(status: ExitStatus, hasChangedSettings: boolean): Promise<void> {
    if (this.hasEnded) return;
    this.#master?.readRest();
    this.hasEnded = true;
    if (this.#master && !this.#keeper?.isAlone) {
      await this.#options.untilHelpersRest(() => this.hasHelpers());
      await this.flushPipes();
      this.#master.readRest();
    }
    if (hasChangedSettings && this.#options.wantsSettings()) this.settingsAtExit = this.#master?.readSettings();
    this.#master?.stop();
    this.#readsPipes = false;
    this.#keeper?.dropPipes();
    void this.#freeTerminal();
    this.#options.onExit(status);
  }

  /** Frees the PTY right after the exit: macOS has only 511, and a test may run more commands than that. */
  async #freeTerminal(): Promise<void> {
    const members = await this.#keeper?.list();
    this.#master?.close();
    if (members?.length === 0) this.#keeper?.quit();
  }
}
