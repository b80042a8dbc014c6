// The kinds of terminal that a program can run in. Its environment, the replies to its queries and the bytes for its
// keys all come from the tables here, so that they cannot disagree.
import { invalid } from '../support/validate.js';
import type { Modes } from './modes.js';

/** How many colours a program is told that it may use. */
export type ColorSupport = 'truecolor' | 256 | 16 | 'none';

/** A kind of terminal. */
export type TerminalType = 'modern' | 'xterm' | 'linux' | 'dumb';

/** The kind of terminal that the program runs in. */
export interface ProfileOptions {
  /** The default is the most that the type supports: `'truecolor'`, or 16 for `'linux'`, or `'none'` for `'dumb'`. */
  readonly colors?: ColorSupport;
  /** `'xterm'` has no kitty keyboard, no synchronized output and no reports of theme or size. The default is `'modern'`. */
  readonly terminalType?: TerminalType;
}

export interface Keyboard {
  /** Keys that differ from xterm's. */
  readonly sequences: Readonly<Record<string, string>>;
  /** Which of the keys that are sent as escape sequences this keyboard has. */
  readonly specialKeys: 'all' | 'unmodified' | 'none';
}

interface TypeTraits {
  /** The terminfo entry for each supported number of colours, best first. All are in ncurses' base set. */
  readonly entries: ReadonlyMap<ColorSupport, string>;
  /** Which queries get a reply. `status` means device attributes, device status and cursor position. */
  readonly answers: 'all' | 'xterm' | 'status' | 'none';
  readonly hasSynchronizedOutput: boolean;
  /** Modes that stay as they are, whatever the program asks. */
  readonly fixedModes: Partial<Modes>;
}

export interface TerminalProfile extends Omit<TypeTraits, 'entries'> {
  readonly colors: ColorSupport;
  readonly terminfoName: string;
  readonly keyboard: Keyboard;
}

const XTERM_ENTRIES = new Map<ColorSupport, string>([
  ['truecolor', 'xterm-256color'],
  [256, 'xterm-256color'],
  [16, 'xterm'],
  ['none', 'xterm-mono'],
]);

const XTERM_MODES: Partial<Modes> = { kittyKeyboard: 0, themeReports: false, resizeReports: false };

const CONSOLE_MODES: Partial<Modes> = {
  ...XTERM_MODES,
  alternateScroll: false,
  backspaceIsCtrlH: false,
  applicationKeypad: false,
  bracketedPaste: false,
  focusEvents: false,
  modifyOtherKeys: 0,
  mouse: false,
  mouseTracking: 'none',
};

const TYPES: Readonly<Record<TerminalType, TypeTraits>> = {
  modern: { entries: XTERM_ENTRIES, answers: 'all', hasSynchronizedOutput: true, fixedModes: {} },
  xterm: { entries: XTERM_ENTRIES, answers: 'xterm', hasSynchronizedOutput: false, fixedModes: XTERM_MODES },
  linux: {
    entries: new Map<ColorSupport, string>([
      [16, 'linux'],
      ['none', 'linux'],
    ]),
    answers: 'status',
    hasSynchronizedOutput: false,
    fixedModes: CONSOLE_MODES,
  },
  dumb: {
    entries: new Map([['none', 'dumb']]),
    answers: 'none',
    hasSynchronizedOutput: false,
    fixedModes: CONSOLE_MODES,
  },
};

export const XTERM_KEYBOARD: Keyboard = { sequences: {}, specialKeys: 'all' };

// prettier-ignore
const KEYBOARDS: Readonly<Record<string, Keyboard>> = {
  'xterm-mono': {
    sequences: { F1: '\x1b[11~', F2: '\x1b[12~', F3: '\x1b[13~', F4: '\x1b[14~' },
    specialKeys: 'all',
  },
  linux: {
    sequences: {
      F1: '\x1b[[A', F2: '\x1b[[B', F3: '\x1b[[C', F4: '\x1b[[D', F5: '\x1b[[E',
      Home: '\x1b[1~', End: '\x1b[4~', Begin: '\x1b[G', 'Shift+Tab': '\x1b\t',
    },
    specialKeys: 'unmodified',
  },
  dumb: { sequences: {}, specialKeys: 'none' },
};

export const TERMINAL_TYPES = Object.keys(TYPES) as TerminalType[];
export const COLOR_SUPPORTS: readonly ColorSupport[] = [...XTERM_ENTRIES.keys()];

export function resolveProfile({ terminalType = 'modern', colors: asked }: ProfileOptions): TerminalProfile {
  const { entries, ...traits } = TYPES[terminalType];
  const possible = [...entries.keys()];
  const colors = asked ?? possible[0] ?? 'none';
  const terminfoName = entries.get(colors);
  if (!terminfoName) {
    throw invalid(`With terminalType ${terminalType}, colors must be ${possible.join(' or ')}, but got ${colors}.`);
  }
  return { ...traits, colors, terminfoName, keyboard: KEYBOARDS[terminfoName] ?? XTERM_KEYBOARD };
}

/** The environment variables that describe the terminal. `undefined` unsets an inherited one. */
export function variablesOf({ terminfoName, colors }: TerminalProfile): Record<string, string | undefined> {
  if (colors === 'truecolor') return { TERM: terminfoName, COLORTERM: 'truecolor' };
  const named = { TERM: terminfoName, COLORTERM: undefined, FORCE_COLOR: undefined };
  // chalk assumes that any xterm has colour, and respects FORCE_COLOR but not NO_COLOR.
  return colors === 'none' ? { ...named, NO_COLOR: '1', FORCE_COLOR: '0' } : named;
}
