// The private parts of @xterm/headless that this folder uses. The package is pinned, because its public API cannot
// parse without a timer (which fake timers freeze), read cells quickly, or tell the cursor's state.
import type { CursorShape } from '../../screen/cells/grid.js';
import type { SequenceId } from '../virtual-terminal.js';

// The bits of a cell's three words.
export const CODE_POINT = 0x1fffff;
export const IS_CLUSTER = 0x200000;
export const WIDTH_SHIFT = 22;
export const FG = {
  inverse: 1 << 26,
  bold: 1 << 27,
  underline: 1 << 28,
  blink: 1 << 29,
  hidden: 1 << 30,
  strikethrough: 1 << 31,
};
export const BG = { italic: 1 << 26, dim: 1 << 27, extended: 1 << 28, overline: 1 << 30 };

/** The bits of a colour and its mode. SGR 59 sets them all for an underline, which would also mean white. */
export const COLOR_FIELD = 0x3ffffff;
/** So we store a white underline as this, which no other colour gives. */
export const WHITE_UNDERLINE = 0x1ffffff;

/** A row as xterm stores it: three words a cell, for content, foreground and background. */
export interface Line {
  readonly _data: Uint32Array;
  readonly _combined: Record<number, string>;
  readonly _extendedAttrs: Record<number, Extended | undefined>;
  readonly length: number;
  isWrapped: boolean;
  copyFrom(line: Line): void;
  getString(col: number): string;
  getWidth(col: number): number;
}

export interface Extended {
  /** Read directly, because the public getter reports a dashed underline for every link. */
  readonly _ext: number;
  underlineColor: number;
  readonly urlId: number;
}

/** The attributes that the next character will get. */
export interface Pen {
  readonly fg: number;
  readonly bg: number;
  readonly extended: Extended;
}

export interface XtermBuffer {
  x: number;
  y: number;
  ybase: number;
  ydisp: number;
  readonly scrollTop: number;
  readonly scrollBottom: number;
  getBlankLine(): Line;
  readonly lines: {
    readonly length: number;
    maxLength: number;
    push(line: Line): void;
    get(index: number): Line;
    onTrim(listener: (rows: number) => void): { dispose(): void };
    recycle(): Pick<Line, 'copyFrom'>;
  };
  readonly _memoryCleanupQueue: { clear(): void };
}

/** The parameters of a control sequence. A sub-parameter follows a colon. */
export interface Params {
  readonly params: Int32Array;
  readonly length: number;
  hasSubParams(index: number): boolean;
  getSubParams(index: number): Int32Array | null;
}

interface Pieces {
  put(data: Uint32Array, start: number, end: number): void;
}

/** Collects the text of an OSC or a DCS sequence. */
interface PayloadParser extends Pieces {
  reset(): void;
}

export interface Core {
  readonly cols: number;
  readonly _charsetService: { readonly charset: object | undefined };
  readonly buffers: { active: XtermBuffer; normal: XtermBuffer; alt: XtermBuffer };
  readonly coreService: {
    isCursorHidden: boolean;
    readonly modes: { insertMode: boolean };
    decPrivateModes: { wraparound: boolean; cursorStyle?: CursorShape; cursorBlink?: boolean };
  };
  readonly _bufferService: { scroll(eraseWith: unknown, isWrapped?: boolean): void };
  readonly _oscLinkService: { registerLink(link: { uri: string }): number; addLineToLink(): void };
  readonly _inputHandler: {
    readonly _curAttrData: Pen;
    parse(text: string): void;
    /** Sets the colour that starts at parameter `index` on `pen`. Returns how many more parameters it used. */
    _extractColor(list: Params, index: number, pen: Pen): number;
    eraseInDisplay(list: { params: number[] }, isSelective: boolean): void;
    eraseInLine(list: { params: number[] }, isSelective: boolean): void;
    lineFeed(): void;
    print(data: Uint32Array, start: number, end: number): void;
    readonly _parser: {
      readonly currentState: number;
      precedingJoinState: number;
      readonly _oscParser: PayloadParser & { start(): void };
      readonly _dcsParser: PayloadParser & { hook(...args: unknown[]): void };
      /** The handlers of each sequence, the oldest first. */
      readonly _csiHandlers: Record<number, ((list: object) => unknown)[] | undefined>;
      _identifier(id: SequenceId): number;
      registerCsiHandler(id: { prefix?: string; final: string }, handler: (list: Params) => boolean): void;
      registerDcsHandler(
        id: SequenceId,
        handler: Pieces & { hook(list: Params): void; unhook(isWhole: boolean): boolean },
      ): void;
      registerOscHandler(id: number, handler: Pieces & { start(): void; end(isWhole: boolean): boolean }): void;
      setOscHandlerFallback(handler: (id: number, action: string, data: unknown) => void): void;
    };
  };
}
