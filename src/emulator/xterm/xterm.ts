import type { Terminal } from '@xterm/headless';
import type { Cursor, Row } from '../../screen/cells/grid.js';
import type { Style } from '../../screen/cells/style.js';
import { advance } from '../../screen/cells/width.js';
import { loadBundle } from '../../support/code-cache.js';
import type {
  ImageCells,
  SequenceHooks,
  TerminalSettings,
  VirtualTerminal,
  VirtualTerminalOptions,
  WriteWatcher,
} from '../virtual-terminal.js';
import { ApcRewriter } from './apc.js';
import { Capture } from './capture.js';
import { fixBlinking, fixErasing, fixResizedBuffer, fixShortColors, fixWhiteUnderlines } from './fixes.js';
import { holdCursor } from './hold-cursor.js';
import { hooksOf, watchChangingSequences } from './hooks.js';
import type { Core } from './internals.js';
import { limitRepeats } from './limits.js';
import { LinkStore } from './links.js';
import { isMarked, markVisibleCells } from './marks.js';
import { guardPrinting } from './printing.js';
import { watchScrolling } from './scrolling.js';
import { stampCells } from './stamps.js';

const ASCII_STATES = Uint8Array.from({ length: 0x80 }, (_, code) => advance(code, 0, 'grapheme'));
/** xterm passes a `CSI t` to no handler unless it is named here. */
// prettier-ignore
const WINDOW_SEQUENCES = [
  'getWinSizePixels', 'getCellSizePixels', 'getWinSizeChars', 'pushTitle', 'popTitle',
  'getWinState', 'getWinPosition', 'getScreenSizePixels', 'getScreenSizeChars', 'getIconTitle', 'getWinTitle',
];
const ERASE_SCROLLBACK = 3;

const MOUSE_TRACKING = { none: 'none', x10: 'press', vt200: 'click', drag: 'drag', any: 'motion' } as const;

function createTerminal({ cols, rows, scrollback, convertEol, widths }: VirtualTerminalOptions): Terminal {
  const xterm = loadBundle('@xterm/headless') as { Terminal: typeof Terminal };
  const windowOptions = Object.fromEntries(WINDOW_SEQUENCES.map((name) => [name, true]));
  const options = { cols, rows, scrollback, convertEol, windowOptions, reflowCursorLine: true };
  const terminal = new xterm.Terminal({ ...options, allowProposedApi: true, logLevel: 'off' });
  const charProperties = (code: number, before: number): number => ASCII_STATES[code] ?? advance(code, before, widths);
  terminal.unicode.register({ version: 'ttysnap', charProperties, wcwidth: () => 1 });
  terminal.unicode.activeVersion = 'ttysnap';
  return terminal;
}

/** xterm.js, with workarounds for its bugs. */
export class Xterm implements VirtualTerminal {
  readonly hooks: SequenceHooks;
  readonly #terminal: Terminal;
  readonly #core: Core;
  readonly #capture: Capture;
  readonly #links: LinkStore;
  readonly #apc = new ApcRewriter();
  #writeWatcher: WriteWatcher | undefined;
  /** Created on first use, so that most terminals avoid the cost of the hooks. */
  #changeWatchers: Set<() => void> | undefined;
  #droppedRows: number = 0;
  #droppedRowsAtClear: number = 0;
  #scrollbackVersion: number = 0;
  #scrollbackClears: number = 0;

  constructor(options: VirtualTerminalOptions) {
    this.#terminal = createTerminal(options);
    const core = (this.#terminal as unknown as { _core: Core })._core;
    this.#core = core;
    this.hooks = hooksOf(this.#terminal, core);
    this.#links = new LinkStore(core);
    this.#capture = new Capture(core, this.#links, options.widths);
    guardPrinting(core, options.widths, (length) => this.#beforePrint(length));
    watchScrolling(core, (scroll) => {
      this.#tellChangeWatchers();
      this.#writeWatcher?.beforeScroll();
      const { active, normal } = core.buffers;
      if (active === normal && active.scrollTop === 0 && active.ybase >= options.scrollback) this.#droppedRows++;
      scroll();
      this.#capture.decorator?.forget(this.identityOf(active.scrollBottom));
      // Wrapped text is printed right after the scroll, with no other hook in between.
      this.#tellChangeWatchers();
    });
    fixErasing(core);
    fixBlinking(core);
    fixWhiteUnderlines(core);
    fixShortColors(core);
    limitRepeats(core);
    // xterm leaves the cursor hidden at a full reset.
    this.hooks.watchEsc('c', () => {
      core.coreService.isCursorHidden = false;
      this.#noteClearedScrollback();
    });
    for (const id of [{ final: 'J' }, { prefix: '?', final: 'J' }]) {
      this.hooks.watchCsi(id, ([part]) => {
        if (part === ERASE_SCROLLBACK && core.buffers.active === core.buffers.normal) this.#noteClearedScrollback();
      });
    }
  }

  get cols(): number {
    return this.#terminal.cols;
  }

  get rows(): number {
    return this.#terminal.rows;
  }

  get imageCells(): ImageCells {
    const core = this.#core;
    return {
      stamp: (pictureId, pictureRow, cols) => {
        this.#beforePrint(cols);
        stampCells(core, pictureId, pictureRow, cols);
      },
      readRow: () =>
        this.#capture.undecorated(core.buffers.active.lines.get(core.buffers.active.ybase + this.writeRow)),
      lineFeed: () => {
        const { x } = core.buffers.active;
        core._inputHandler.lineFeed();
        core.buffers.active.x = x;
      },
      moveCursor: (y, x) => void Object.assign(core.buffers.active, { x, y }),
      decorateRows: (decorator) => {
        this.#capture.decorator = decorator;
      },
      noteChangedScrollback: () => {
        this.#scrollbackVersion++;
      },
    };
  }

  get settings(): TerminalSettings {
    const { modes } = this.#terminal;
    const { buffers, coreService, _charsetService: charsets } = this.#core;
    return {
      alternateScreen: buffers.active === buffers.alt,
      applicationCursor: modes.applicationCursorKeysMode,
      applicationKeypad: modes.applicationKeypadMode,
      autoWrap: modes.wraparoundMode,
      bracketedPaste: modes.bracketedPasteMode,
      focusEvents: modes.sendFocusMode,
      mouseTracking: MOUSE_TRACKING[modes.mouseTrackingMode],
      cursorBlinks: coreService.decPrivateModes.cursorBlink ?? false,
      hasCharset: charsets.charset !== undefined,
      isInserting: modes.insertMode,
      isOriginRelative: modes.originMode,
    };
  }

  get cursor(): Cursor {
    const { isCursorHidden, decPrivateModes } = this.#core.coreService;
    const col = Math.min(this.writeCol, this.cols - 1);
    return { row: this.writeRow, col, visible: !isCursorHidden, shape: decPrivateModes.cursorStyle ?? 'block' };
  }

  get writeRow(): number {
    return this.#core.buffers.active.y;
  }

  get writeCol(): number {
    return this.#core.buffers.active.x;
  }

  get scrollTop(): number {
    return this.#core.buffers.active.scrollTop;
  }

  get scrollBottom(): number {
    return this.#core.buffers.active.scrollBottom;
  }

  get pen(): Style {
    const { fg, bg, extended } = this.#core._inputHandler._curAttrData;
    return this.#capture.styleOf(fg >>> 0, bg >>> 0, extended);
  }

  get isInSequence(): boolean {
    return this.#core._inputHandler._parser.currentState !== 0;
  }

  get scrollbackRows(): number {
    return this.#core.buffers.normal.ybase;
  }

  get droppedRows(): number {
    return this.#droppedRows;
  }

  get lostRows(): number {
    return this.#droppedRows - this.#droppedRowsAtClear;
  }

  get scrollbackVersion(): number {
    return this.#scrollbackVersion;
  }

  get scrollbackClears(): number {
    return this.#scrollbackClears;
  }

  get hasForgottenLinks(): boolean {
    return this.#links.hasForgotten;
  }

  parse(text: string): void {
    this.#core._inputHandler.parse(this.#apc.rewrite(text));
  }

  resize(cols: number, rows: number): void {
    // A smaller window can push rows past the end of the scrollback.
    const trimming = this.#core.buffers.normal.lines.onTrim((trimmed) => {
      this.#droppedRows += trimmed;
    });
    const { active, normal } = this.#core.buffers;
    const placeCursor = active === normal && cols !== this.cols ? holdCursor(normal, this.cols) : undefined;
    this.#terminal.resize(cols, rows);
    trimming.dispose();
    this.#scrollbackVersion++;
    for (const buffer of [this.#core.buffers.normal, this.#core.buffers.alt]) fixResizedBuffer(buffer, rows);
    placeCursor?.(cols, rows);
  }

  growOverScrollback(): void {
    const { active, normal } = this.#core.buffers;
    const { ybase: hiddenRows, y: cursorRow } = normal;
    if (hiddenRows === 0 || active !== normal) return;
    // xterm brings rows back only while the cursor is on the last one.
    normal.y = this.rows - 1;
    this.resize(this.cols, this.rows + hiddenRows);
    normal.y = cursorRow + hiddenRows;
  }

  viewport(): Row[] {
    return this.#capture.viewport(this.rows);
  }

  normalRows(start: number, end: number): Row[] {
    return this.#capture.rowsOf(this.#core.buffers.normal, start, end);
  }

  identityOf(row: number): object {
    const { lines, ybase } = this.#core.buffers.active;
    return lines.get(ybase + row);
  }

  markCells(): void {
    markVisibleCells(this.#core.buffers.active);
  }

  isMarked(row: number, col: number): boolean {
    return isMarked(this.#core.buffers.active, row, col);
  }

  watchWrites(watcher: WriteWatcher | undefined): void {
    this.#writeWatcher = watcher;
  }

  watchChanges(watcher: () => void): () => void {
    if (!this.#changeWatchers) watchChangingSequences(this.hooks, () => this.#tellChangeWatchers());
    const watchers = this.#changeWatchers ?? new Set();
    this.#changeWatchers = watchers.add(watcher);
    return () => void watchers.delete(watcher);
  }

  #beforePrint(length: number): void {
    this.#tellChangeWatchers();
    this.#writeWatcher?.beforePrint(length);
  }

  #tellChangeWatchers(): void {
    if (!this.#changeWatchers) return;
    for (const watcher of this.#changeWatchers) watcher();
  }

  #noteClearedScrollback(): void {
    this.#scrollbackClears++;
    this.#droppedRowsAtClear = this.#droppedRows;
    this.#scrollbackVersion++;
  }
}
