// The only file that loads node-pty or reaches into it. The package is pinned, because on Unix we call its native
// module: the public API loses the end of the output at exit, and goes on writing to the descriptor after closing it.
import { existsSync } from 'node:fs';
import type { Socket } from 'node:net';
import { dirname, resolve } from 'node:path';
import type * as NodePty from 'node-pty';
import { CELL_HEIGHT, CELL_WIDTH } from '../../screen/render/shapes.js';
import { load } from '../../support/package.js';
import { signalName } from '../../support/signals.js';
import type { ExitStatus } from '../exit-status.js';
import { isBatchFile, throughCmd } from './batch-file.js';
import type { PtyOptions } from './pty.js';

type Fork = (
  file: string,
  args: readonly string[],
  env: string[],
  cwd: string,
  cols: number,
  rows: number,
  uid: number,
  gid: number,
  utf8: boolean,
  helper: string,
  onExit: (code: number, signal: number) => void,
) => { fd: number; pid: number; pty: string };

interface Binding {
  readonly dir: string;
  readonly module: { fork: Fork; resize(fd: number, cols: number, rows: number, width: number, height: number): void };
}

let loaded: { module: Binding['module']; helper: string } | undefined;

function native(): NonNullable<typeof loaded> {
  if (loaded) return loaded;
  const utils = load.resolve('node-pty/lib/utils');
  const { dir, module } = (load(utils) as { loadNativeModule(name: string): Binding }).loadNativeModule('pty');
  loaded = { module, helper: resolve(dirname(utils), dir, 'spawn-helper') };
  return loaded;
}

/** Whether node-pty was compiled at install. It then loads that build, and not the one that it ships. */
export function isBuiltOnThisSystem(): boolean {
  return existsSync(resolve(load.resolve('node-pty/package.json'), '../build/Release/pty.node'));
}

/** node-pty reports code 0 after a signal. */
function statusOf(code: number, signal: number | undefined): ExitStatus {
  if (!signal) return Object.freeze({ code, signal: null });
  return Object.freeze({ code: null, signal: signalName(signal) });
}

/** Starts the program on Unix. The caller owns the descriptor. */
export function fork(options: PtyOptions, onExit: (status: ExitStatus) => void): ReturnType<Fork> {
  const { command, args, cwd, cols, rows } = options;
  const env = Object.entries(options.env).map(([name, value]) => `${name}=${value}`);
  const { module, helper } = native();
  return module.fork(command, args, env, cwd, cols, rows, -1, -1, true, helper, (code, signal) =>
    onExit(statusOf(code, signal)),
  );
}

export function setSize(fd: number, cols: number, rows: number): void {
  native().module.resize(fd, cols, rows, cols * CELL_WIDTH, rows * CELL_HEIGHT);
}

/** What node-pty keeps behind a terminal on Windows. Its public API tells of these too late, or not at all. */
export interface ConPtyAgent {
  /** It is 0 until the program has been started. */
  _innerPid: number;
  /** It is set as the program ends, a second before the exit event. */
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
    // On Windows this event tells that the output has ended, which can happen while the program runs.
    const isStillRunning = agent !== undefined && agent.exitCode === undefined;
    if (isStillRunning) agent._$onProcessExit = (code) => onExit(statusOf(code, undefined));
    else onExit(statusOf(exitCode, signal));
  });
  return { child, agent };
}
