import { assertCols, assertRows } from '../screen/cells/grid.js';
import { IMAGE_PROTOCOLS, type ImageProtocol } from '../screen/cells/images.js';
import type { Widths } from '../screen/cells/width.js';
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
export interface EmulatorOptions {
  /** From 2 to 1,000. The default is 80. */
  readonly cols?: number;
  /** From 1 to 1,000. The default is 24. */
  readonly rows?: number;
  /** How many rows to keep after they scroll off, up to 1,000,000. The default is 10,000. */
  readonly scrollback?: number;
  /** The colours that the program is told about and that pictures use. The default is `'dark'`. */
  readonly theme?: ThemeOption;
  /** `'codepoint'` suits programs that measure text with wcwidth. The default is `'grapheme'`. */
  readonly widths?: Widths;
  /** The protocols for images that the terminal says it has, or `true` for all. Images are recorded either way. */
  readonly graphics?: boolean | readonly ImageProtocol[];
  /** Masks for every golden of this terminal and its screens, and for settling. */
  readonly mask?: Mask | readonly Mask[];
}

/** The settings of an emulator that is fed output. */
export interface FeedOptions extends EmulatorOptions {
  /** The output has been through a PTY already, as that of a recording has, so LF does not return the cursor. */
  readonly raw?: boolean;
}

/** Which part of a terminal to read. */
export interface ScreenOptions {
  /** Put the rows that have scrolled off above the visible ones. */
  readonly scrollback?: boolean;
}

export const DEFAULT_SCROLLBACK_ROWS = 10_000;

export const EMULATOR_RULES: Rules<EmulatorOptions> = {
  cols: assertCols,
  rows: assertRows,
  scrollback: between(0, 1_000_000),
  theme: assertTheme,
  widths: oneOf('grapheme', 'codepoint'),
  graphics: (value, name) => (Array.isArray(value) ? listOf(oneOf(...IMAGE_PROTOCOLS)) : assertBoolean)(value, name),
  mask: assertMasks,
};

export function sizeOf({ cols = 80, rows = 24 }: EmulatorOptions): { cols: number; rows: number } {
  return { cols, rows };
}

/** What a kind of terminal adds to the user's options. */
export interface OwnOptions {
  /** Masks that come before those of the options, each in its turn. */
  readonly ownMasks?: readonly Mask[] | undefined;
  /** The screen gets more rows where another would scroll. Its program is not told. */
  readonly grows?: boolean | undefined;
  /** For images that come as the name of a file. The default is `'none'`. */
  readonly fileAccess?: FileAccess | undefined;
  readonly redactor?: ScreenState['redactor'];
  readonly secrets?: ScreenState['secrets'];
  readonly whyNotStorable?: ScreenState['whyNotStorable'];
}

/** An engine for checked options. Without `reply` there is no PTY, and LF acts as CRLF as it would through one. */
export function createEngine(
  options: EmulatorOptions & ProfileOptions & OwnOptions,
  reply?: (text: string) => void,
  clock: Clock = REAL_CLOCK,
): Engine {
  const { cols, rows } = sizeOf(options);
  const { scrollback = DEFAULT_SCROLLBACK_ROWS, widths = 'grapheme' } = options;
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
   * Parses output at once. It may be cut anywhere, even inside a character.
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
   * What is shown now. During a synchronized update, that is the frame before it.
   * @example expect(emulator.screen()).toContainText('hello');
   */
  screen(options?: ScreenOptions): Screen {
    return readScreen(this.#engine, options);
  }
}

/**
 * The screen that some output leaves. LF acts as CRLF, as it does in a PTY.
 * @example expect(renderScreen('\x1b[31mError', { cols: 20, rows: 1 })).toMatchScreenSnapshot();
 */
export function renderScreen(output: string | Uint8Array, options?: FeedOptions): Screen {
  assertData(output, 'The output');
  const engine = createFedEngine(options, 'renderScreen');
  feedOrRefuse(engine, output);
  engine.end();
  return engine.screen();
}
