// Windows hands a batch file's command line to cmd.exe, which acts on `&`, `^` and `%` in the arguments.
import { load } from '../../support/package.js';
import { platform } from '../../support/platform.js';
import { withShape } from '../../support/shape.js';
import type { PtyOptions } from './pty.js';

interface CrossSpawn {
  _parse(command: string, args: readonly string[], options: object): { command: string; args: string[] };
}

export function isBatchFile(path: string): boolean {
  return platform().isWindows && /\.(?:cmd|bat)$/i.test(path);
}

/** Returns the arguments as one string, so that node-pty does not quote them again. */
export function throughCmd({ command, args, cwd, env }: PtyOptions): { command: string; args: string } {
  const crossSpawn = withShape<CrossSpawn>(load('cross-spawn'), { _parse: 'function' }, 'cross-spawn');
  const escaped = crossSpawn._parse(command, args, { cwd, env });
  return { command: escaped.command, args: escaped.args.join(' ') };
}
