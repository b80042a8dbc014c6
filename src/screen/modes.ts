/** What the program has switched on in the terminal. */
export interface Modes {
  readonly alternateScreen: boolean;
  readonly applicationCursor: boolean;
  readonly applicationKeypad: boolean;
  readonly autoWrap: boolean;
  readonly bracketedPaste: boolean;
  readonly focusEvents: boolean;
  /** Whether the program asked for any mouse reports. */
  readonly mouse: boolean;
  /** Which mouse events it asked for: presses (mode 9), clicks (1000), drags (1002) or all motion (1003). */
  readonly mouseTracking: 'none' | 'press' | 'click' | 'drag' | 'motion';
  readonly mouseEncoding: 'default' | 'utf8' | 'sgr' | 'urxvt' | 'sgr-pixels';
  /** The flags of the kitty keyboard protocol; 0 when it is off. */
  readonly kittyKeyboard: number;
  /** The level of xterm's modifyOtherKeys; 0 when it is off. */
  readonly modifyOtherKeys: number;
  /** Whether a key that is held down repeats (mode 8). */
  readonly autoRepeat: boolean;
  /** Whether Enter sends a line feed too (mode 20). */
  readonly newline: boolean;
  /** Whether Backspace sends what Ctrl+H does (mode 67). */
  readonly backspaceIsCtrlH: boolean;
  /** Whether the wheel sends arrow keys on the alternate screen (mode 1007). */
  readonly alternateScroll: boolean;
  /** Whether the program is told when the theme changes (mode 2031). */
  readonly themeReports: boolean;
  /** Whether the program gets each new size as input (mode 2048). */
  readonly resizeReports: boolean;
}

/** A mode that is either on or off. */
export type ModeName = Exclude<keyof Modes, 'mouseTracking' | 'mouseEncoding'>;

export const INITIAL_MODES: Modes = Object.freeze({
  alternateScreen: false,
  applicationCursor: false,
  applicationKeypad: false,
  autoWrap: true,
  bracketedPaste: false,
  focusEvents: false,
  mouse: false,
  mouseTracking: 'none',
  mouseEncoding: 'default',
  kittyKeyboard: 0,
  modifyOtherKeys: 0,
  autoRepeat: true,
  newline: false,
  backspaceIsCtrlH: false,
  alternateScroll: false,
  themeReports: false,
  resizeReports: false,
});

export const MODE_NAMES = (Object.keys(INITIAL_MODES) as (keyof Modes)[]).filter(
  (name): name is ModeName => typeof INITIAL_MODES[name] !== 'string',
);
