import { sizeOf } from '../../emulator/emulator.js';
import { PtyBackend } from '../../process/pty/pty-backend.js';
import { withSurroundings } from '../../process/surroundings/surroundings.js';
import { assertCString } from '../../process/surroundings/variables.js';
import type { Pace } from '../../session/pace/pace.js';
import { currentHome } from '../../session/scope.js';
import { Session } from '../../session/session.js';
import { TERMINAL_RULES, type TerminalOptions, withDefaults } from '../../session/state/options.js';
import { startTimeOf } from '../../support/dates.js';
import { atCallSite } from '../../support/errors.js';
import { commandLine } from '../../support/text.js';
import { checkOptions, listOf, type Rules } from '../../support/validate.js';
import { folderMasks } from '../../terminal/folder-masks.js';
import { argumentsOf, launch } from '../../terminal/spawn.js';
import { Terminal } from '../../terminal/terminal.js';
import { timingOf } from '../../terminal/timing.js';
import { VirtualTimePace } from '../clock/virtual-time.js';
import { guardFor } from '../stubs/guard-for.js';
import { findEntry } from './entry.js';
import { assertModuleMap, assertPathOrUrl, type ModuleMap, standInSettings } from './module-stand-ins.js';
import { NodeClock } from './node-clock.js';
import { NodeInstrument } from './node-instrument.js';
import { NodeProbe } from './node-probe.js';

/** The settings of a Node program's terminal. */
export interface NodeOptions extends TerminalOptions {
  /** Flags for Node itself. */
  readonly nodeArgs?: readonly string[];
  /** Maps a package name or a file path to the file that replaces it. Relative paths resolve as the entry's does. */
  readonly modules?: ModuleMap;
}

const NODE_RULES: Rules<NodeOptions> = {
  ...TERMINAL_RULES,
  nodeArgs: listOf(assertCString),
  modules: assertModuleMap,
};

/** A Node program in a PTY. */
export type NodeTerminal = Terminal;

function open(entry: string | URL, args: readonly string[], given: NodeOptions | undefined): Promise<NodeTerminal> {
  assertPathOrUrl(entry, 'The entry');
  listOf(assertCString)(args, 'args');
  const { nodeArgs = [], modules = {}, ...own } = checkOptions(given, NODE_RULES, 'spawnNode');
  const options = withDefaults(own, 'spawnNode');
  const { clock, seed } = options;
  const startTime = clock === undefined ? undefined : startTimeOf(clock);
  const found = findEntry(entry, nodeArgs);
  return withSurroundings(String(entry), options, currentHome(), ({ folders, env }) => {
    const standIns = standInSettings(modules, found.path, folders);
    const preload = new NodeInstrument({ entry: found, nodeArgs, startTime, seed, standIns }, folders.scratch);
    const program = { command: process.execPath, args: [...preload.args, ...args], env: { ...preload.env, ...env } };
    const makeGuard = guardFor(options.commands, standIns);
    // The preload has the clock and the seed, on every system. Only skipping time takes the tracer.
    const timing = timingOf({ fastForward: options.fastForward && startTime === undefined }, preload.address);
    const { supervisor } = timing;
    const settings = { ...options, ...sizeOf(options), ...program, makeGuard, supervisor };
    const backend = new PtyBackend(settings, folders, preload);

    function paceOf(session: Session): Pace {
      const pace = timing.paceOf(session, backend, new NodeProbe(preload.link, backend.probe, supervisor));
      if (startTime === undefined) return pace;
      return new VirtualTimePace(session, new NodeClock(startTime, preload.link, backend.probe), pace);
    }
    const ownMasks = folderMasks(folders);
    const setup = { command: process.execPath, args: [...nodeArgs, found.path, ...args], options, ownMasks, paceOf };
    const session = new Session(setup, backend, timing.clock);
    session.relabel({ name: commandLine('node', [...nodeArgs, String(entry), ...args]) });
    session.startCall = { name: 'spawnNode', program: entry, args, options: given };
    return launch(new Terminal(session));
  });
}

/**
 * Runs a JavaScript or TypeScript file in a PTY, with the Node that runs the tests. A relative entry is resolved
 * against the working folder of the test's process.
 *
 * @example
 * const term = await spawnNode('src/cli.ts', ['sync'], { clock: '2026-01-01T09:00:00Z', seed: 1 });
 * await term.clock.advance(5000);
 */
export function spawnNode(entry: string | URL, args?: readonly string[], options?: NodeOptions): Promise<NodeTerminal>;
/**
 * Runs a file that takes no arguments.
 * @example const app = await spawnNode('cli.js', { clock: '2026-01-01T09:00:00Z' });
 */
export function spawnNode(entry: string | URL, options: NodeOptions): Promise<NodeTerminal>;
export function spawnNode(
  entry: string | URL,
  args: readonly string[] | NodeOptions = [],
  options?: NodeOptions,
): Promise<NodeTerminal> {
  const call = argumentsOf(args, options);
  return atCallSite(() => open(entry, call.args, call.options));
}
