// Holds a program back until its terminal has its size in pixels. node-pty forks with none, and to set one signals
// SIGWINCH: a program that was already running would redraw, and could lose a key. So a shell waits for a line first,
// and then becomes the program, whose pid, environment, exit code and signal stay its own.
import { existsSync, readFileSync } from 'node:fs';
import { usesLinux } from '../platform.js';
import type { PtyOptions } from './pty.js';

const SHELL = '/bin/sh';
const ENV = '/usr/bin/env';

/** The input that lets the program start. */
export const GO_AHEAD: Buffer = Buffer.from('\n');
const ECHO_OF_GO_AHEAD = Buffer.from('\r\n');

/** Only GNU's `env` is known to take variables from `-S` and to pass on all else unchanged. */
function hasGnuEnv(): boolean {
  const program = readFileSync(ENV);
  return program.includes('split-string') && program.includes('bug-coreutils@gnu.org');
}

let hasTools: boolean | undefined;

export function canGate({ command }: PtyOptions): boolean {
  // `env` would take such a command for a variable.
  if (!usesLinux() || command.includes('=')) return false;
  try {
    hasTools ??= existsSync(SHELL) && hasGnuEnv();
  } catch {
    hasTools = false;
  }
  return hasTools;
}

function withoutEcho(onData: PtyOptions['onData']): PtyOptions['onData'] {
  let isFirst = true;
  return (bytes) => {
    const isEcho = isFirst && ECHO_OF_GO_AHEAD.equals(bytes.subarray(0, ECHO_OF_GO_AHEAD.length));
    isFirst = false;
    const output = isEcho ? bytes.subarray(ECHO_OF_GO_AHEAD.length) : bytes;
    if (output.length > 0) onData(output);
  };
}

/**
 * What to fork so that the program starts at `GO_AHEAD`. A shell adds, drops and reorders variables, and arguments
 * show in `ps`, so each variable travels as the value of a numbered one, which `env` unpacks.
 */
export function gated(options: PtyOptions): PtyOptions {
  const carriers = Object.entries(options.env).map(
    ([name, value], index) => [`V${index}`, `${name}=${value}`] as const,
  );
  const references = carriers.map(([carrier]) => `\${${carrier}}`);
  const unpacking = [ENV, '-i', '-S', ['--', ...references].join(' ')];
  return {
    ...options,
    command: SHELL,
    args: ['-c', 'read line && exec "$@"', 'sh', ...unpacking, options.command, ...options.args],
    env: Object.fromEntries(carriers),
    onData: withoutEcho(options.onData),
  };
}
