import { CELL_HEIGHT, CELL_WIDTH } from '../../screen/render/shapes.js';
import type { Processes } from '../cleanup/cleanup.js';
import { UnkeptProcesses } from '../cleanup/unkept-processes.js';
import { type ConPtyAgent, type PortableChild, spawnPortable } from './node-pty.js';
import type { Pty, PtyOptions } from './pty.js';

function untilStarted(agent: ConPtyAgent): Promise<void> {
  return new Promise((resolve, reject) => {
    agent.outSocket.once('ready_datapipe', resolve);
    agent.onError(reject);
  });
}

/** A PTY that uses node-pty's public API. On Windows that is ConPTY; elsewhere there is no `ConPtyAgent`. */
export class PortablePty implements Pty {
  readonly queuedBytes: number = 0;
  readonly settingsAtExit: undefined;
  readonly started: Promise<void> | undefined;
  readonly processes: Processes;
  readonly #child: PortableChild;
  readonly #agent: ConPtyAgent | undefined;
  #isOpen: boolean = true;

  constructor(options: PtyOptions) {
    const { child, agent } = spawnPortable({
      ...options,
      onExit: (status) => {
        this.#dispose();
        options.onExit(status);
      },
    });
    this.#child = child;
    this.#agent = agent;
    this.processes = new UnkeptProcesses(options.tag, () => (this.hasEnded || !this.pid ? [] : [this.pid]));
    this.started = agent && untilStarted(agent);
  }

  get pid(): number {
    return this.#child.pid;
  }

  get hasEnded(): boolean {
    return !this.#isOpen || this.#agent?.exitCode !== undefined;
  }

  write(bytes: Buffer): void {
    if (!this.hasEnded) this.#child.write(bytes);
  }

  resize(cols: number, rows: number): void {
    if (this.hasEnded) return;
    // The public call waits for the first output, and throws where nobody can catch it if the program has ended by
    // then.
    if (this.#agent) this.#agent.resize(cols, rows);
    else this.#child.resize(cols, rows, { width: cols * CELL_WIDTH, height: rows * CELL_HEIGHT });
  }

  flushOutput(): void {}

  /** Only `kill` ends the worker that keeps Node alive. Clear the pid first, since it may have been reused. */
  #dispose(): void {
    this.#isOpen = false;
    if (!this.#agent || this.#agent._innerPid === 0) return;
    this.#agent._innerPid = 0;
    this.#agent.kill();
  }
}
