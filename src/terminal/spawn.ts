import { sizeOf } from '../emulator/emulator.js';
import type { CommandHandlers, GuardMaker } from '../process/commands.js';
import { PtyBackend } from '../process/pty/pty-backend.js';
import { withSurroundings } from '../process/surroundings/surroundings.js';
import { assertCString } from '../process/surroundings/variables.js';
import { isBlankRow } from '../screen/cells/look.js';
import type { Pace } from '../session/pace/pace.js';
import { register } from '../session/registry.js';
import { currentHome } from '../session/scope.js';
import { Session } from '../session/session.js';
import { type TerminalOptions, withDefaults } from '../session/state/options.js';
import { screenOf, type Subject } from '../session/subjects/subject.js';
import { TranscriptSource } from '../session/subjects/transcript-source.js';
import { waitFor, waitForExit } from '../session/waiting/screen-waits.js';
import { required } from '../support/collections.js';
import { atCallSite } from '../support/errors.js';
import { listOf } from '../support/validate.js';
import { folderMasks } from './folder-masks.js';
import { Terminal } from './terminal.js';
import { timingOf } from './timing.js';

/** The terminal of a program that `runCommand` has run to its end. */
export class CommandTerminal extends Terminal {
  #output: TranscriptSource | undefined;

  /**
   * @internal All that the command printed: its screen, unless some output scrolled off, is hidden or went to a pipe.
   */
  override get subject(): Subject {
    if (!this.exit || !this.#hasOutputBeyondScreen) return super.subject;
    this.#output ??= new TranscriptSource(this.session, 'output', 'from the start');
    return this.#output;
  }

  get #hasOutputBeyondScreen(): boolean {
    const { engine, hasPipedOutput } = this.session;
    if (engine.scrolledRows > 0 || hasPipedOutput) return true;
    return engine.screen().modes.alternateScreen && !engine.normalRowsFrom(0).visible.every(isBlankRow);
  }
}

/** `src/wiring.ts` puts the add-on for the `commands` option here. */
export const stubbing: { guardFor?: (commands: CommandHandlers) => GuardMaker | undefined } = {};

/**
 * Closes a terminal that the test will never get. The error that the test gets instead describes the program's state.
 */
async function abandon(session: Session): Promise<void> {
  await session.close();
  session.noteEndingStated();
}

/** Registers a new terminal and waits until it is ready. */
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

/** Starts a program, and passes its session to `use` in the same tick. The options already include the defaults. */
export function openSession<T>(
  command: string,
  args: readonly string[],
  options: TerminalOptions,
  use: (session: Session) => Promise<T>,
): Promise<T> {
  assertCString(command, 'The command');
  listOf(assertCString)(args, 'args');
  const hasCommands = Object.keys(options.commands ?? {}).length > 0;
  const makeGuard = hasCommands ? required(stubbing.guardFor)(required(options.commands)) : undefined;
  return withSurroundings(command, options, currentHome(), ({ folders, env }) => {
    const timing = timingOf(options);
    const { clock, supervisor } = timing;
    // The program starts first, so that it boots while the emulator loads.
    const settings = {
      ...options,
      ...sizeOf(options),
      command,
      args,
      env: { ...timing.env, ...env },
      makeGuard,
      supervisor,
    };
    const backend = new PtyBackend(settings, folders);
    const paceOf = (session: Session): Pace => timing.paceOf(session, backend, backend.probe);
    return use(new Session({ command, args, options, ownMasks: folderMasks(folders), paceOf }, backend, clock));
  });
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
  return atCallSite(() => {
    const call = argumentsOf(args, options);
    return openSession(command, call.args, withDefaults(call.options, 'spawnTerminal'), (session) => {
      session.startCall = { name: 'spawnTerminal', program: command, ...call };
      return launch(new Terminal(session));
    });
  });
}

/** A call may leave out its arguments, and give its options in their place. */
export function argumentsOf<Options extends object>(
  args: readonly string[] | Options,
  options: Options | undefined,
): { args: readonly string[]; options: Options | undefined } {
  const hasArgs = Array.isArray(args) || typeof args !== 'object' || options !== undefined;
  return hasArgs ? { args: args as string[], options } : { args: [], options: args as Options };
}

/**
 * Like `spawnTerminal`, and then waits for the program to end. A non-zero exit code fails the test, unless the test
 * expects it.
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
    const call = argumentsOf(args, options);
    const terminal = await openSession(command, call.args, withDefaults(call.options, 'runCommand'), (session) =>
      launch(new CommandTerminal(session)),
    );
    try {
      await waitForExit(terminal.session);
      return terminal;
    } catch (error) {
      await abandon(terminal.session);
      throw error;
    }
  });
}
