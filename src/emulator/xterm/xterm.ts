import type { IParser, Terminal } from '@xterm/headless';
import type { Cursor } from '../../grid/grid.js';
import { advance, type Widths } from '../../grid/width.js';
import { load } from '../../support/package.js';
import type { Core, Line, Pen } from './internals.js';
import { limitPayloads, limitRepeats } from './limits.js';
import { fixBlinking, fixErasing, fixResizedBuffer, fixShortColors } from './fixes.js';
import { guardPrinting } from './printing.js';
import { watchScrolling } from './scrolling.js';

export interface XtermOptions {
  readonly cols: number;
  readonly rows: number;
  readonly scrollback: number;
  readonly widths: Widths;
  /** Whether LF also returns the cursor, as a PTY makes it do. */
  readonly convertEol: boolean;
}

const ASCII_STATES = Uint8Array.from({ length: 0x80 }, (_, code) => advance(code, 0, 'grapheme'));
/** xterm passes a `CSI t` to no handler unless it is named here. */
// prettier-ignore
const WINDOW_SEQUENCES = [
  'getWinSizePixels', 'getCellSizePixels', 'getWinSizeChars', 'pushTitle', 'popTitle',
  'getWinState', 'getWinPosition', 'getScreenSizePixels', 'getScreenSizeChars', 'getIconTitle', 'getWinTitle',
];
const MOST_LINKS = 4096;
const LONGEST_LINK = 4096;

/** xterm, with its faults mended and its private state in reach. */
export class Xterm {
  readonly terminal: Terminal;
  readonly parser: IParser;
  /** Called before text is printed, with the number of code points. */
  beforePrint: ((length: number) => void) | undefined;
  /** Called before the top row scrolls away. */
  beforeScroll: (() => void) | undefined;
  /** How many rows a full scrollback has let go. */
  dropped: number = 0;
  readonly #core: Core;
  readonly #links = new Map<number, string>();

  constructor({ widths, ...options }: XtermOptions) {
    const xterm = load('@xterm/headless') as { Terminal: typeof Terminal };
    const windowOptions = Object.fromEntries(WINDOW_SEQUENCES.map((name) => [name, true]));
    this.terminal = new xterm.Terminal({ ...options, windowOptions, allowProposedApi: true, logLevel: 'off' });
    this.parser = this.terminal.parser;
    this.#core = (this.terminal as unknown as { _core: Core })._core;
    const charProperties = (code: number, before: number): number =>
      code < 0x80 ? ASCII_STATES[code]! : advance(code, before, widths);
    this.terminal.unicode.register({ version: 'ttysnap', charProperties, wcwidth: () => 1 });
    this.terminal.unicode.activeVersion = 'ttysnap';
    guardPrinting(this.#core, widths, (length) => this.beforePrint?.(length));
    watchScrolling(this.#core, () => {
      this.beforeScroll?.();
      const { active, normal } = this.#core.buffers;
      if (active === normal && active.scrollTop === 0 && active.ybase >= options.scrollback) this.dropped++;
    });
    this.#keepLinks();
    fixErasing(this.#core);
    fixBlinking(this.#core);
    fixShortColors(this.#core);
    limitRepeats(this.#core);
    limitPayloads(this.#core);
    this.parser.registerEscHandler({ final: 'c' }, () => (this.#core.coreService.isCursorHidden = false));
  }

  /** Parses at once. */
  parse(text: string): void {
    this.#core._inputHandler.parse(text);
  }

  /** Whether the output so far ends inside an escape sequence. */
  get isInSequence(): boolean {
    return this.#core._inputHandler._parser.currentState !== 0;
  }

  resize(cols: number, rows: number): void {
    this.terminal.resize(cols, rows);
    for (const buffer of [this.#core.buffers.normal, this.#core.buffers.alt]) fixResizedBuffer(buffer, rows);
  }

  /** A row of the viewport. */
  line(row: number): Line {
    const { lines, ybase } = this.#core.buffers.active;
    return lines.get(ybase + row);
  }

  /** The row just above the viewport, if one is kept. */
  get lineAbove(): Line | undefined {
    return this.#core.buffers.active.ybase > 0 ? this.line(-1) : undefined;
  }

  /** How many rows have scrolled off the normal screen, kept or not. */
  get scrolled(): number {
    return this.#core.buffers.normal.ybase + this.dropped;
  }

  /** Whether letters print as something else, such as lines. */
  get hasCharset(): boolean {
    return this.#core._charsetService.charset !== undefined;
  }

  /** The rows that have scrolled off the normal screen, oldest first, and then `more` of its visible ones. */
  history(more: number = 0): Line[] {
    const { lines, ybase } = this.#core.buffers.normal;
    return Array.from({ length: ybase + more }, (_, index) => lines.get(index));
  }

  /** The column of the next character, which is one past the edge while a wrap is pending. */
  get col(): number {
    return this.#core.buffers.active.x;
  }

  get row(): number {
    return this.#core.buffers.active.y;
  }

  get scrollTop(): number {
    return this.#core.buffers.active.scrollTop;
  }

  get scrollBottom(): number {
    return this.#core.buffers.active.scrollBottom;
  }

  get isAlternate(): boolean {
    return this.#core.buffers.active === this.#core.buffers.alt;
  }

  get cursor(): Cursor {
    const { isCursorHidden, decPrivateModes } = this.#core.coreService;
    const col = Math.min(this.col, this.terminal.cols - 1);
    return { row: this.row, col, visible: !isCursorHidden, shape: decPrivateModes.cursorStyle ?? 'block' };
  }

  get cursorBlinks(): boolean {
    return this.#core.coreService.decPrivateModes.cursorBlink ?? false;
  }

  get pen(): Pen {
    return this.#core._inputHandler._curAttrData;
  }

  /** The target of a link; `''` once it is too old to be remembered. */
  link(id: number): string {
    return this.#links.get(id) ?? '';
  }

  /** Tells of each piece of an OSC sequence that has no handler. */
  onUnknownOsc(listener: (id: number, data: string) => void): void {
    this.#core._inputHandler._parser.setOscHandlerFallback(
      (id, action, data) => action === 'PUT' && listener(id, String(data)),
    );
  }

  /** xterm's own store keeps an entry for every repaint of a link, without bound. */
  #keepLinks(): void {
    const ids = new Map<string, number>();
    let lastId = 0;
    this.#core._oscLinkService.addLineToLink = () => {};
    this.#core._oscLinkService.registerLink = (link) => {
      const uri = link.uri.slice(0, LONGEST_LINK);
      if (!ids.has(uri)) {
        ids.set(uri, ++lastId);
        this.#links.set(lastId, uri);
        ids.delete(this.link(lastId - MOST_LINKS));
        this.#links.delete(lastId - MOST_LINKS);
      }
      return ids.get(uri)!;
    };
  }
}
