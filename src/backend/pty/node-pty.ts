// The only file that loads node-pty or reaches into it. The package is pinned, because on Unix we call its native
// module: the public API loses the end of the output at exit, and goes on writing to the descriptor after closing it.
import { constants } from 'node:os';
import { dirname, resolve } from 'node:path';
import type * as NodePty from 'node-pty';
import { CELL_HEIGHT, CELL_WIDTH } from '../../render/shapes.js';
import { load } from '../../support/package.js';
import type { ExitStatus } from '../exit-status.js';
import type { Pty, PtyOptions } from './pty.js';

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

/** node-pty reports code 0 after a signal. */
function statusOf(code: number, signal: number | undefined): ExitStatus {
  if (!signal) return Object.freeze({ code, signal: null });
  const name = Object.entries(constants.signals).find(([, number]) => number === signal)?.[0];
  return Object.freeze({ code: null, signal: name ?? `SIG${signal}` });
}

/** Starts the program on Unix. The caller owns the descriptor. */
export function fork(options: PtyOptions, onExit: (status: ExitStatus) => void): ReturnType<Fork> {
  const { command, args, cwd, cols, rows } = options;
  const env = Object.entries(options.env).map(([name, value]) => `${name}=${value}`);
  const { module, helper } = native();
  const child = module.fork(command, args, env, cwd, cols, rows, -1, -1, true, helper, (code, signal) =>
    onExit(statusOf(code, signal)),
  );
  // The fork takes no size in pixels.
  setSize(child.fd, cols, rows);
  return child;
}

export function setSize(fd: number, cols: number, rows: number): void {
  native().module.resize(fd, cols, rows, cols * CELL_WIDTH, rows * CELL_HEIGHT);
}

/** Starts the program through the public API, which is the only way on Windows. */
export function openPortablePty({ command, args, cwd, env, cols, rows, onData, onExit }: PtyOptions): Pty {
  const child = (load('node-pty') as typeof NodePty).spawn(command, [...args], { cwd, env: { ...env }, cols, rows });
  let isOpen = true;
  child.onData((text) => onData(Buffer.from(text)));
  child.onExit(({ exitCode, signal }) => {
    isOpen = false;
    onExit(statusOf(exitCode, signal));
  });
  return {
    get pid(): number {
      return child.pid;
    },
    queuedBytes: 0,
    settingsAtExit: undefined,
    write: (bytes) => isOpen && child.write(bytes),
    resize: (width, height) =>
      isOpen && child.resize(width, height, { width: width * CELL_WIDTH, height: height * CELL_HEIGHT }),
    flushOutput: () => {},
  };
}
