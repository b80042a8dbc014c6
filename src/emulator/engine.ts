import { StringDecoder } from 'node:string_decoder';
import type { Cursor, Grid, Row } from '../screen/cells/grid.js';
import type { Style } from '../screen/cells/style.js';
import type { Masker } from '../screen/masks/mask.js';
import type { Losses } from '../screen/provenance.js';
import { sgrOf, toAnsi } from '../screen/render/ansi.js';
import type { Theme } from '../screen/render/theme.js';
import { Screen, type ScreenState } from '../screen/screen.js';
import type { TerminalProfile } from '../screen/terminal-profile.js';
import type { Clock } from '../support/clock.js';
import { type Frame, FrameHistory } from './frames.js';
import { Graphics, type GraphicsOptions } from './images/graphics.js';
import { ALTERNATE_SCREEN_MODES, Overwrites } from './overwrites.js';
import { type OutputCounts, PaintMeter } from './paint-meter.js';
import { PastOutput } from './past-output.js';
import { Replies } from './replies.js';
import { TerminalState } from './state.js';
import type { VirtualTerminal, VirtualTerminalOptions } from './virtual-terminal.js';

export interface EngineOptions extends VirtualTerminalOptions, GraphicsOptions {
  readonly theme: Theme;
  readonly profile: TerminalProfile;
  readonly masker: Masker;
  readonly clock: Clock;
  /** Until it is resized, the screen adds rows instead of scrolling. */
  readonly grows: boolean;
  readonly redactor: ScreenState['redactor'];
  readonly secrets: ScreenState['secrets'];
  readonly whyNotStorable: ScreenState['whyNotStorable'];
  readonly cwd: ScreenState['cwd'];
  /** Sends an answer to the program. */
  readonly reply: (text: string) => void;
}

/** The read-only status of an engine's terminal. */
export type TerminalStatus = Pick<
  VirtualTerminal,
  | 'rows'
  | 'scrollbackRows'
  | 'lostRows'
  | 'scrollbackVersion'
  | 'scrollbackClears'
  | 'hasForgottenLinks'
  | 'isInSequence'
  | 'writeCol'
  | 'cursor'
>;

export interface NormalRows {
  /** Read lazily, so that a long scrollback is never in memory twice. */
  readonly scrolled: Iterable<Row>;
  readonly visible: readonly Row[];
}

/** A screen, and its position relative to the scrollback. */
export interface Bookmark extends Pick<TerminalStatus, 'scrollbackVersion' | 'scrollbackClears'> {
  readonly screen: Screen;
  readonly scrolledRows: number;
}

/** How long an unfinished update or escape sequence may hold up the screen. */
const PAINT_TIMEOUT_MS = 1000;
const SYNCHRONIZED_UPDATE = 2026;
const BEGIN_UPDATE = `\x1b[?${SYNCHRONIZED_UPDATE}h`;

const TOO_TALL: Losses = {
  text: 'The component has grown by more rows at once than its scrollback holds. Raise the option scrollback.',
  links: undefined,
};

/** Turns a program's output into screens. */
export class Engine {
  readonly state: TerminalState;
  readonly history: FrameHistory;
  readonly replies: Replies;
  readonly graphics: Graphics;
  hasUsedAlternateScreen: boolean = false;
  readonly #options: EngineOptions;
  readonly #clock: Clock;
  readonly #terminal: VirtualTerminal;
  readonly #overwrites: Overwrites;
  readonly #decoder = new StringDecoder('utf8');
  readonly #counts: OutputCounts = { bytes: 0, updates: 0, isUpdateOpen: false };
  #screen: Screen | undefined;
  #isStale: boolean = true;
  /** Whether the chunk begins with an update, whose frame before it has been captured already. */
  #opensOnKnownScreen: boolean = false;
  #grows: boolean;
  #scrolledRowsAtFrame: number = 0;
  /** When to stop waiting for an open synchronized update, and for an unfinished sequence or character. */
  #updateDeadline: number = 0;
  #sequenceDeadline: number = 0;

  constructor(terminal: VirtualTerminal, options: EngineOptions) {
    const { widths, theme, profile, reply, clock } = options;
    this.#options = options;
    this.#clock = clock;
    this.#grows = options.grows;
    this.#terminal = terminal;
    this.history = new FrameHistory(clock);
    this.state = new TerminalState(terminal, profile.fixedModes);
    this.replies = new Replies({ terminal, state: this.state, theme, profile, widths, send: reply });
    this.graphics = new Graphics(terminal, this.replies, options);
    this.#overwrites = new Overwrites(terminal, () => this.#keepFrame());
    terminal.hooks.watchCsi({ prefix: '?', final: 'h' }, (modes) => {
      if (profile.hasSynchronizedOutput && modes.includes(SYNCHRONIZED_UPDATE)) this.#beginUpdate();
      this.hasUsedAlternateScreen ||= modes.some((mode) => ALTERNATE_SCREEN_MODES.includes(mode));
    });
    terminal.hooks.watchCsi({ prefix: '?', final: 'l' }, (modes) => {
      if (!modes.includes(SYNCHRONIZED_UPDATE)) return;
      this.#endUpdate();
      this.#keepFrame();
    });
    terminal.hooks.watchEsc('c', () => this.#endUpdate());
  }

  get profile(): TerminalProfile {
    return this.#options.profile;
  }

  /** The style that the next character would get. */
  get pen(): Style {
    return this.#terminal.pen;
  }

  /** How many rows have been dropped because the scrollback was full. */
  get droppedRows(): number {
    return this.#terminal.droppedRows;
  }

  get marks(): Pick<VirtualTerminal, 'markCells' | 'isMarked'> {
    return this.#terminal;
  }

  get status(): TerminalStatus {
    return this.#terminal;
  }

  /** How much longer the program counts as being in the middle of a paint, or 0 if it is not. */
  get paintingMsLeft(): number {
    const deadline = Math.max(this.#updateDeadline, this.#sequenceDeadline);
    return Math.max(deadline - this.#clock.now(), 0);
  }

  /** Parses a chunk and returns its text. Bytes are decoded here, as xterm drops characters split between chunks. */
  feed(chunk: string | Uint8Array): string {
    const text = typeof chunk === 'string' ? chunk : this.#decoder.write(chunk as Buffer);
    this.#counts.bytes += chunk.length;
    this.history.noteChunk(chunk.length);
    this.#overwrites.reset(this.history);
    this.replies.preview(text);
    this.#opensOnKnownScreen = !this.#isStale && !this.#terminal.isInSequence && text.startsWith(BEGIN_UPDATE);
    this.#terminal.parse(text);
    if (this.#grows) this.#terminal.growOverScrollback();
    const isUnfinished = this.#terminal.isInSequence || (typeof chunk !== 'string' && endsInCharacter(chunk, text));
    this.#sequenceDeadline = isUnfinished ? this.#clock.now() + PAINT_TIMEOUT_MS : 0;
    this.#isStale = !this.#keepFrame();
    this.history.noteParsed();
    return text;
  }

  /** Called when the program has exited. Stops waiting for unfinished updates and sequences. */
  end(): void {
    this.feed(this.#decoder.end());
    this.#updateDeadline = 0;
    this.#sequenceDeadline = 0;
  }

  resize(cols: number, rows: number): void {
    this.#grows = false;
    this.#terminal.resize(cols, rows);
    this.#isStale = true;
  }

  setTheme(theme: Theme): void {
    this.replies.colors.base = theme;
    this.#isStale = true;
  }

  /** The last complete frame. Returns the same object until something changes. */
  screen(): Screen {
    if (this.#screen && (!this.#isStale || this.#isInUpdate)) return this.#screen;
    this.#isStale = false;
    return this.#refresh();
  }

  bookmark(): Bookmark {
    const screen = this.screen();
    const { scrollbackVersion, scrollbackClears } = this.#terminal;
    return { screen, scrolledRows: this.scrolledRows, scrollbackVersion, scrollbackClears };
  }

  /** Starts to count what is painted from now on. */
  meter(): PaintMeter {
    return new PaintMeter(this.#terminal, this.#counts, this.screen().grid);
  }

  /** Adds the current screen to the history, which may have skipped it. */
  recordFrame(): void {
    this.history.add(this.screen());
  }

  /** The history of distinct screens, up to the present one. */
  frames(): readonly Frame[] {
    this.recordFrame();
    return this.history.frames;
  }

  /** The last rows that have scrolled off, oldest first. */
  scrollback(most: number = Infinity): Row[] {
    const { scrollbackRows } = this.#terminal;
    return this.#terminal.normalRows(Math.max(scrollbackRows - most, 0), scrollbackRows);
  }

  /** How many rows have ever scrolled off above the screen, kept or not. */
  get scrolledRows(): number {
    return this.droppedRows + this.#rowsAboveFrame;
  }

  /**
   * The screen with the scrollback above it. The scrollback belongs to the normal screen, so the alternate has none.
   */
  screenWithScrollback(): Screen {
    const screen = this.screen();
    if (screen.modes.alternateScreen || screen.cols !== this.#terminal.cols) return screen;
    const above = this.#terminal.normalRows(0, this.#rowsAboveFrame);
    const cursor = { ...screen.cursor, row: screen.cursor.row + above.length };
    return new Screen({ ...screen.state, content: { ...screen.grid, rows: above.concat(screen.grid.rows), cursor } });
  }

  /** The output of the screen that is shown, or of the normal screen even while the alternate one hides it. */
  pastOutput(source: 'shown screen' | 'normal screen' = 'shown screen'): PastOutput {
    const { grid, modes } = this.screen();
    if (source === 'shown screen' && modes.alternateScreen) return new PastOutput(grid.rows, this.droppedRows);
    const { scrolled, visible } = this.normalRowsFrom(0);
    return new PastOutput([...scrolled, ...visible], this.droppedRows);
  }

  /** The normal screen's rows from `firstRow` on. Row 0 is the first row that ever scrolled off. */
  normalRowsFrom(firstRow: number): NormalRows {
    const terminal = this.#terminal;
    const { grid, modes } = this.screen();
    const isFrameUsable = !modes.alternateScreen && grid.cols === terminal.cols;
    const scrolled = isFrameUsable ? this.#rowsAboveFrame : terminal.scrollbackRows;
    return {
      scrolled: this.#eachRow(Math.max(firstRow - terminal.droppedRows, 0), scrolled),
      visible: isFrameUsable ? grid.rows : terminal.normalRows(scrolled, scrolled + terminal.rows),
    };
  }

  /** Output that recreates this screen on a new terminal, ready for further output. `grid` overrides the cells. */
  repaint(grid: Grid = this.screen().grid): string {
    const { cursor, modes } = this.screen();
    const { scrollTop, scrollBottom } = this.#terminal;
    return [
      modes.alternateScreen ? '\x1b[?1049h' : '',
      toAnsi(grid).replaceAll('\n', '\r\n'),
      `\x1b[${scrollTop + 1};${scrollBottom + 1}r`,
      `\x1b[${cursor.row + 1};${cursor.col + 1}H`,
      `\x1b[?25${cursor.visible ? 'h' : 'l'}`,
      `\x1b[?7${modes.autoWrap ? 'h' : 'l'}`,
      `\x1b[${sgrOf(this.pen).join(';')}m`,
    ].join('');
  }

  *#eachRow(start: number, end: number): Generator<Row> {
    for (let index = start; index < end; index++) yield* this.#terminal.normalRows(index, index + 1);
  }

  /** Excludes rows that an open update has scrolled off, since the frame before the update still shows them. */
  get #rowsAboveFrame(): number {
    const scrolledInUpdate = Math.max(this.#scrolledRows - this.#scrolledRowsAtFrame, 0);
    return this.#terminal.scrollbackRows - scrolledInUpdate;
  }

  get #isInUpdate(): boolean {
    return this.#updateDeadline !== 0 && this.#clock.now() < this.#updateDeadline;
  }

  get #scrolledRows(): number {
    return this.#terminal.scrollbackRows + this.#terminal.droppedRows;
  }

  #beginUpdate(): void {
    if (!this.#counts.isUpdateOpen) this.#counts.updates++;
    this.#counts.isUpdateOpen = true;
    const isScreenKnown = this.#opensOnKnownScreen;
    this.#opensOnKnownScreen = false;
    if (this.#isInUpdate) return;
    if (!isScreenKnown) this.#refresh();
    this.#updateDeadline = this.#clock.now() + PAINT_TIMEOUT_MS;
  }

  #endUpdate(): void {
    this.#counts.isUpdateOpen = false;
    this.#updateDeadline = 0;
  }

  /** Returns whether it did. */
  #keepFrame(): boolean {
    const isWanted = this.history.wantsFrames && !this.#isInUpdate;
    if (isWanted) this.#refresh();
    else this.#overwrites.reset(this.history);
    return isWanted;
  }

  #refresh(): Screen {
    const { widths, masker, redactor, secrets, whyNotStorable, cwd } = this.#options;
    const terminal = this.#terminal;
    const grid: Grid = {
      kind: 'screen',
      cols: terminal.cols,
      rows: terminal.viewport(),
      cursor: terminal.cursor,
      widths,
      isAlternate: this.state.modes.alternateScreen,
      isOpenEnded: this.#grows,
      colors: this.replies.colors.redefined,
    };
    const losses = this.#grows && terminal.lostRows > 0 ? TOO_TALL : undefined;
    const { title, modes } = this.state;
    const state = {
      content: grid,
      title,
      modes,
      theme: this.replies.colors.theme,
      masker,
      losses,
      redactor,
      secrets,
      whyNotStorable,
      cwd,
    };
    if (!this.#screen || !isSameState(this.#screen, state)) this.#screen = new Screen(state);
    this.#scrolledRowsAtFrame = this.#scrolledRows;
    if (this.history.wantsFrames) this.history.add(this.#screen);
    this.#overwrites.reset(this.history);
    return this.#screen;
  }
}

/** Compares by identity, since parts that have not changed are the same objects. */
function isSameState({ state: old, grid }: Screen, state: ScreenState & { content: Grid }): boolean {
  return (
    old.title === state.title &&
    old.modes === state.modes &&
    old.theme === state.theme &&
    sameCursor(grid.cursor, state.content.cursor) &&
    grid.rows.length === state.content.rows.length &&
    grid.rows.every((row, index) => row === state.content.rows[index])
  );
}

function sameCursor(a: Cursor | undefined, b: Cursor | undefined): boolean {
  return a?.row === b?.row && a?.col === b?.col && a?.visible === b?.visible && a?.shape === b?.shape;
}

/** Whether a chunk stops in the middle of a character. `text` is what was decoded from it. */
function endsInCharacter(chunk: Uint8Array, text: string): boolean {
  const isLastByteAscii = (chunk.at(-1) ?? 0) < 0x80;
  return !isLastByteAscii && !endsWith(chunk, text);
}

/** Whether the last bytes of a chunk are those of the last character decoded from it. */
function endsWith(chunk: Uint8Array, text: string): boolean {
  const last = Buffer.from(Array.from(text.slice(-2)).at(-1) ?? '');
  const length = Math.min(last.length, chunk.length);
  return length > 0 && (text.endsWith('\ufffd') || last.subarray(-length).equals(chunk.subarray(-length)));
}
