import { lineRanges, type Row } from '../screen/cells/grid.js';
import { joinRows, withoutBlankEnd } from '../screen/cells/lines.js';
import type { Bookmark, Engine } from './engine.js';

const SLICE_ROWS = 2000;

/** Reads the normal screen of an engine as lines. A row that has scrolled off is read only once. */
export class LineReader {
  readonly #engine: Engine;
  /** The complete lines that have scrolled off, and the rows of the last line, which may still continue. */
  #finished: Row[] = [];
  #openRows: Row[] = [];
  /** The row on which each finished line starts. */
  #startRows: number[] = [];
  #nextRow: number = 0;
  #version: number = 0;
  #missedRows: number = 0;
  #visible: readonly Row[] = [];

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** How many rows a full scrollback dropped before they were read. */
  get missedRows(): number {
    return this.#missedRows;
  }

  /** Forgets the lines that the engine no longer has. */
  reset(): void {
    this.#finished = [];
    this.#startRows = [];
    this.#openRows = [];
    this.#nextRow = this.#engine.droppedRows;
    this.#version = this.#engine.status.scrollbackVersion;
    this.#missedRows = this.#engine.status.lostRows;
  }

  /** Reads `SLICE_ROWS` rows of scrollback if more than that many are unread. Returns whether it read any. */
  readAhead(): boolean {
    const engine = this.#engine;
    const hasBacklog = engine.paintingMsLeft === 0 && engine.scrolledRows - this.#nextRow > SLICE_ROWS;
    const rowBefore = this.#nextRow;
    if (hasBacklog) this.catchUp(SLICE_ROWS);
    return this.#nextRow !== rowBefore;
  }

  /** Reads the rows that have scrolled off since the last call. */
  catchUp(mostRows: number = Infinity): void {
    const engine = this.#engine;
    if (this.#version !== engine.status.scrollbackVersion) {
      // If a program clears and reprints within one update, do not read the state in between.
      if (engine.paintingMsLeft > 0) return;
      this.reset();
    }
    const { scrolled, visible } = engine.normalRowsFrom(this.#nextRow);
    const missedRows = Math.max(engine.droppedRows - this.#nextRow, 0);
    this.#missedRows += missedRows;
    this.#nextRow += missedRows;
    this.#visible = visible;
    const endRow = this.#nextRow + mostRows;
    for (const row of scrolled) {
      if (this.#nextRow === endRow) return;
      if (!row.wrapped && this.#openRows.length > 0) this.#finishLine();
      this.#openRows.push(row);
      this.#nextRow++;
    }
  }

  /** All lines, without the blank last ones. */
  read(): readonly Row[] {
    this.catchUp();
    return withoutBlankEnd(this.#finished.concat(this.#linesOf(this.#openRows.concat(this.#visible))));
  }

  /** The lines as they were at a bookmark. After a clear or a resize, only those on its screen are known. */
  readAt({ screen, scrolledRows, scrollbackVersion }: Bookmark): readonly Row[] {
    // The normal screen does not change while the alternate one is shown.
    if (screen.modes.alternateScreen) return this.read();
    this.catchUp();
    const rowsAbove = scrollbackVersion === this.#version ? scrolledRows : 0;
    const finished = this.#finished.slice(0, this.#startRows.findLastIndex((row) => row < rowsAbove) + 1);
    const openRows = this.#openRows.slice(0, Math.max(rowsAbove - this.#firstOpenRow, 0));
    return withoutBlankEnd(finished.concat(this.#linesOf(openRows.concat(screen.grid.rows))));
  }

  get #firstOpenRow(): number {
    return this.#nextRow - this.#openRows.length;
  }

  #finishLine(): void {
    this.#startRows.push(this.#firstOpenRow);
    this.#finished.push(this.#join(this.#openRows.splice(0)));
  }

  #linesOf(rows: readonly Row[]): Row[] {
    return Array.from(lineRanges(rows), ({ top, end }) => this.#join(rows.slice(top, end)));
  }

  #join(rows: readonly Row[]): Row {
    return joinRows(rows, this.#engine.screen().grid.widths);
  }
}
