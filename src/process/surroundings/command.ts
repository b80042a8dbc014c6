// Checks a command before the fork, as far as possible, so that the error can name the cause. Under node-pty, a failed
// exec only prints to the screen and exits with code 1.
import { accessSync, closeSync, constants, existsSync, openSync, readSync, statSync } from 'node:fs';
import { delimiter, isAbsolute, resolve } from 'node:path';
import { TtysnapError } from '../../support/errors.js';
import { workingFolder } from '../../support/paths.js';
import { platform } from '../../support/platform.js';
import { quote } from '../../support/text.js';

export function kindOf(path: string): 'missing' | 'folder' | 'file' | 'program' {
  let kind: 'missing' | 'file' = 'missing';
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats || stats.isDirectory()) return stats ? 'folder' : 'missing';
    kind = 'file';
    accessSync(path, constants.X_OK);
    return 'program';
  } catch {
    return kind;
  }
}

/** The interpreter on a script's first line. */
function interpreterOf(path: string): string | undefined {
  try {
    const fd = openSync(path, 'r');
    const start = Buffer.alloc(256);
    const length = readSync(fd, start);
    closeSync(fd);
    return /^#! *(?:\/usr\/bin\/env +(?=\S+\r))?([^ \t\n]+)/.exec(start.toString('utf8', 0, length))?.[1];
  } catch {
    return undefined;
  }
}

/** The absolute path of the folder that a command is to run in. */
export function resolveCwd(command: string, cwd: string = '.'): string {
  if (isAbsolute(cwd) || workingFolder() !== undefined) return resolve(cwd);
  throw new TtysnapError(
    'SPAWN_FAILED',
    `Cannot start ${quote(command)}: the working folder of this process has been deleted. Change to another with process.chdir(), or pass an absolute cwd.`,
  );
}

/** Resolves a command to its file. Throws `SPAWN_FAILED` if it could not be started in `cwd`. */
export function locateCommand(command: string, cwd: string, env: Readonly<Record<string, string>>): string {
  const fail = (reason: string): never => {
    throw new TtysnapError('SPAWN_FAILED', `Cannot start ${quote(command)}: ${reason}`);
  };
  if (command.trim() === '') fail('the command is empty.');
  if (kindOf(cwd) !== 'folder') {
    fail(`its cwd ${quote(cwd)} ${existsSync(cwd) ? 'is not a folder' : 'does not exist'}.`);
  }
  const { isWindows } = platform();
  const isPath = (isWindows ? /[\\/]/ : /\//).test(command);
  const folders = isPath ? [''] : (env.PATH ?? env.Path ?? '/bin:/usr/bin').split(delimiter);
  const endings = isWindows ? [...(env.PATHEXT ?? '.EXE;.CMD').split(';'), ''] : [''];
  const candidates = folders.flatMap((folder) => endings.map((ending) => resolve(cwd, folder, command + ending)));
  const program = candidates.find((path) => kindOf(path) === 'program');
  if (program) {
    const interpreter = isWindows ? undefined : interpreterOf(program);
    if (interpreter?.endsWith('\r')) fail('its first line ends in CRLF. Save the script with LF line endings.');
    if (interpreter && !existsSync(resolve(cwd, interpreter))) {
      fail(`its interpreter ${quote(interpreter)} does not exist.`);
    }
    return program;
  }
  const file = candidates.find((path) => kindOf(path) === 'file');
  if (file) fail(`${quote(file)} is not executable. Run chmod +x on it, or start it through its interpreter.`);
  if (/\s/.test(command)) {
    fail('there is no such program. No shell splits the command, so pass its arguments as an array.');
  }
  const path = resolve(cwd, command);
  if (isPath) fail(`${quote(path)} ${kindOf(path) === 'folder' ? 'is a folder' : 'does not exist'}.`);
  const advice = existsSync(path) ? `Did you mean ${quote(`./${command}`)}?` : 'Install it, or give its full path.';
  return fail(`it is not on the PATH. ${advice}`);
}
