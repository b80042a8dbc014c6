import { sizeOf } from '../../emulator/emulator.js';
import { PtyBackend } from '../../process/pty/pty-backend.js';
import { withSurroundings } from '../../process/surroundings/surroundings.js';
import { assertCString } from '../../process/surroundings/variables.js';
import type { Pace } from '../../session/pace/pace.js';
import { ProbedPace } from '../../session/pace/probed.js';
import { currentHome } from '../../session/scope.js';
import { Session } from '../../session/session.js';
import { TERMINAL_RULES, type TerminalOptions, withDefaults } from '../../session/state/options.js';
import { REAL_CLOCK } from '../../support/clock.js';
import { startTimeOf } from '../../support/dates.js';
import { atCallSite } from '../../support/errors.js';
import { commandLine } from '../../support/text.js';
import { checkOptions, listOf, type Rules } from '../../support/validate.js';
import { folderMasks } from '../../terminal/folder-masks.js';
import { argumentsOf, launch } from '../../terminal/spawn.js';
import { Terminal } from '../../terminal/terminal.js';
import { VIRTUAL_RULES, VirtualClock, type VirtualOptions } from '../clock/virtual-clock.js';
import { VirtualTimePace } from '../clock/virtual-time.js';
import { guardFor } from '../stubs/guard-for.js';
import { findEntry } from './entry.js';
import { assertModuleMap, assertPathOrUrl, type ModuleMap, standInSettings } from './module-stand-ins.js';
import { NodeClock } from './node-clock.js';
import { NodeInstrument } from './node-instrument.js';
import { NodeProbe } from './node-probe.js';

/** The settings of a Node program's terminal. */
export interface NodeOptions extends TerminalOptions, VirtualOptions {
  /** Flags for Node itself. */
  readonly nodeArgs?: readonly string[];
  /** Maps a package name or a file path to the file that replaces it. Relative paths resolve as the entry's does. */
  readonly modules?: ModuleMap;
}

const NODE_RULES: Rules<NodeOptions> = {
  ...TERMINAL_RULES,
  ...VIRTUAL_RULES,
  nodeArgs: listOf(assertCString),
  modules: assertModuleMap,
};

/** A Node program in a PTY. */
export class NodeTerminal extends Terminal {
  /** The program's virtual clock. It needs the option `clock`. */
  get clock(): VirtualClock {
    return new VirtualClock(this.session, this.inputQueue);
  }
}

function open(entry: string | URL, args: readonly string[], given: NodeOptions | undefined): Promise<NodeTerminal> {
  assertPathOrUrl(entry, 'The entry');
  listOf(assertCString)(args, 'args');
  const { clock, seed, nodeArgs = [], modules = {}, ...own } = checkOptions(given, NODE_RULES, 'spawnNode');
  const options = withDefaults(own, 'spawnNode');
  const startTime = clock === undefined ? undefined : startTimeOf(clock);
  const found = findEntry(entry, nodeArgs);
  return withSurroundings(String(entry), options, currentHome(), ({ folders, env }) => {
    const standIns = standInSettings(modules, found.path, folders.temp);
    const preload = new NodeInstrument({ entry: found, nodeArgs, startTime, seed, standIns }, folders.temp);
    const program = { command: process.execPath, args: [...preload.args, ...args], env: { ...preload.env, ...env } };
    const makeGuard = guardFor(options.commands, standIns);
    const backend = new PtyBackend({ ...options, ...sizeOf(options), ...program, makeGuard }, folders, preload);

    function paceOf(session: Session): Pace {
      const probed = new ProbedPace(session, new NodeProbe(preload.link, backend.probe));
      if (startTime === undefined) return probed;
      return new VirtualTimePace(session, new NodeClock(startTime, preload.link, backend.probe), probed);
    }
    const ownMasks = folderMasks(folders);
    const setup = { command: process.execPath, args: [...nodeArgs, found.path, ...args], options, ownMasks, paceOf };
    const session = new Session(setup, backend, REAL_CLOCK);
    session.relabel({ name: commandLine('node', [...nodeArgs, String(entry), ...args]) });
    session.startCall = { name: 'spawnNode', program: entry, args, options: given };
    return launch(new NodeTerminal(session));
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
