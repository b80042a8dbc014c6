import { PtyBackend } from '../program/pty/pty-backend.js';
import { sizeOf } from '../emulator/emulator.js';
import { assertCString, type TerminalOptions, withDefaults } from '../session/options.js';
import type { Pace } from '../session/pace/pace.js';
import { ProbedPace } from '../session/pace/probed.js';
import { QuietWindowPace } from '../session/pace/quiet-window.js';
import { register } from '../session/registry.js';
import { Session } from '../session/session.js';
import { screenOf } from '../session/waiting/subject.js';
import { REAL_CLOCK } from '../support/clock.js';
import { atCallSite } from '../support/errors.js';
import { listOf } from '../support/validate.js';
import { waitFor, waitForExit } from '../session/waiting/screen-waits.js';
import { CommandTerminal } from './command.js';
import { folderMasks } from './folder-masks.js';
import { Terminal } from './terminal.js';

/** Closes a terminal that the test will never get. The error that it gets instead says how the program stood. */
async function abandon(session: Session): Promise<void> {
  await session.close();
  session.ending.note({ type: 'stated' });
}

/** Lists a new terminal and waits until it is ready. */
export async function launch<T extends Terminal>(terminal: T, start?: () => Promise<unknown>): Promise<T> {
  const { session } = terminal;
  try {
    register(session, terminal);
    await session.process?.started;
    await start?.();
    if (session.options.ready !== undefined) await waitFor(screenOf(session), session.options.ready);
    return terminal;
  } catch (error) {
    await abandon(session);
    throw error;
  }
}

/** Starts a program, with checked arguments and with options that already hold the defaults. */
export function openSession(command: string, args: readonly string[], options: TerminalOptions): Session {
  assertCString(command, 'The command');
  listOf(assertCString)(args, 'args');
  // The program starts first, so that it boots while the emulator loads.
  const backend = new PtyBackend({ ...options, ...sizeOf(options), command, args });
  const { probe } = backend;
  const paceOf = (session: Session): Pace => (probe ? new ProbedPace(session, probe) : new QuietWindowPace(session));
  const ownMasks = folderMasks(backend.folders, options);
  return new Session({ command, args, options, ownMasks, paceOf }, backend, REAL_CLOCK);
}

/**
 * Runs a command in a real PTY, with no shell between.
 *
 * @example
 * const term = await spawnTerminal('node', ['menu.js'], { cols: 40, rows: 8, ready: 'Pick a task' });
 */
export function spawnTerminal(command: string, args?: readonly string[], options?: TerminalOptions): Promise<Terminal>;
/**
 * Runs a command that takes no arguments.
 * @example const top = await spawnTerminal('htop', { cols: 120 });
 */
export function spawnTerminal(command: string, options: TerminalOptions): Promise<Terminal>;
export function spawnTerminal(
  command: string,
  args: readonly string[] | TerminalOptions = [],
  options?: TerminalOptions,
): Promise<Terminal> {
  return atCallSite(() => launch(new Terminal(openFor('spawnTerminal', command, args, options))));
}

function openFor(
  owner: string,
  command: string,
  args: readonly string[] | TerminalOptions,
  options: TerminalOptions | undefined,
): Session {
  const hasArgs = Array.isArray(args) || typeof args !== 'object' || options !== undefined;
  const settings = withDefaults(hasArgs ? options : (args as TerminalOptions), owner);
  return openSession(command, hasArgs ? (args as string[]) : [], settings);
}

/**
 * As `spawnTerminal`, and then waits for the program to end. An exit code other than 0 must be stated.
 *
 * @example
 * const run = await runCommand('git', ['status'], { files: { 'a.txt': '' }, expectExit: { code: 128 } });
 * await expect(run.transcript).toContainText('not a git repository');
 */
export function runCommand(command: string, args?: readonly string[], options?: TerminalOptions): Promise<Terminal>;
/**
 * Runs a command that takes no arguments.
 * @example const run = await runCommand('sort', { stdin: 'b\na\n' });
 */
export function runCommand(command: string, options: TerminalOptions): Promise<Terminal>;
export function runCommand(
  command: string,
  args: readonly string[] | TerminalOptions = [],
  options?: TerminalOptions,
): Promise<Terminal> {
  return atCallSite(async () => {
    const terminal = await launch(new CommandTerminal(openFor('runCommand', command, args, options)));
    try {
      await waitForExit(terminal.session);
      return terminal;
    } catch (error) {
      await abandon(terminal.session);
      throw error;
    }
  });
}
