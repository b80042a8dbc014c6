// Stores the screens that a test saw as trace events. A replay alone may be wrong, if it lacks the start of the output.
import { assertCols, assertRows, type Grid, MAX_SIZE } from '../../screen/cells/grid.js';
import type { StoredImage } from '../../screen/cells/stored-images.js';
import type { WidthModel } from '../../screen/cells/width.js';
import { assertString, between, listOf, shapedAs } from '../../support/validate.js';
import { type PackedScreen, ScreenPacker, unpacker } from './packed-screens.js';
import { assertCursor, assertStoredImage } from './stored-rules.js';

interface ScreenEvent extends Omit<PackedScreen, 'colors'> {
  /** Counts from 0, so that a reader can tell if it has missed an event. */
  readonly serial: number;
  /** The parts that no earlier event had. */
  readonly newLines: readonly string[];
  readonly newImages: readonly StoredImage[];
}

const assertIndex = between(0, Infinity);

const assertScreenEvent = shapedAs<ScreenEvent>({
  serial: assertIndex,
  cols: assertCols,
  cursor: assertCursor,
  rows: listOf(assertIndex),
  images: listOf(assertIndex),
  newLines: listOf(assertString),
  newImages: listOf(assertStoredImage),
});

export function parseScreenEvent(data: string): ScreenEvent {
  const event = JSON.parse(data) as ScreenEvent;
  assertScreenEvent(event, 'its screen');
  assertRows(event.rows.length, 'its height');
  return event;
}

/** Crops a grid to its last rows, since a component may grow taller than any terminal. */
function lastRowsOf(grid: Grid): Grid {
  const excess = grid.rows.length - MAX_SIZE;
  if (excess <= 0) return grid;
  const cursor = grid.cursor && { ...grid.cursor, row: Math.max(grid.cursor.row - excess, 0) };
  return { ...grid, rows: grid.rows.slice(excess), cursor };
}

export class LiveScreenWriter {
  readonly #packer = new ScreenPacker();
  #count: number = 0;

  /** The data of the next event. */
  write(grid: Grid): string {
    const { lines, images } = this.#packer;
    const knownLines = lines.length;
    const knownImages = images.length;
    const screen = this.#packer.pack(lastRowsOf(grid));
    const news = { newLines: lines.slice(knownLines), newImages: images.slice(knownImages) };
    const event: ScreenEvent = { serial: this.#count, ...screen, ...news };
    this.#count++;
    return JSON.stringify(event);
  }
}

export class LiveScreenReader {
  readonly #parts = { lines: [] as string[], images: [] as StoredImage[] };
  readonly #widths: WidthModel;
  #count: number = 0;

  constructor(widths: WidthModel) {
    this.#widths = widths;
  }

  /** Returns undefined once an event is missing, since later events may need its lines and images. */
  read(data: string): Grid | undefined {
    const event = parseScreenEvent(data);
    if (event.serial !== this.#count) return undefined;
    this.#count++;
    const { lines, images } = this.#parts;
    for (const line of event.newLines) lines.push(line);
    for (const image of event.newImages) images.push(image);
    const isWhole = event.rows.every((row) => row < lines.length) && event.images.every((each) => each < images.length);
    return isWhole ? unpacker(this.#parts, this.#widths)(event) : undefined;
  }
}
