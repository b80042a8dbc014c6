// The only file that loads @xterm/headless or reaches into it. The package is pinned, because the public API cannot
// parse without a timer (which fake timers freeze), read cells quickly, or tell the cursor's state.
import type { IParser, Terminal } from '@xterm/headless';
import type { Cursor, CursorShape } from '../grid/grid.js';
import { advance, stateAfter, type Widths } from '../grid/width.js';
import { load } from '../support/package.js';

/** A row as xterm stores it: three words a cell, for content, foreground and background. */
export interface Line {
  readonly _data: Uint32Array;
  readonly _combined: Record<number, string>;
  readonly _extendedAttrs: Record<number, Extended | undefined>;
  readonly length: number;
  readonly isWrapped: boolean;
  getString(col: number): string;
  getWidth(col: number): number;
}

export interface Extended {
  /** The public getter claims a dashed underline for every link. */
  readonly _ext: number;
  readonly urlId: number;
}

/** The attributes that the next character will get. */
export interface Pen {
  readonly fg: number;
  readonly bg: number;
  readonly extended: Extended;
}

interface XtermBuffer {
  readonly x: number;
  readonly y: number;
  readonly ybase: number;
  readonly scrollTop: number;
  readonly scrollBottom: number;
  readonly lines: { get(index: number): Line };
  readonly _memoryCleanupQueue: { clear(): void };
}

interface Core {
  readonly buffers: { active: XtermBuffer; normal: XtermBuffer; alt: XtermBuffer };
  readonly coreService: {
    isCursorHidden: boolean;
    decPrivateModes: { wraparound: boolean; cursorStyle?: CursorShape; cursorBlink?: boolean };
  };
  readonly _bufferService: { scroll(eraseWith: unknown, isWrapped?: boolean): void };
  readonly _oscLinkService: { registerLink(link: { uri: string }): number; addLineToLink(): void };
  readonly _inputHandler: {
    readonly _curAttrData: Pen;
    parse(text: string): void;
    print(data: Uint32Array, start: number, end: number): void;
    readonly _parser: {
      readonly currentState: number;
      precedingJoinState: number;
      registerCsiHandler(id: { final: string }, handler: (params: { params: Int32Array }) => boolean): void;
      setOscHandlerFallback(handler: (id: number, action: string, data: unknown) => void): void;
    };
  };
}

export interface XtermOptions {
  readonly cols: number;
  readonly rows: number;
  readonly scrollback: number;
  readonly widths: Widths;
  /** Whether LF also returns the cursor, as a PTY makes it do. */
  readonly convertEol: boolean;
}

const MOST_LINKS = 4096;
const LONGEST_LINK = 4096;
export const LONGEST_CLUSTER = 64;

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
    const windowOptions = {
      getWinSizePixels: true,
      getCellSizePixels: true,
      getWinSizeChars: true,
      pushTitle: true,
      popTitle: true,
    };
    this.terminal = new xterm.Terminal({ ...options, windowOptions, allowProposedApi: true, logLevel: 'off' });
    this.parser = this.terminal.parser;
    this.#core = (this.terminal as unknown as { _core: Core })._core;
    const charProperties = (code: number, before: number): number => advance(code, before, widths);
    this.terminal.unicode.register({ version: 'ttysnap', charProperties, wcwidth: () => 1 });
    this.terminal.unicode.activeVersion = 'ttysnap';
    this.#guardPrinting(widths);
    const scroll = this.#core._bufferService.scroll.bind(this.#core._bufferService);
    this.#core._bufferService.scroll = (eraseWith, isWrapped) => {
      this.beforeScroll?.();
      const { active, normal } = this.#core.buffers;
      if (active === normal && active.scrollTop === 0 && active.ybase >= options.scrollback) this.dropped++;
      scroll(eraseWith, isWrapped);
    };
    this.#keepLinks();
    this.#limitRepeats();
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
    // A resize queues housekeeping on the global timers, which would outlive the test.
    for (const buffer of [this.#core.buffers.normal, this.#core.buffers.alt]) buffer._memoryCleanupQueue.clear();
  }

  /** A row of the viewport. */
  line(row: number): Line {
    const { lines, ybase } = this.#core.buffers.active;
    return lines.get(ybase + row);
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

  /** xterm forgets the last cluster at every escape sequence, and would give a following accent a cell of its own. */
  #guardPrinting(widths: Widths): void {
    const handler = this.#core._inputHandler;
    const print = handler.print.bind(handler);
    const leftOfCursor = (): [Line, number] => {
      const line = this.line(this.row);
      return [line, this.col - (this.col > 1 && line.getWidth(this.col - 1) === 0 ? 2 : 1)];
    };
    handler.print = (data, from, end) => {
      // With wrapping off, what xterm does with a cluster at the edge depends on where the text was cut.
      if (
        end - from > 1 &&
        !this.#core.coreService.decPrivateModes.wraparound &&
        data.subarray(from, end).some((code) => code >= 0x300)
      ) {
        for (let at = from; at < end; at++) handler.print(data, at, at + 1);
        return;
      }
      let start = from;
      if (data[start]! >= 0xa9) {
        const [line, col] = leftOfCursor();
        const isWhole = col >= 0 && col + line.getWidth(col) === this.col;
        const state = isWhole ? stateAfter(line.getString(col), widths) : 0;
        handler._parser.precedingJoinState = state;
        if (state === 0) while (start < end && advance(data[start]!, 0, widths) === 0) start++;
        if (start === end) return;
      }
      this.beforePrint?.(end - start);
      print(data, start, end);
      if (data[end - 1]! < 0x300) return;
      const [line, col] = leftOfCursor();
      const cluster = line._combined[col];
      if (cluster && cluster.length > LONGEST_CLUSTER * 2)
        line._combined[col] = Array.from(cluster).slice(0, LONGEST_CLUSTER).join('');
    };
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

  /** xterm loops as often as a count says, so `CSI 2000000000 S` would hang the test. */
  #limitRepeats(): void {
    for (const final of 'STLMIZb') {
      this.#core._inputHandler._parser.registerCsiHandler({ final }, ({ params }) => {
        params[0] = Math.min(params[0]!, final === 'b' ? 65_535 : Math.max(this.terminal.rows, this.terminal.cols));
        return false;
      });
    }
  }
}
