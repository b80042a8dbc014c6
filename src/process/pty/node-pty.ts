// The only file that loads node-pty or uses its internals. On Unix, node-pty only resizes the terminal, through its
// native module, and the keeper starts the program. On Windows, node-pty does both.
import { existsSync } from 'node:fs';
import type { Socket } from 'node:net';
import { dirname, join } from 'node:path';
import type * as NodePty from 'node-pty';
import { CELL_HEIGHT, CELL_WIDTH } from '../../screen/render/shapes.js';
import { type ExitStatus, signalName } from '../../support/exit-status.js';
import { load } from '../../support/package.js';
import { isBatchFile, throughCmd } from './batch-file.js';
import type { PtyOptions } from './pty.js';

interface NativeModule {
  resize(fd: number, cols: number, rows: number, width: number, height: number): void;
}

let native: NativeModule | undefined;

function loadNative(): NativeModule {
  const utils = load('node-pty/lib/utils') as { loadNativeModule(name: string): { module: NativeModule } };
  return utils.loadNativeModule('pty').module;
}

export const nodePtyFolder = (): string => dirname(load.resolve('node-pty/package.json'));

/** Whether node-pty was compiled at install. It then loads that build, and not the one that it ships. */
export function isBuiltOnThisSystem(): boolean {
  return existsSync(join(nodePtyFolder(), 'build/Release/pty.node'));
}

/** node-pty reports code 0 after a signal. */
function statusOf(code: number, signal: number | undefined): ExitStatus {
  if (!signal) return Object.freeze({ code, signal: null });
  return Object.freeze({ code: null, signal: signalName(signal) });
}

export function setSize(fd: number, cols: number, rows: number): void {
  native ??= loadNative();
  native.resize(fd, cols, rows, cols * CELL_WIDTH, rows * CELL_HEIGHT);
}

/** node-pty's internal state for a terminal on Windows. Its public API reports these too late, or not at all. */
export interface ConPtyAgent {
  /** 0 until the program has started. */
  _innerPid: number;
  /** Set when the program exits, a second before the exit event. */
  readonly exitCode: number | undefined;
  readonly outSocket: Socket;
  onError(listener: (error: Error) => void): unknown;
  resize(cols: number, rows: number): void;
  /** Closes the console and ends the worker that reads it. Five seconds later, it may kill `_innerPid`. */
  kill(): void;
  _$onProcessExit(code: number): void;
}

export type PortableChild = NodePty.IPty;

/** Starts the program through the public API, which is the only way on Windows. */
export function spawnPortable(options: PtyOptions): { child: PortableChild; agent: ConPtyAgent | undefined } {
  const { cwd, env, cols, rows, onData, onExit } = options;
  const { command, args } = isBatchFile(options.command)
    ? throughCmd(options)
    : { ...options, args: [...options.args] };
  const child = (load('node-pty') as typeof NodePty).spawn(command, args, { cwd, env: { ...env }, cols, rows });
  child.onData((text) => onData(Buffer.from(text)));
  const agent = (child as { _agent?: ConPtyAgent })._agent;
  child.onExit(({ exitCode, signal }) => {
    // On Windows this event means that the output has ended, which can happen while the program runs.
    const isStillRunning = agent !== undefined && agent.exitCode === undefined;
    if (isStillRunning) agent._$onProcessExit = (code) => onExit(statusOf(code, undefined));
    else onExit(statusOf(exitCode, signal));
  });
  return { child, agent };
}
