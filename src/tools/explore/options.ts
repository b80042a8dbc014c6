import type { Action } from '../../emulator/input/action.js';
import { chordName, type Key, parseKey } from '../../emulator/input/key-names.js';
import type { ScreenAssertions } from '../../goldens/trial.js';
import { assertCols, assertRows } from '../../screen/cells/grid.js';
import type { Size } from '../../session/session.js';
import { TERMINAL_RULES, type TimeOptions } from '../../session/state/options.js';
import {
  assertBoolean,
  assertFunction,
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
import type { Terminal } from '../../terminal/terminal.js';

/** Starts the program afresh, in a window of this size. */
export type Start = (size: Size) => Terminal | Promise<Terminal>;

/** The checks of `explore`. Each is on by default. */
export interface Checks {
  /** The program crashes, or exits although no input has asked it to and it does not say that its window is too small. */
  readonly exit?: boolean;
  /** The program does not stop computing, does not read its input, or has stopped answering. */
  readonly hang?: boolean;
  /** After a resize and back, the program leaves old text on the screen. */
  readonly leftovers?: boolean;
  /** The program quits without restoring the terminal. */
  readonly restored?: boolean;
  /** Ctrl+Z stops the program with the terminal not restored, or its screen is not back after `fg`. */
  readonly suspend?: boolean;
  /** The program runs on when its terminal is gone. */
  readonly hangUp?: boolean;
  /** The function `invariant` throws. */
  readonly invariant?: boolean;
}

/** One start of the program, and the actions that follow. */
export interface Run {
  /** The window to start in. With this, the run only checks that the program survives its start. */
  readonly size?: Size | undefined;
  readonly actions: readonly Action[];
  /** What ends the run in the place of `quit`: Ctrl+Z and `fg`, or the loss of the terminal. */
  readonly last?: 'suspend' | 'hangUp' | undefined;
}

/** What `explore` may do, and what it checks. `fastForward` and `clock` apply to each terminal that it has started. */
export interface ExploreOptions extends Pick<TimeOptions, 'fastForward' | 'clock'> {
  /** The keys that may be pressed. By default, none are. */
  readonly keys?: readonly Key[];
  /** What may be typed. By default, nothing is. */
  readonly text?: string | readonly string[];
  /** The smallest window that the program claims to handle. The default is 2 columns and 1 row. */
  readonly minSize?: Partial<Size>;
  /** Also clicks and scrolls, anywhere on the screen. */
  readonly mouse?: boolean;
  /** The key or keys that should end the program. They end each run, and the terminal must then be restored. */
  readonly quit?: Key | readonly Key[];
  /** Throws for a screen that must never appear. */
  readonly invariant?: ScreenAssertions;
  /** How many actions to try. The default is 400. */
  readonly steps?: number;
  /** The random seed that picks the actions. The default is 1. */
  readonly seed?: number;
  /** Turns individual checks off. */
  readonly checks?: Checks;
  /** Tries only this run. The report of a bug prints the value to pass. */
  readonly replay?: Run;
}

export const DEFAULT_STEPS = 400;
export const DEFAULT_SEED = 1;
const MOST_STEPS = 1_000_000;

const assertKey: Rule = (value) => void parseKey(value as Key);
const assertText = rule('text that is not empty', (value) => typeof value === 'string' && value !== '');
const assertSize: Rule = (value, name) =>
  void checkOptions(value as Size, { cols: assertCols, rows: assertRows }, name);
const assertAction = rule('{ call, args }', (value) => isRecord(value) && Array.isArray(value.args));

const CHECK_RULES: Rules<Checks> = {
  exit: assertBoolean,
  hang: assertBoolean,
  leftovers: assertBoolean,
  restored: assertBoolean,
  suspend: assertBoolean,
  hangUp: assertBoolean,
  invariant: assertBoolean,
};

const assertRun: Rule = (value, name) => {
  const { size, actions } = checkOptions(
    value as Run,
    { size: assertSize, actions: () => {}, last: oneOf('suspend', 'hangUp') },
    name,
  );
  listOf(assertAction)(actions, `${name}: actions`);
  if (size && actions.length > 0) throw invalid(`${name} cannot have both a size and actions. Start with a resize.`);
};

const RULES: Rules<ExploreOptions> = {
  keys: listOf(assertKey),
  text: (value, name) => (Array.isArray(value) ? listOf(assertText) : assertText)(value, name),
  minSize: assertSize,
  mouse: assertBoolean,
  quit: (value, name) => (Array.isArray(value) && value.length > 0 ? listOf(assertKey) : assertKey)(value, name),
  invariant: assertFunction,
  steps: between(1, MOST_STEPS),
  seed: between(0, 2 ** 31 - 1),
  checks: (value, name) => void checkOptions(value as Checks, CHECK_RULES, name),
  replay: assertRun,
  fastForward: TERMINAL_RULES.fastForward,
  clock: TERMINAL_RULES.clock,
};

export const checkExploreOptions = (options: ExploreOptions | undefined): ExploreOptions =>
  checkOptions(options, RULES, 'explore');

export const minSizeOf = ({ minSize }: ExploreOptions): Size => ({
  cols: minSize?.cols ?? 2,
  rows: minSize?.rows ?? 1,
});

/** Returns the size, enlarged to at least `least`. */
export function atLeast(least: Size, { cols, rows }: Size): Size {
  return { cols: Math.max(cols, least.cols), rows: Math.max(rows, least.rows) };
}

export const isSameSize = (a: Size, b: Size): boolean => a.cols === b.cols && a.rows === b.rows;

export const resizeTo = ({ cols, rows }: Size): Action => ({ call: 'resize', args: [cols, rows] });

/** The window that a run starts in, if it names one, and those that it goes to. */
export function sizesIn({ size, actions }: Run): Size[] {
  const resizes = actions.flatMap(({ call, args }) => (call === 'resize' ? [{ cols: args[0], rows: args[1] }] : []));
  return size ? [size] : resizes;
}

export const quitKeysOf = ({ quit = [] }: ExploreOptions): Key[] => [quit].flat();

/** A press of each listed key. One that quits by itself is kept for the end of a run. */
export function pressesOf(options: ExploreOptions): Action[] {
  const nameOf = (key: Key): string => chordName(parseKey(key));
  const quitName = quitKeysOf(options).map(nameOf).join(' ');
  const keys = (options.keys ?? []).filter((key) => nameOf(key) !== quitName);
  return keys.map((key) => ({ call: 'press', args: [key] }));
}
