import { assertCols, assertRows } from '../screen/cells/grid.js';
import { IMAGE_PROTOCOLS, type ImageProtocol } from '../screen/cells/images.js';
import { type WidthOptions, widthsOf } from '../screen/cells/width.js';
import { assertMasks, chainMaskers, compileMasks, type Mask } from '../screen/masks/mask.js';
import { assertTheme, resolveTheme, type ThemeOption } from '../screen/render/theme.js';
import type { Screen, ScreenState } from '../screen/screen.js';
import { type ProfileOptions, resolveProfile } from '../screen/terminal-profile.js';
import { type Clock, REAL_CLOCK } from '../support/clock.js';
import { assertBoolean, assertData, between, checkOptions, listOf, oneOf, type Rules } from '../support/validate.js';
import { Engine } from './engine.js';
import type { FileAccess } from './images/protocol.js';
import { Xterm } from './xterm/xterm.js';

/** The settings of an emulated terminal. */
export interface EmulatorOptions extends WidthOptions {
  /** From 2 to 1,000. The default is 80. */
  readonly cols?: number;
  /** From 1 to 1,000. The default is 24. */
  readonly rows?: number;
  /** How many rows to keep after they scroll off, up to 1,000,000. The default is 10,000. */
  readonly scrollback?: number;
  /** The colours that the program is told about and that pictures use. The default is `'dark'`. */
  readonly theme?: ThemeOption;
  /** The image protocols that the terminal advertises, or `true` for all. Images are recorded either way. */
  readonly graphics?: boolean | readonly ImageProtocol[];
  /** Masks for every golden of this terminal and its screens, and for settling. */
  readonly mask?: Mask | readonly Mask[];
}

/** The settings of an emulator that is fed output. */
export interface FeedOptions extends EmulatorOptions {
  /** The output has already passed through a PTY, as in a recording, so LF does not act as CRLF. */
  readonly raw?: boolean;
}

/** Which part of a terminal to read. */
export interface ScreenOptions {
  /** Include the scrollback above the visible rows. */
  readonly scrollback?: boolean;
}

export const DEFAULT_SCROLLBACK_ROWS = 10_000;

export const EMULATOR_RULES: Rules<EmulatorOptions> = {
  cols: assertCols,
  rows: assertRows,
  scrollback: between(0, 1_000_000),
  theme: assertTheme,
  widths: oneOf('grapheme', 'codepoint'),
  ambiguousWidth: oneOf(1, 2),
  graphics: (value, name) => (Array.isArray(value) ? listOf(oneOf(...IMAGE_PROTOCOLS)) : assertBoolean)(value, name),
  mask: assertMasks,
};

export function sizeOf({ cols = 80, rows = 24 }: EmulatorOptions): { cols: number; rows: number } {
  return { cols, rows };
}

/** Internal options that each kind of terminal adds to the user's. */
export interface OwnOptions {
  /** Masks applied one by one, before the user's masks. */
  readonly ownMasks?: readonly Mask[] | undefined;
  /** The screen adds rows instead of scrolling. The program is not told of the new size. */
  readonly grows?: boolean | undefined;
  /** File access for images that are sent as a file name. The default is `'none'`. */
  readonly fileAccess?: FileAccess | undefined;
  readonly redactor?: ScreenState['redactor'];
  readonly secrets?: ScreenState['secrets'];
  readonly whyNotStorable?: ScreenState['whyNotStorable'];
  readonly cwd?: ScreenState['cwd'];
}

/** Creates an engine from validated options. Without `reply` there is no PTY, so the engine treats LF as CRLF. */
export function createEngine(
  options: EmulatorOptions & ProfileOptions & OwnOptions,
  reply?: (text: string) => void,
  clock: Clock = REAL_CLOCK,
): Engine {
  const { cols, rows } = sizeOf(options);
  const { scrollback = DEFAULT_SCROLLBACK_ROWS } = options;
  const widths = widthsOf(options);
  const theme = resolveTheme(options.theme);
  const masker = chainMaskers([...(options.ownMasks ?? []), options.mask].map((mask) => compileMasks(mask)));
  const terminalOptions = { cols, rows, scrollback, widths, convertEol: !reply };
  return new Engine(new Xterm(terminalOptions), {
    ...terminalOptions,
    theme,
    profile: resolveProfile(options),
    masker,
    clock,
    grows: options.grows ?? false,
    claimed: options.graphics === true ? IMAGE_PROTOCOLS : options.graphics || [],
    fileAccess: options.fileAccess ?? 'none',
    redactor: options.redactor,
    secrets: options.secrets,
    whyNotStorable: options.whyNotStorable,
    cwd: options.cwd,
    reply: reply ?? (() => {}),
  });
}

function createFedEngine(options: FeedOptions | undefined, owner: string): Engine {
  const checked = checkOptions(options, { ...EMULATOR_RULES, raw: assertBoolean }, owner);
  return createEngine(checked, checked.raw ? () => {} : undefined);
}

function feedOrRefuse(engine: Engine, output: string | Uint8Array): void {
  engine.feed(output);
  const refusal = engine.graphics.takeRefusal();
  if (refusal) throw refusal;
}

export function readScreen(engine: Engine, options: ScreenOptions | undefined): Screen {
  return checkOptions(options, { scrollback: assertBoolean }, 'screen').scrollback
    ? engine.screenWithScrollback()
    : engine.screen();
}

/** A terminal with no process, for output that you bring yourself. LF acts as CRLF, as it does in a PTY. */
export class Emulator {
  readonly #engine: Engine;

  constructor(options?: FeedOptions) {
    this.#engine = createFedEngine(options, 'Emulator');
  }

  /**
   * Parses output synchronously. Chunks may be split anywhere, even inside a character.
   * @example new Emulator({ cols: 20, rows: 2 }).feed('\x1b[1mhello');
   */
  feed(output: string | Uint8Array): void {
    assertData(output, 'The output');
    feedOrRefuse(this.#engine, output);
  }

  /**
   * Changes the size, rewrapping lines as a terminal does.
   * @example emulator.resize(40, 10);
   */
  resize(cols: number, rows: number): void {
    assertCols(cols, 'cols');
    assertRows(rows, 'rows');
    this.#engine.resize(cols, rows);
  }

  /**
   * The current screen. During a synchronized update, this is the frame from before the update.
   * @example expect(emulator.screen()).toContainText('hello');
   */
  screen(options?: ScreenOptions): Screen {
    return readScreen(this.#engine, options);
  }
}

/**
 * Returns the screen that results from some output. LF acts as CRLF, as it does in a PTY.
 * @example expect(renderScreen('\x1b[31mError', { cols: 20, rows: 1 })).toMatchScreenSnapshot();
 */
export function renderScreen(output: string | Uint8Array, options?: FeedOptions): Screen {
  assertData(output, 'The output');
  const engine = createFedEngine(options, 'renderScreen');
  feedOrRefuse(engine, output);
  engine.end();
  return engine.screen();
}
