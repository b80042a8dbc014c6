import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { now, resolvesWithin } from '../../support/clock.js';
import { isDebugging, tellDebugger } from '../../support/debugging.js';
import { packageFile } from '../../support/package.js';
import type { Backend, BackendListener } from '../backend.js';
import { usesPortablePty } from '../platform.js';
import { Folders } from '../processes/folders.js';
import type { LineSettings } from '../pty/line-settings.js';
import { PtyBackend, type PtyBackendOptions } from '../pty/pty-backend.js';
import { ControlChannel } from './control-channel.js';
import type { NodeEntry } from './entry.js';
import { type LoadedScript, type PreloadSettings, type ScriptLogSettings, SETTINGS_VARIABLE } from './messages.js';
import { NodeClock } from './node-clock.js';
import { NodeProbe } from './node-probe.js';
import { OutputFence } from './output-fence.js';
import { ProgramLink } from './program-link.js';
import { type ScriptObserver, scriptObservers } from './script-observer.js';

export interface NodeBackendOptions
  extends Omit<PtyBackendOptions, 'command'>, Pick<PreloadSettings, 'startTime' | 'seed'> {
  readonly entry: NodeEntry;
  readonly nodeArgs?: readonly string[] | undefined;
}

/** A program that has blocked its event loop cannot save its coverage. */
const SAVE_TIMEOUT_MS = 5000;
const SAVE_CHECK_MS = 20;
/** Node writes each of these in one piece, and has no flag against them. */
const INSPECTOR_LINES = /(?:Debugger attached\.|Waiting for the debugger to disconnect\.\.\.)\r?\n/g;

const withoutInspectorLines = (bytes: Buffer): Buffer =>
  Buffer.from(bytes.toString('latin1').replace(INSPECTOR_LINES, ''), 'latin1');

/** A Node program on a PTY, with a preload that answers questions and holds its clock. */
export class NodeBackend implements Backend {
  readonly folders: Folders = new Folders();
  readonly probe: NodeProbe;
  readonly programClock: NodeClock | undefined;
  readonly #channel = new ControlChannel(this.folders.temp);
  readonly #observer: ScriptObserver | undefined = scriptObservers.current;
  readonly #scriptFile: string = join(this.folders.temp, 'scripts');
  readonly #entryPath: string;
  readonly #hasInspector: boolean = isDebugging();
  readonly #terminal: PtyBackend;
  readonly #fence: OutputFence | undefined;
  readonly #link: ProgramLink;
  #listener: BackendListener | undefined;
  #saving: Promise<unknown> | undefined;

  constructor(options: NodeBackendOptions) {
    this.#entryPath = options.entry.path;
    this.#terminal = this.#start(options);
    if (usesPortablePty()) this.#fence = new OutputFence((bytes) => this.#listener?.onOutput(bytes));
    this.#link = new ProgramLink(this.#terminal, this.#channel, this.#fence);
    this.probe = new NodeProbe(this.#link, this.#terminal.probe);
    if (options.startTime !== undefined) {
      this.programClock = new NodeClock(options.startTime, this.#link, this.#terminal.probe);
    }
    if (this.#hasInspector) void this.#announceInspector();
  }

  get pid(): number {
    return this.#terminal.pid;
  }

  get started(): Promise<void> | undefined {
    return this.#terminal.started;
  }

  get isConPty(): boolean {
    return this.#terminal.isConPty;
  }

  get cwd(): string {
    return this.#terminal.cwd;
  }

  get env(): PtyBackend['env'] {
    return this.#terminal.env;
  }

  get queuedBytes(): number {
    return this.#terminal.queuedBytes;
  }

  get isRunning(): boolean {
    return this.#terminal.isRunning;
  }

  get ciVariable(): string | undefined {
    return this.#terminal.ciVariable;
  }

  get jitterSeed(): string | undefined {
    return this.#terminal.jitterSeed;
  }

  get settingsAtExit(): LineSettings | undefined {
    return this.#terminal.settingsAtExit;
  }

  connect(listener: BackendListener): void {
    this.#listener = listener;
    this.#terminal.connect({
      ...listener,
      onOutput: (bytes) => this.#receive(bytes),
      onExit: (status) => {
        this.#fence?.stopExpecting();
        this.#channel.close();
        listener.onExit(status);
      },
    });
  }

  write(bytes: Buffer): void {
    this.#link.noteStir(bytes.length);
    this.#terminal.write(bytes);
  }

  resize(cols: number, rows: number): void {
    this.#link.noteStir();
    this.#terminal.resize(cols, rows);
  }

  readSettings(): LineSettings | undefined {
    return this.#terminal.readSettings();
  }

  flushOutput(): void {
    this.#terminal.flushOutput();
  }

  signal(name: NodeJS.Signals): void {
    this.#link.noteStir();
    this.#terminal.signal(name);
  }

  /** A signal ends Node before it has written anything. */
  async beforeSignal(): Promise<void> {
    if (!this.#observer && !process.env.NODE_V8_COVERAGE) return;
    this.#saving ??= this.#askToSave();
    const saving = this.#saving;
    const deadline = now() + SAVE_TIMEOUT_MS;
    while (!(await resolvesWithin(saving, SAVE_CHECK_MS))) {
      const isBlocked = this.#terminal.probe?.seesWork && (await this.#terminal.probe.sample()).state !== 'busy';
      // Its answer may be on the way.
      if (isBlocked || now() > deadline) return void (await resolvesWithin(saving, SAVE_CHECK_MS));
    }
  }

  async kill(): Promise<void> {
    await this.beforeSignal();
    await this.#terminal.kill();
  }

  async close(): Promise<void> {
    await this.beforeSignal();
    try {
      await this.#terminal.hangUp();
      this.#observer?.observe([{ path: this.#entryPath }, ...this.#readScripts()]);
    } finally {
      this.#channel.close();
      this.#terminal.release();
    }
  }

  #start({ entry, nodeArgs = [], args, startTime, seed, ...options }: NodeBackendOptions): PtyBackend {
    const scriptLog: ScriptLogSettings | undefined = this.#observer && {
      file: this.#scriptFile,
      countsCalls: this.#observer.wantsCoverage,
    };
    const settings: PreloadSettings = {
      address: this.#channel.address,
      startTime,
      seed,
      scriptLog,
      opensInspector: this.#hasInspector,
    };
    const flags = [
      '--require',
      packageFile('dist', 'preload.cjs'),
      ...(this.#hasInspector ? ['--inspect-publish-uid=http'] : []),
      ...entry.flags,
      ...nodeArgs,
    ];
    const env = { ...entry.env, ...options.env, [SETTINGS_VARIABLE]: JSON.stringify(settings) };
    try {
      return new PtyBackend(
        { ...options, command: process.execPath, args: [...flags, entry.path, ...args], env },
        this.folders,
      );
    } catch (error) {
      this.#channel.close();
      throw error;
    }
  }

  #receive(bytes: Buffer): void {
    const output = this.#hasInspector ? withoutInspectorLines(bytes) : bytes;
    if (this.#fence) this.#fence.push(output);
    else this.#listener?.onOutput(output);
  }

  async #announceInspector(): Promise<void> {
    const notice = await this.#channel.next('inspector');
    if (notice) tellDebugger(`The inspector of ${this.#entryPath} listens on ${notice.url}`);
  }

  async #askToSave(): Promise<void> {
    this.#channel.send({ name: 'save-scripts' });
    await this.#channel.next('scripts-saved');
    this.#saving = undefined;
  }

  #readScripts(): LoadedScript[] {
    if (!existsSync(this.#scriptFile)) return [];
    // The last line is empty, or was cut off as the program was killed.
    const lines = readFileSync(this.#scriptFile, 'utf8').split('\n').slice(0, -1);
    return lines.map((line) => JSON.parse(line) as LoadedScript);
  }
}
