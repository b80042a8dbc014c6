import type { Cursor, Row } from '../screen/cells/grid.js';
import type { Style } from '../screen/cells/style.js';
import type { WidthModel } from '../screen/cells/width.js';
import type { Modes } from '../screen/modes.js';

/** How many targets of links a terminal remembers. */
export const MOST_LINKS = 4096;

export interface VirtualTerminalOptions {
  readonly cols: number;
  readonly rows: number;
  readonly scrollback: number;
  readonly widths: WidthModel;
  /** Whether LF acts as CRLF, as it does through a PTY. */
  readonly convertEol: boolean;
}

/** Names a kind of control sequence: `CSI ? 1 $ p` has the prefix `?`, the intermediate `$` and the final `p`. */
export interface SequenceId {
  readonly prefix?: string;
  readonly intermediates?: string;
  readonly final: string;
}

/** Receives a sequence's payload in pieces as it arrives, with no length limit. */
export interface PayloadHandler {
  /** `params` are the numbers at the start of a DCS sequence. */
  begin(params: readonly number[]): void;
  /** The code points are valid only during the call. */
  put(codePoints: Uint32Array): void;
  /** `isWhole` is false if the sequence was cancelled. */
  end(isWhole: boolean): void;
}

/**
 * Hooks run before the terminal acts on a sequence. If a `handle` hook returns true, the terminal skips the sequence.
 */
export interface SequenceHooks {
  watchCsi(id: SequenceId, watcher: (params: number[]) => void): void;
  handleCsi(id: SequenceId, handler: (params: number[]) => boolean): void;
  /** Acts as if the program had sent this sequence with one parameter. A hook may call it. */
  runCsi(id: SequenceId, param: number): void;
  watchEsc(final: string, watcher: () => void): void;
  handleDcs(id: SequenceId, handler: (data: string) => boolean): void;
  handleOsc(id: number, handler: (data: string) => void): void;
  streamDcs(id: SequenceId, handler: PayloadHandler): void;
  streamOsc(id: number, handler: PayloadHandler): void;
  streamApc(handler: PayloadHandler): void;
  /** Calls `listener` with each piece of an unhandled OSC sequence. */
  onUnknownOsc(listener: (id: number, data: string) => void): void;
  /** Calls `listener` with each reply that the terminal generates itself. */
  onReply(listener: (reply: string) => void): void;
  onTitle(listener: (title: string) => void): void;
  onBell(listener: () => void): void;
}

type OwnMode =
  | 'alternateScreen'
  | 'applicationCursor'
  | 'applicationKeypad'
  | 'autoWrap'
  | 'bracketedPaste'
  | 'focusEvents'
  | 'mouseTracking';

/** The modes that the terminal keeps itself. */
export interface TerminalSettings extends Pick<Modes, OwnMode> {
  readonly cursorBlinks: boolean;
  /** Whether letters print as something else, such as lines. */
  readonly hasCharset: boolean;
  readonly isInserting: boolean;
  /** Whether positions count from the top of the scroll region. */
  readonly isOriginRelative: boolean;
}

export interface WriteWatcher {
  /** Called before text is printed at the cursor, with the number of code points. */
  beforePrint(length: number): void;
  /** Called before the top row of the scroll region scrolls off. */
  beforeScroll(): void;
}

/** What a cell holds in place of text, where a picture has been stamped on it. */
export interface Stamp {
  readonly pictureId: number;
  readonly row: number;
  readonly col: number;
}

/** A row as the terminal holds it, before its stamps are turned into images. */
export interface StampedRow {
  readonly base: Row;
  readonly stampAt: (col: number) => Stamp | undefined;
}

/** Changes what a row shows. `identity` is an object that identifies the row, even after it scrolls. */
export interface RowDecorator {
  decorate(row: StampedRow, identity: object): Row;
  /** Called when the identity is reused for a new, blank row. */
  forget(identity: object): void;
}

/** What images need of a terminal. */
export interface ImageCells {
  /** Fills cells from the cursor on with one row of a picture. Like text, they scroll and can be erased. */
  stamp(pictureId: number, pictureRow: number, cols: number): void;
  /** The row that the cursor is on. */
  readRow(): StampedRow;
  /** Moves the cursor down in its column, scrolling if needed. */
  lineFeed(): void;
  moveCursor(row: number, col: number): void;
  /** Every row that is read from now on goes through the decorator. */
  decorateRows(decorator: RowDecorator): void;
  /** Tells readers that rows which have scrolled off may look different now. */
  noteChangedScrollback(): void;
}

/** The cells of a terminal, and the parser that writes them. `xterm/` holds the one implementation. */
export interface VirtualTerminal {
  readonly cols: number;
  readonly rows: number;
  readonly hooks: SequenceHooks;
  readonly imageCells: ImageCells;
  readonly settings: TerminalSettings;
  readonly cursor: Cursor;
  /** Where the next character goes. The column is one past the edge while a wrap is pending. */
  readonly writeRow: number;
  readonly writeCol: number;
  /** The first and last row of the scroll region. */
  readonly scrollTop: number;
  readonly scrollBottom: number;
  /** The style that the next character will get. */
  readonly pen: Style;
  /** Whether the output so far ends inside an escape sequence. */
  readonly isInSequence: boolean;
  /** How many rows of the normal screen are in the scrollback, and how many were dropped because it was full. */
  readonly scrollbackRows: number;
  readonly droppedRows: number;
  /** How many rows have been dropped since the program last cleared the scrollback. */
  readonly lostRows: number;
  /** Changes when rows in the scrollback may have changed or moved, as after a resize or a clear. */
  readonly scrollbackVersion: number;
  /** How often the program has cleared the scrollback. */
  readonly scrollbackClears: number;
  /** Whether there have been more links than are remembered. */
  readonly hasForgottenLinks: boolean;
  /** Parses synchronously. */
  parse(text: string): void;
  resize(cols: number, rows: number): void;
  /** Makes the normal screen tall enough to show all of its scrollback. */
  growOverScrollback(): void;
  /** The visible rows. An unchanged row is the same object as in the last call. */
  viewport(): Row[];
  /** Rows of the normal screen, counted from the oldest in its scrollback. */
  normalRows(start: number, end: number): Row[];
  /** An object that identifies a visible row, even after it scrolls. */
  identityOf(row: number): object;
  /** Marks each visible cell until the program writes or erases it. Marks never appear on a screen. */
  markCells(): void;
  isMarked(row: number, col: number): boolean;
  /** There is one watcher at a time. */
  watchWrites(watcher: WriteWatcher | undefined): void;
  /** Calls `watcher` between any two cell changes, however the output is split. Returns an unsubscribe function. */
  watchChanges(watcher: () => void): () => void;
}
