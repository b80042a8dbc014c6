import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Instrument, InstrumentedTerminal } from '../../process/pty/instrument.js';
import { now, resolvesWithin } from '../../support/clock.js';
import { required } from '../../support/collections.js';
import { isDebugging, tellDebugger } from '../../support/debugging.js';
import { uniqueName } from '../../support/names.js';
import { packageFile } from '../../support/package.js';
import { platform } from '../../support/platform.js';
import { ControlChannel } from './control-channel.js';
import type { NodeEntry } from './entry.js';
import { type LoadedScript, type PreloadSettings, SETTINGS_VARIABLE, type StandInSettings } from './messages.js';
import { unusedStandInError } from './module-stand-ins.js';
import { OutputFence } from './output-fence.js';
import { ProgramLink } from './program-link.js';
import { currentScriptObserver, type ScriptObserver } from './script-observer.js';

export interface NodeLaunch extends Pick<PreloadSettings, 'startTime' | 'seed'> {
  readonly standIns: StandInSettings | undefined;
  readonly entry: NodeEntry;
  readonly nodeArgs: readonly string[];
}

/** A program that has blocked its event loop cannot save its coverage. */
const SAVE_TIMEOUT_MS = 5000;
const SAVE_CHECK_MS = 20;
/** Node writes each of these lines in one piece, and has no flag to turn them off. */
const INSPECTOR_LINES = /(?:Debugger attached\.|Waiting for the debugger to disconnect\.\.\.)\r?\n/g;

const withoutInspectorLines = (bytes: Buffer): Buffer =>
  Buffer.from(bytes.toString('latin1').replace(INSPECTOR_LINES, ''), 'latin1');

/** The test's side of the preload, which answers questions about a Node program and holds its clock. */
export class NodeInstrument implements Instrument {
  readonly #launch: NodeLaunch;
  readonly #channel: ControlChannel;
  readonly #observer: ScriptObserver | undefined = currentScriptObserver();
  readonly #scriptFile: string;
  readonly #hasInspector: boolean = isDebugging();
  #terminal: InstrumentedTerminal | undefined;
  #link: ProgramLink | undefined;
  #fence: OutputFence | undefined;
  #saving: Promise<unknown> | undefined;

  /** `folder` must be accessible only to this user. */
  constructor(launch: NodeLaunch, folder: string) {
    this.#launch = launch;
    const path = join(folder, uniqueName());
    this.#channel = new ControlChannel(`${path}.control`);
    this.#scriptFile = `${path}.scripts`;
  }

  /** Node's command-line arguments, up to the program's own arguments. */
  get args(): string[] {
    const { entry, nodeArgs } = this.#launch;
    const inspectorFlags = this.#hasInspector ? ['--inspect-publish-uid=http'] : [];
    return [
      '--require',
      packageFile('dist', 'preload.cjs'),
      ...inspectorFlags,
      ...entry.flags,
      ...nodeArgs,
      entry.path,
    ];
  }

  get env(): Record<string, string> {
    const { entry, startTime, seed } = this.#launch;
    const scriptLog = this.#observer && { file: this.#scriptFile, countsCalls: this.#observer.wantsCoverage };
    const { address } = this.#channel;
    const settings: PreloadSettings = {
      address,
      startTime,
      seed,
      scriptLog,
      opensInspector: this.#hasInspector,
    };
    return { ...entry.env, [SETTINGS_VARIABLE]: JSON.stringify(settings) };
  }

  /** Where the program connects to the test. */
  get address(): string {
    return this.#channel.address;
  }

  /** The connection to the program. It exists once the program has been forked. */
  get link(): ProgramLink {
    return required(this.#link);
  }

  attach(terminal: InstrumentedTerminal, deliver: (bytes: Buffer) => void): (bytes: Buffer) => void {
    this.#terminal = terminal;
    if (platform().usesPortablePty) this.#fence = new OutputFence(deliver);
    this.#link = new ProgramLink(terminal, this.#channel, this.#fence);
    if (this.#hasInspector) void this.#announceInspector();
    return (bytes) => {
      const output = this.#hasInspector ? withoutInspectorLines(bytes) : bytes;
      if (this.#fence) this.#fence.push(output);
      else deliver(output);
    };
  }

  beforeSend(byteCount: number): void {
    this.link.noteSent(byteCount);
  }

  /** Asks the program to save its script log and coverage, since a signal would end Node before it writes them. */
  async beforeSignal(): Promise<void> {
    if (!this.#observer && !process.env.NODE_V8_COVERAGE) return;
    this.#saving ??= this.#askToSave();
    const saving = this.#saving;
    const probe = this.#terminal?.probe;
    const deadline = now() + SAVE_TIMEOUT_MS;
    while (!(await resolvesWithin(saving, SAVE_CHECK_MS))) {
      const isBlocked = probe !== undefined && (await probe.sample()).state !== 'busy';
      // The program's answer may already be on its way.
      if (isBlocked || now() > deadline) return void (await resolvesWithin(saving, SAVE_CHECK_MS));
    }
  }

  afterExit(): void {
    this.#fence?.stopExpecting();
    this.#channel.close();
  }

  beforeRelease(): Error | undefined {
    const { entry, standIns } = this.#launch;
    this.#observer?.observe([{ path: entry.path }, ...this.#readScripts()]);
    return standIns && unusedStandInError(standIns);
  }

  async #announceInspector(): Promise<void> {
    const notice = await this.#channel.next('inspector');
    if (notice) tellDebugger(`The inspector of ${this.#launch.entry.path} listens on ${notice.url}`);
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
