// Where the lines of a transcript come from.
import { createEngine, DEFAULT_SCROLLBACK_ROWS, type EmulatorOptions } from '../../emulator/emulator.js';
import type { Bookmark, Engine } from '../../emulator/engine.js';
import { LineReader } from '../../emulator/line-reader.js';
import { gridOfLines, makeRow, type Row } from '../../screen/cells/grid.js';
import { withoutBlankEnd } from '../../screen/cells/lines.js';
import { isEmptyRow } from '../../screen/cells/look.js';
import { count } from '../../support/text.js';
import type { SessionReader } from '../session.js';
import type { SessionEvent } from '../state/events.js';
import type { Moment } from '../state/last-key.js';

export interface LineReading {
  readonly lines: readonly Row[];
  /** If a limit has dropped lines: which limit, and what to do about it. */
  readonly loss: string | undefined;
  /** Whether there were more links than are remembered. */
  readonly hasForgottenLinks: boolean;
}

export interface LineSource {
  /** Does one slice of the work for the next read, if more than one slice is left. Returns whether it did. */
  readAhead(): boolean;
  read(): LineReading;
  linesAt(moment: Moment): readonly Row[];
}

function createSideEngine(options: EmulatorOptions, reply?: () => void): Engine {
  const engine = createEngine({ ...options, fileAccess: 'read' }, reply);
  engine.history.isOff = true;
  return engine;
}

/** The normal screen of an engine, as far back as its scrollback goes. */
export class ScreenLines implements LineSource {
  readonly #engine: Engine;
  readonly #reader: LineReader;
  readonly #scrollback: number;
  readonly #spareRows: number;

  /** The first `spareRows` rows hold no output, and may be lost. */
  constructor(engine: Engine, { scrollback = DEFAULT_SCROLLBACK_ROWS }: EmulatorOptions, spareRows: number = 0) {
    this.#engine = engine;
    this.#reader = new LineReader(engine);
    this.#scrollback = scrollback;
    this.#spareRows = spareRows;
  }

  readAhead(): boolean {
    return this.#engine.status.lostRows === 0 && this.#reader.readAhead();
  }

  read(): LineReading {
    const { lostRows, hasForgottenLinks } = this.#engine.status;
    // What the transcript holds must not depend on when it was read before.
    if (lostRows > 0) this.#reader.reset();
    const lost = lostRows - this.#spareRows;
    const limit = `the scrollback limit of ${count(this.#scrollback, 'row')}`;
    const loss =
      lost > 0 ? `The transcript has lost ${count(lost, 'row')} to ${limit}. Raise the option scrollback.` : undefined;
    return { lines: this.#reader.read(), loss, hasForgottenLinks };
  }

  linesAt(bookmark: Bookmark): readonly Row[] {
    return this.#reader.readAt(bookmark);
  }
}

/** A placeholder for cells that were printed earlier. This code point is a Unicode noncharacter, so no text has it. */
const OLD_CELL = '\ufdd0';

const MOST_PENDING_CHARACTERS = 1_000_000;

/**
 * Output that brings a new terminal to this one's state, with `OLD_CELL` in the rows above and cells before the cursor.
 */
function paintOldCells({ engine, output }: SessionReader): string {
  const { grid, cursor } = engine.screen();
  const { writeCol, isInSequence } = engine.status;
  const above = Array<string>(cursor.row).fill(OLD_CELL);
  const marked = gridOfLines([...above, OLD_CELL.repeat(writeCol)], grid.widths);
  // Only printing can put the cursor into the pending-wrap state.
  const pendingWrap = writeCol === grid.cols ? OLD_CELL : '';
  const unfinishedSequence = isInSequence ? output.slice(output.lastIndexOf('\x1b')) : '';
  return engine.repaint(marked) + pendingWrap + unfinishedSequence;
}

function withoutOldCells(line: Row): Row {
  if (!line.text.includes(OLD_CELL)) return line;
  const firstNew = line.chars.findIndex((char) => char !== OLD_CELL);
  const start = firstNew < 0 ? line.chars.length : firstNew;
  const chars = line.chars.slice(start).map((char) => char.replace(OLD_CELL, ' '));
  return makeRow(chars, line.styles.slice(start));
}

/** The lines from the first to the last that has new text. */
function newLinesIn(lines: readonly Row[]): readonly Row[] {
  const newLines = withoutBlankEnd(lines.map(withoutOldCells));
  const firstWithText = newLines.findIndex((line) => !isEmptyRow(line));
  return newLines.slice(Math.max(firstWithText, 0));
}

/**
 * The lines printed after this object is created. A second emulator gets only that output, so a clear, a redraw or a
 * resize can neither hide new text nor make old text look new.
 */
export class LaterLines implements LineSource {
  readonly #engine: Engine;
  readonly #lines: ScreenLines;
  readonly #session: SessionReader;
  /** The second emulator's state at the moments that a check may ask for. */
  readonly #bookmarks = new WeakMap<Moment, Bookmark>();
  readonly #start: number;
  #parsedUpTo: number;
  #pending: string = '';

  constructor(session: SessionReader) {
    this.#session = session;
    this.#start = session.moment().outputLength;
    this.#parsedUpTo = this.#start;
    const options = { ...session.options, ...session.size };
    this.#engine = createSideEngine(options, () => {});
    this.#engine.feed(paintOldCells(session));
    this.#lines = new ScreenLines(this.#engine, options, session.engine.screen().cursor.row);
    LaterLines.#follow(session, new WeakRef(this));
  }

  /** The session holds only a weak reference to the lines, so a test may create thousands. */
  static #follow(session: SessionReader, reference: WeakRef<LaterLines>): void {
    const stop = session.subscribe((event) => {
      const lines = reference.deref();
      if (lines) lines.#take(event);
      else stop();
    });
  }

  readAhead(): boolean {
    return this.#lines.readAhead();
  }

  read(): LineReading {
    this.#parsePending();
    const reading = this.#lines.read();
    return { ...reading, lines: newLinesIn(reading.lines) };
  }

  linesAt(moment: Moment): readonly Row[] {
    if (moment.outputLength <= this.#start) return [];
    this.#parsePending();
    return newLinesIn(this.#lines.linesAt(this.#bookmarks.get(moment) ?? this.#engine.bookmark()));
  }

  #take(event: SessionEvent): void {
    if (event.type === 'output') this.#pending += event.text;
    const isDue = event.type === 'resize' || event.type === 'exit' || this.#pending.length > MOST_PENDING_CHARACTERS;
    if (isDue) this.#parsePending();
    if (event.type === 'resize') this.#engine.resize(event.cols, event.rows);
    if (event.type === 'exit') this.#engine.end();
  }

  #parsePending(): void {
    for (const moment of this.#session.lastKey.moments) {
      if (moment.outputLength < this.#parsedUpTo || this.#bookmarks.has(moment)) continue;
      this.#parse(moment.outputLength - this.#parsedUpTo);
      this.#bookmarks.set(moment, this.#engine.bookmark());
    }
    this.#parse(this.#pending.length);
  }

  #parse(length: number): void {
    if (length === 0) return;
    this.#engine.feed(this.#pending.slice(0, length));
    this.#pending = this.#pending.slice(length);
    this.#parsedUpTo += length;
  }
}
