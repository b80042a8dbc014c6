import { EMULATOR_RULES, type EmulatorOptions } from '../../emulator/emulator.js';
import { assertHandlers, type CommandHandlers } from '../../process/commands.js';
import { assertFileMap, type FileMap } from '../../process/surroundings/fixture-files.js';
import {
  assertCString,
  assertVariableName,
  assertVariables,
  type Environment,
  mergeEnvironments,
  type Places,
} from '../../process/surroundings/variables.js';
import type { Screen } from '../../screen/screen.js';
import { type Marker, toScreenNeedle } from '../../screen/search/marker.js';
import { MARKER_RULES, type MarkerOptions } from '../../screen/search/wrapped-text.js';
import { COLOR_SUPPORTS, type ProfileOptions, TERMINAL_TYPES } from '../../screen/terminal-profile.js';
import { omit } from '../../support/collections.js';
import { assertStartTime } from '../../support/dates.js';
import { shared } from '../../support/shared.js';
import {
  assertBoolean,
  assertData,
  assertDuration,
  assertFunction,
  assertString,
  between,
  checkOptions,
  invalid,
  isRecord,
  listOf,
  oneOf,
  rule,
  type Rule,
  type Rules,
} from '../../support/validate.js';
import { assertExpectedExit, type ExpectedExit } from './ending.js';

export const DEFAULT_TIMEOUT_MS = 5000;
export const DEFAULT_SETTLE_MS = 150;

/** What to wait for: text, a pattern, or a predicate on the screen. */
export type Condition = Marker | ((screen: Screen) => boolean);

/** How long a wait or a matcher may take, and what counts as settled. */
export interface WaitOptions {
  /**
   * How long to wait, in ms. The default is 5,000. Inside a test, a wait also gives up just before the test times out.
   */
  readonly timeout?: number;
  /** How long the screen must stay the same to count as settled, in ms. The default is 150. */
  readonly settle?: number;
}

/** When to stop waiting for a screen that differs from its golden. */
export interface FailFastOptions {
  /**
   * Fail as soon as the program is proven to sleep until the timeout. By default, the wait fails once that has been
   * true for 1.5 s, unless you set a `timeout`. `false` always waits for the whole timeout.
   */
  readonly failFast?: boolean;
}

/** The settings that make a program deterministic. Outside `spawnNode` and mounts, they need Linux on x64. */
export interface VirtualOptions {
  /** Makes the program's time virtual, and starts it at this date. A string without a time zone is in UTC. */
  readonly clock?: string | number | Date;
  /** Makes the program's random numbers the same in each run. A whole number from 0 to 2³² − 1. */
  readonly seed?: number;
}

/** How time passes for a program. */
export interface TimeOptions extends VirtualOptions {
  /**
   * Whenever a wait finds the program asleep, its time jumps to its next timer. This needs Linux on x64. Elsewhere,
   * waits take real time, with the same results.
   */
  readonly fastForward?: boolean;
}

/** The settings of a terminal. */
export interface TerminalOptions extends EmulatorOptions, ProfileOptions, WaitOptions, FailFastOptions, TimeOptions {
  /** Input, and the answers to the program's queries, take this many ms to arrive, as on a slow link. */
  readonly latency?: number;
  /** The program's working folder. The default is the test's. */
  readonly cwd?: string;
  /** Variables to add, or a function that takes the program's folders and returns them. `undefined` unsets one. */
  readonly env?: Environment;
  /** Stub commands, which come first on the program's `PATH`. Their handlers run in the test, and so can be mocks. */
  readonly commands?: CommandHandlers;
  /** `true` passes on the test's whole environment. A list of names passes on only those variables. */
  readonly inheritEnv?: boolean | readonly string[];
  /** The terminals of a test share a temporary home. `true` gives this one a fresh one, and `false` the real one. */
  readonly isolateHome?: boolean;
  /** Files by their relative paths. The program starts in a temporary folder that holds them, at `term.cwd`. */
  readonly files?: FileMap;
  /** A folder whose contents are copied to that temporary folder first. */
  readonly copyFrom?: string;
  /** Paths in `copyFrom` that are left out, such as `node_modules`. */
  readonly copyExcept?: readonly string[];
  /** As `files`, for a temporary home folder, at `term.home`. */
  readonly homeFiles?: FileMap;
  /** Runs after the files are written and before the program starts. Without `cwd`, it runs in a temporary folder. */
  readonly setup?: (places: Places) => unknown;
  /**
   * The timestamp of everything in the temporary folders, including what `setup` creates. By default, the fixture files
   * all get the time of the spawn.
   */
  readonly fileTime?: string | number | Date;
  /** Text or bytes that are piped in, and then closed. Keys still reach `/dev/tty`. */
  readonly stdin?: string | Uint8Array;
  /** With `'pipe'`, the stream is not a TTY, and `term.stdout` has its output. The default is `'tty'`. */
  readonly stdout?: 'pipe' | 'tty';
  /** As `stdout`, for `term.stderr`. */
  readonly stderr?: 'pipe' | 'tty';
  /** Wait for this before returning the terminal, so that no keys are lost to a boot screen. */
  readonly ready?: Condition;
  /**
   * How the program must end. A signal or a non-zero exit code is then required; set in `configure`, it is only
   * allowed.
   */
  readonly expectExit?: ExpectedExit;
  /**
   * Text to keep out of messages, traces, reports and the dashboard. Matchers still see it, and no golden that contains
   * it is written.
   */
  readonly secrets?: readonly string[];
  /** When to save a recording. The default is `'on-failure'`. */
  readonly trace?: 'off' | 'on-failure' | 'on';
  /** `'file'` keeps a terminal that was spawned during a test, as by a shared fixture, until the file's tests end. */
  readonly closeAfter?: 'test' | 'file';
}

/** A call's options, merged over the defaults. */
export interface SessionOptions extends TerminalOptions {
  /** @internal The `expectExit` of the defaults. */
  readonly permittedExit?: ExpectedExit | undefined;
}

export const TIMEOUT_RULES: Rules<Pick<WaitOptions, 'timeout'>> = { timeout: assertDuration };

export const WAIT_RULES: Rules<WaitOptions> = { timeout: assertDuration, settle: assertDuration };

/** The options of a wait or a matcher that looks for a marker. */
export interface MarkerWaitOptions extends WaitOptions, MarkerOptions {}

export const MARKER_WAIT_RULES: Rules<MarkerWaitOptions> = { ...WAIT_RULES, ...MARKER_RULES };

export const assertCondition: Rule = (value, name) => void (typeof value === 'function' || toScreenNeedle(value, name));

export const TERMINAL_RULES: Rules<TerminalOptions> = {
  ...EMULATOR_RULES,
  ...WAIT_RULES,
  failFast: assertBoolean,
  latency: between(0, 60_000),
  clock: assertStartTime,
  seed: rule('a whole number from 0 to 4294967295', (value) => typeof value === 'number' && value === value >>> 0),
  fastForward: assertBoolean,
  colors: oneOf(...COLOR_SUPPORTS),
  terminalType: oneOf(...TERMINAL_TYPES),
  cwd: assertCString,
  env: (env, name) => void (typeof env === 'function' || assertVariables(env, name)),
  commands: assertHandlers,
  setup: assertFunction,
  fileTime: assertStartTime,
  inheritEnv: (value, name) => (Array.isArray(value) ? listOf(assertVariableName) : assertBoolean)(value, name),
  isolateHome: assertBoolean,
  files: assertFileMap,
  copyFrom: rule('the path of a folder', (value) => typeof value === 'string' && /^[^\0]+$/.test(value)),
  copyExcept: listOf(assertCString),
  homeFiles: assertFileMap,
  stdin: assertData,
  stdout: oneOf('pipe', 'tty'),
  stderr: oneOf('pipe', 'tty'),
  ready: assertCondition,
  expectExit: assertExpectedExit,
  secrets: listOf(assertString),
  trace: oneOf('off', 'on-failure', 'on'),
  closeAfter: oneOf('test', 'file'),
};

interface Defaults {
  options: TerminalOptions;
  /** The defaults that a tool adds for the terminals that its own callbacks start. */
  ofCaller?: () => TerminalOptions | undefined;
}

export const defaults: Defaults = shared<Defaults>('defaults', () => ({ options: {} }));

/**
 * Sets defaults for terminals that are spawned later. Each call adds to the last; `undefined` resets a default.
 * @example configure({ cols: 100, timeout: 10_000 });
 */
export function configure(options: TerminalOptions): void {
  checkOptions(options, TERMINAL_RULES, 'configure');
  defaults.options = checkOptions({ ...defaults.options, ...options }, TERMINAL_RULES, 'configure');
}

/** Validates options and merges them over the defaults. */
export function withDefaults(options: TerminalOptions | undefined, owner: string): SessionOptions {
  const own = checkOptions(options, TERMINAL_RULES, owner);
  if (own.cwd !== undefined && (own.files || own.copyFrom)) {
    throw invalid(`${owner} cannot take cwd with files or copyFrom, which start the program in a folder of their own.`);
  }
  return overDefaults(own);
}

/** Variables, commands, masks and secrets are added to those in the defaults, instead of replacing them. */
function overDefaults(own: TerminalOptions): SessionOptions {
  const { expectExit: permittedExit, ...base } = { ...defaults.options, ...defaults.ofCaller?.() };
  const withoutFixtures = own.cwd === undefined ? {} : { files: undefined, copyFrom: undefined };
  return {
    ...base,
    ...withoutFixtures,
    ...own,
    permittedExit,
    env: mergeEnvironments(base.env, own.env),
    commands: { ...base.commands, ...own.commands },
    mask: [base.mask ?? [], own.mask ?? []].flat(),
    secrets: [...(base.secrets ?? []), ...(own.secrets ?? [])],
  };
}

/** The options that need a process. */
const PROCESS_OPTIONS = [
  'cwd',
  'env',
  'inheritEnv',
  'isolateHome',
  'files',
  'copyFrom',
  'copyExcept',
  'homeFiles',
  'commands',
  'setup',
  'fileTime',
  'stdin',
  'stdout',
  'stderr',
] as const;

/** The settings of a terminal that has no process. */
export type ProcesslessOptions = Omit<TerminalOptions, (typeof PROCESS_OPTIONS)[number] | keyof ProfileOptions>;

const PROFILE_OPTIONS = ['colors', 'terminalType'] as const;

export const PROCESSLESS_RULES: Rules<ProcesslessOptions> = omit(TERMINAL_RULES, [
  ...PROCESS_OPTIONS,
  ...PROFILE_OPTIONS,
]);

/** Like `withDefaults`. An option that needs a process throws if the call passes it, and is ignored in the defaults. */
export function withMountDefaults<Own extends ProcesslessOptions>(
  options: Own | undefined,
  rules: Rules<Own>,
  owner: string,
): Own {
  const given: TerminalOptions = isRecord(options) ? options : {};
  const processOption = PROCESS_OPTIONS.find((name) => given[name] !== undefined);
  if (processOption) {
    throw invalid(`${owner} starts no process, so it cannot take ${processOption}. Use spawnTerminal for that.`);
  }
  const profileOption = PROFILE_OPTIONS.find((name) => (given[name] ?? defaults.options[name]) !== undefined);
  if (profileOption) {
    throw invalid(
      `${owner} cannot take ${profileOption}, since colour libraries decide once, at import. Use spawnNode for that.`,
    );
  }
  return omit(overDefaults(checkOptions(options, rules, owner)), PROCESS_OPTIONS) as Own;
}
