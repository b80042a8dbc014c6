import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { after } from '../../support/clock.js';
import { packageFile } from '../../support/package.js';
import { platform } from '../../support/platform.js';
import { shared } from '../../support/shared.js';

/** What the reaper needs to clean up after one terminal. */
export interface WatchedTerminal {
  readonly tag: string;
  readonly pid?: number;
  readonly started?: number;
  readonly folders?: readonly string[];
  /** The terminal was closed in time. */
  readonly done?: true;
}

// A shell costs next to nothing while it waits. It collects lines, forgets them at an empty one, and starts Node only
// if some are left when this process dies and the pipe closes.
const SCRIPT = `log=; while read -r line; do if [ -n "$line" ]; then log="$log$line
"; else log=; fi; done; [ -z "$log" ] || printf %s "$log" | "$0" "$1"`;

const IDLE_LIFETIME_MS = 1000;

interface Watchdog {
  pipe?: Socket | undefined;
  cancelStop?: () => void;
  linesSent: number;
  readonly terminals: Map<string, WatchedTerminal>;
}

const watchdog = shared<Watchdog>('watched terminals', () => ({ terminals: new Map(), linesSent: 0 }));

function start(): Socket {
  const reaper = packageFile('dist', 'reaper.js');
  const [command, ...args] = platform().isWindows
    ? [process.execPath, reaper]
    : ['/bin/sh', '-c', SCRIPT, process.execPath, reaper];
  const { PATH, SystemRoot, TTYSNAP_PORTABLE } = process.env;
  const env = { PATH, SystemRoot, TTYSNAP_PORTABLE };
  const child = spawn(command, args, {
    cwd: '/',
    env,
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    windowsHide: true,
  });
  child.on('error', () => {}).unref();
  const pipe = (child.stdin as Socket).on('error', () => {});
  // Bun has no such method, and is refused a little later.
  return (pipe as Partial<Socket>).unref?.() ?? pipe;
}

function send(terminal: WatchedTerminal): void {
  watchdog.pipe?.write(`${JSON.stringify(terminal)}\n`);
  watchdog.linesSent++;
}

/** Call it before a fork, or the watchdog would inherit the PTY. */
export function startWatchdog(): void {
  watchdog.cancelStop?.();
  watchdog.pipe ??= start();
}

/** Has the terminal cleaned up if this process dies. */
export function watch(terminal: WatchedTerminal): void {
  watchdog.terminals.set(terminal.tag, terminal);
  send(terminal);
}

export function unwatch(tag: string): void {
  watchdog.terminals.delete(tag);
  if (watchdog.terminals.size > 0 && watchdog.linesSent < watchdog.terminals.size * 4 + 64) {
    return send({ tag, done: true });
  }
  watchdog.pipe?.write('\n');
  watchdog.linesSent = 0;
  for (const terminal of watchdog.terminals.values()) send(terminal);
  if (watchdog.terminals.size === 0) watchdog.cancelStop = after(IDLE_LIFETIME_MS, stopIdleWatchdog, 'background');
}

/** Lets the watchdog go if it has nothing to watch. */
export function stopIdleWatchdog(): void {
  if (watchdog.terminals.size > 0) return;
  watchdog.cancelStop?.();
  watchdog.pipe?.end();
  watchdog.pipe = undefined;
}
