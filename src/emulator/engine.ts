import { StringDecoder } from 'node:string_decoder';
import type { Cursor, Row } from '../grid/grid.js';
import type { Masker } from '../grid/mask.js';
import type { Style } from '../grid/style.js';
import { sgrOf, toAnsi } from '../render/ansi.js';
import type { Theme } from '../render/theme.js';
import { Screen } from '../screen/screen.js';
import type { Clock } from '../support/clock.js';
import { FrameHistory, type Frame } from './frames.js';
import { Overwrites } from './overwrites.js';
import { Replies } from './replies.js';
import { numbers, TerminalState } from './state.js';
import { Capture } from './xterm/capture.js';
import { Xterm, type XtermOptions } from './xterm/xterm.js';

export interface EngineOptions extends XtermOptions {
  readonly theme: Theme;
  readonly masker: Masker;
  readonly clock: Clock;
  /** Sends an answer to the program. */
  readonly reply: (text: string) => void;
}

/** How long an unfinished update or escape sequence may hold up the screen. */
const PATIENCE = 1000;
const SYNCHRONIZED_UPDATE = 2026;

/** Turns a program's output into screens. */
export class Engine {
  readonly state: TerminalState;
  readonly history: FrameHistory;
  readonly replies: Replies;
  readonly #options: EngineOptions;
  readonly #xterm: Xterm;
  readonly #capture: Capture;
  readonly #overwrites: Overwrites;
  readonly #decoder = new StringDecoder('utf8');
  #screen: Screen | undefined;
  #isStale: boolean = true;
  #scrolledAtFrame: number = 0;
  /** When the open synchronized update, and the unfinished sequence or character, stop holding up the screen. */
  #updateEnds: number = 0;
  #sequenceEnds: number = 0;

  constructor(options: EngineOptions) {
    const { cols, rows, scrollback, widths, convertEol, theme, reply } = options;
    const xterm = new Xterm({ cols, rows, scrollback, widths, convertEol });
    this.#options = options;
    this.history = new FrameHistory(options.clock);
    this.#xterm = xterm;
    this.#capture = new Capture(xterm, widths);
    this.state = new TerminalState(xterm);
    this.replies = new Replies({ xterm, state: this.state, theme, widths, pen: () => this.pen, send: reply });
    this.#overwrites = new Overwrites(xterm, () => this.#keepFrame());
    xterm.parser.registerCsiHandler({ prefix: '?', final: 'h' }, (params) => {
      if (numbers(params).includes(SYNCHRONIZED_UPDATE) && !this.#isInUpdate) {
        this.#refresh();
        this.#updateEnds = this.#options.clock.now() + PATIENCE;
      }
      return false;
    });
    xterm.parser.registerCsiHandler({ prefix: '?', final: 'l' }, (params) => {
      if (numbers(params).includes(SYNCHRONIZED_UPDATE)) {
        this.#updateEnds = 0;
        this.#keepFrame();
      }
      return false;
    });
    xterm.parser.registerEscHandler({ final: 'c' }, () => ((this.#updateEnds = 0), false));
  }

  /** Parses a chunk, and gives it as text. Fed bytes, xterm would drop characters that a chunk cuts in two. */
  feed(chunk: string | Uint8Array): string {
    const text = typeof chunk === 'string' ? chunk : this.#decoder.write(chunk as Buffer);
    this.history.noteChunk(chunk.length);
    this.#overwrites.reset(this.history);
    this.replies.preview(text);
    this.#xterm.parse(text);
    this.#isStale = true;
    const endsInCharacter = typeof chunk !== 'string' && chunk.at(-1)! >= 0x80 && !endsWith(chunk, text);
    this.#sequenceEnds = this.#xterm.isInSequence || endsInCharacter ? this.#options.clock.now() + PATIENCE : 0;
    this.#keepFrame();
    this.history.noteParsed();
    return text;
  }

  /** The program has gone, so nothing that it left unfinished will be finished. */
  end(): void {
    this.feed(this.#decoder.end());
    this.#updateEnds = this.#sequenceEnds = 0;
  }

  resize(cols: number, rows: number): void {
    this.#xterm.resize(cols, rows);
    this.#isStale = true;
  }

  /** The last whole frame. It is the same object until something changes. */
  screen(): Screen {
    if (this.#isStale && !this.#isInUpdate) {
      this.#refresh();
      this.#isStale = false;
    }
    return this.#screen!;
  }

  /** Puts the present screen into the history, which may have skipped it. */
  recordFrame(): void {
    this.history.add(this.screen());
  }

  /** The history of distinct screens, up to the present one. */
  frames(): readonly Frame[] {
    this.recordFrame();
    return this.history.frames;
  }

  /** For how much longer the program counts as being in the middle of a paint; 0 if it is not. */
  get paintingMsLeft(): number {
    const paintingUntil = Math.max(this.#updateEnds, this.#sequenceEnds);
    return Math.max(paintingUntil - this.#options.clock.now(), 0);
  }

  /** The rows that have scrolled off, oldest first. */
  scrollback(most: number = Infinity): Row[] {
    return this.#capture.rows(this.#xterm.history().slice(-most));
  }

  /** All rows of the normal screen, even while the alternate one hides it. */
  normalRows(): Row[] {
    return this.#capture.rows(this.#xterm.history(this.#xterm.terminal.rows));
  }

  /** The screen with the scrollback above it. The alternate screen has none: what scrolled off is the normal one's. */
  screenWithScrollback(): Screen {
    const screen = this.screen();
    if (screen.modes.alternateScreen) return screen;
    const { state } = screen;
    const above = state.grid.cols === this.#xterm.terminal.cols ? this.scrollback() : [];
    // What an open update has scrolled off is still on the frame before it.
    above.length = Math.max(above.length - Math.max(this.#xterm.scrolled - this.#scrolledAtFrame, 0), 0);
    const cursor = { ...state.grid.cursor!, row: state.grid.cursor!.row + above.length };
    return new Screen({ ...state, grid: { ...state.grid, rows: above.concat(state.grid.rows), cursor } });
  }

  /** How many rows a full scrollback has let go. */
  get dropped(): number {
    return this.#xterm.dropped;
  }

  /** Output that takes a new terminal to this screen, ready for what comes next. */
  repaint(): string {
    const { grid, cursor, modes } = this.screen();
    const { scrollTop, scrollBottom } = this.#xterm;
    const rows = toAnsi(grid).replaceAll('\n', '\r\n');
    const place = `\x1b[${scrollTop + 1};${scrollBottom + 1}r\x1b[${cursor.row + 1};${cursor.col + 1}H`;
    const state = `\x1b[?25${cursor.visible ? 'h' : 'l'}\x1b[?7${modes.autoWrap ? 'h' : 'l'}\x1b[${sgrOf(this.pen).join(';')}m`;
    return (modes.alternateScreen ? '\x1b[?1049h' : '') + rows + place + state;
  }

  /** The style that the next character would get. */
  get pen(): Style {
    const { fg, bg, extended } = this.#xterm.pen;
    return this.#capture.style(fg >>> 0, bg >>> 0, extended);
  }

  get #isInUpdate(): boolean {
    return this.#updateEnds !== 0 && this.#options.clock.now() < this.#updateEnds;
  }

  #keepFrame(): void {
    if (this.history.wantsFrames && !this.#isInUpdate) this.#refresh();
    else this.#overwrites.reset(this.history);
  }

  #refresh(): void {
    const { widths, masker } = this.#options;
    const grid = {
      cols: this.#xterm.terminal.cols,
      rows: this.#capture.viewport(),
      cursor: this.#xterm.cursor,
      widths,
    };
    const next = { grid, title: this.state.title, modes: this.state.modes, theme: this.replies.colors.theme, masker };
    const last = this.#screen?.state;
    const isSame =
      last?.title === next.title &&
      last.modes === next.modes &&
      last.theme === next.theme &&
      sameCursor(last.grid.cursor!, grid.cursor) &&
      last.grid.rows.length === grid.rows.length &&
      last.grid.rows.every((row, index) => row === grid.rows[index]);
    if (!isSame) this.#screen = new Screen(next);
    this.#scrolledAtFrame = this.#xterm.scrolled;
    if (this.history.wantsFrames) this.history.add(this.#screen!);
    this.#overwrites.reset(this.history);
  }
}

function sameCursor(a: Cursor, b: Cursor): boolean {
  return a.row === b.row && a.col === b.col && a.visible === b.visible && a.shape === b.shape;
}

/** Whether the last bytes of a chunk are those of the last character decoded from it. */
function endsWith(chunk: Uint8Array, text: string): boolean {
  const last = Buffer.from(Array.from(text.slice(-2)).at(-1) ?? '');
  const length = Math.min(last.length, chunk.length);
  return length > 0 && (text.endsWith('\ufffd') || last.subarray(-length).equals(chunk.subarray(-length)));
}
