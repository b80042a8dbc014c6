import { PtyBackend } from '../backend/pty/pty-backend.js';
import { sizeOf } from '../emulator/emulator.js';
import { assertCString, withDefaults, type TerminalOptions } from '../session/options.js';
import { Session } from '../session/session.js';
import { REAL_CLOCK } from '../support/clock.js';
import { atCallSite } from '../support/errors.js';
import { listOf } from '../support/validate.js';
import { waitFor } from '../waiting/screen-waits.js';
import { register } from './registry.js';
import { Terminal } from './terminal.js';

/** Lists a new terminal and waits until it is ready. One that never gets there is closed, since nobody else could. */
export async function launch<T extends Terminal>(terminal: T, start?: () => Promise<unknown>): Promise<T> {
  const { session } = terminal;
  try {
    register(terminal);
    await start?.();
    if (session.options.ready !== undefined) await waitFor(session, session.options.ready);
    return terminal;
  } catch (error) {
    await terminal.close();
    throw error;
  }
}

/** Starts a program, with checked arguments and with options that already hold the defaults. */
export function openSession(command: string, args: readonly string[], options: TerminalOptions): Session {
  assertCString(command, 'The command');
  listOf(assertCString)(args, 'args');
  const { cwd, env, inheritEnv, isolateHome = false } = options;
  // The program starts first, so that it boots while the emulator loads.
  const backend = new PtyBackend({ command, args, cwd, env, inheritEnv, isolateHome, ...sizeOf(options) });
  return new Session({ command, args, options }, backend, REAL_CLOCK);
}

/**
 * Runs a command in a real PTY, with no shell between.
 *
 * @example
 * const term = await spawnTerminal('node', ['menu.js'], { cols: 40, rows: 8, ready: 'Pick a task' });
 */
export function spawnTerminal(command: string, args?: readonly string[], options?: TerminalOptions): Promise<Terminal>;
/** Runs a command that takes no arguments. */
export function spawnTerminal(command: string, options: TerminalOptions): Promise<Terminal>;
export function spawnTerminal(
  command: string,
  args: readonly string[] | TerminalOptions = [],
  options?: TerminalOptions,
): Promise<Terminal> {
  return atCallSite(() => {
    const hasArgs = Array.isArray(args) || typeof args !== 'object' || options !== undefined;
    const settings = withDefaults(hasArgs ? options : (args as TerminalOptions), 'spawnTerminal');
    return launch(new Terminal(openSession(command, hasArgs ? (args as string[]) : [], settings)));
  });
}
