// Starts the program of a tab.
import { basename } from 'node:path';
import '../../addons/time/timing.js';
import { unstorableIn } from '../../goldens/secret-in-golden.js';
import { describesTerminal, isNeededToStart } from '../../process/surroundings/environment.js';
import type { Variables } from '../../process/surroundings/variables.js';
import { TERMINAL_RULES, type TerminalOptions } from '../../session/state/options.js';
import { programOf } from '../../session/subjects/subject.js';
import { waitForPause } from '../../session/waiting/wait.js';
import { assertString, checkOptions, listOf } from '../../support/validate.js';
import { SHELL_NAMES } from '../../terminal/shell-setup.js';
import { spawnShell } from '../../terminal/shell.js';
import { spawnTerminal } from '../../terminal/spawn.js';
import type { Terminal } from '../../terminal/terminal.js';
import { chooseWorkplace } from '../record/workplace.js';
import type { Opening } from './messages.js';

/** How long `open` waits for a program to finish its first paint, so that the next command's keys are not lost. */
const FIRST_PAINT_TIMEOUT_MS = 3000;
const READY_TIMEOUT_MS = 30_000;

function inheritedFrom(env: Variables, isSealed: boolean): Variables {
  const isKept = (name: string): boolean => (isSealed ? isNeededToStart(name) : !describesTerminal(name));
  return Object.fromEntries(Object.entries(env).filter(([name]) => isKept(name)));
}

function startShell(path: string | undefined, options: TerminalOptions): Promise<Terminal> {
  const shell = SHELL_NAMES.find((name) => name === basename(path ?? ''));
  return shell ? spawnShell(shell, options) : spawnShell('bash', options).catch(() => spawnShell('sh', options));
}

export async function startProgram({ settings = {}, env: callersEnv = {} }: Opening): Promise<Terminal> {
  const { command = [], sealed = false, ...asked } = settings;
  listOf(assertString)(command, 'The command');
  // The ending is judged by `check` and `close`, which may state another.
  const { expectExit: _, copyFrom, ...given } = checkOptions<TerminalOptions>(asked, TERMINAL_RULES, 'open');
  const workplace = copyFrom === undefined ? undefined : chooseWorkplace(command, { copyFrom });
  const env = { ...inheritedFrom(callersEnv, sealed), ...settings.env };
  const options: TerminalOptions = {
    ...given,
    ...workplace?.options,
    env: { NODE_OPTIONS: undefined, ...env },
    timeout: READY_TIMEOUT_MS,
    isolateHome: sealed,
    secrets: unstorableIn({ ...callersEnv, ...env }).map(({ value }) => value),
  };
  const [program, ...args] = workplace?.command ?? command;
  if (program === undefined) return startShell(env.SHELL, options);
  const terminal = await spawnTerminal(program, args, options);
  await waitForPause(programOf(terminal.session), { timeout: FIRST_PAINT_TIMEOUT_MS });
  // A command that has already exited is treated as if `runCommand` had run it.
  if (terminal.exit) terminal.session.noteExitAwaited();
  return terminal;
}
