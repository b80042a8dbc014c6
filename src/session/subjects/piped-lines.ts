import type { PipedStream } from '../../screen/cells/content.js';
import type { Row } from '../../screen/cells/grid.js';
import { withoutBlankEnd } from '../../screen/cells/lines.js';
import { Pen } from '../../screen/cells/pen.js';
import { EXTRA_LINE_BREAK, NO_LINE_BREAK, pipedRow } from '../../screen/cells/piped-text.js';
import { type WidthModel, widthsOf } from '../../screen/cells/width.js';
import { required } from '../../support/collections.js';
import type { SessionReader } from '../session.js';
import type { Moment } from '../state/last-key.js';
import { MOST_PIPED_BYTES, type PipedLog } from '../state/piped-log.js';
import type { LineReading, LineSource } from './line-sources.js';

const MOST_LINES = 1_000_000;
const SLICE_BYTES = 131_072;
const LINE_FEED = 0x0a;

/** Stops counting just past the limit. */
function countLineFeeds(bytes: Buffer): number {
  let count = 0;
  let at = bytes.indexOf(LINE_FEED);
  for (; at >= 0 && count <= MOST_LINES; at = bytes.indexOf(LINE_FEED, at + 1)) count++;
  return count;
}

/** What has been written to a pipe from an offset on. */
export class PipedLines implements LineSource {
  readonly #session: SessionReader;
  readonly #stream: PipedStream;
  readonly #start: number;
  readonly #pen = new Pen();
  /** The complete lines, and the offset after the last of them. */
  readonly #finished: Row[] = [];
  #finishedUpTo: number;
  #lineCount: number = 0;
  #countedUpTo: number;

  constructor(session: SessionReader, stream: PipedStream, start: number) {
    this.#session = session;
    this.#stream = stream;
    this.#start = start;
    this.#finishedUpTo = start;
    this.#countedUpTo = start;
  }

  get bytes(): Buffer {
    return this.#log.from(this.#start);
  }

  get overflow(): string | undefined {
    if (!this.#log.hasOverflowed) return undefined;
    return `The program wrote more than the limit of ${MOST_PIPED_BYTES / 1e6} MB to ${this.#stream}. Have it write to a file.`;
  }

  readAhead(): boolean {
    if (this.#findLoss()) return false;
    const unread = this.#log.from(this.#finishedUpTo);
    const sliceEnd = unread.indexOf(LINE_FEED, SLICE_BYTES) + 1;
    if (sliceEnd > 0) this.#takeLines(unread.subarray(0, sliceEnd));
    return sliceEnd > 0;
  }

  read(): LineReading {
    const loss = this.#findLoss();
    if (loss) return { lines: this.#finished, loss, hasForgottenLinks: false };
    const openLine = this.#takeLines(this.#log.from(this.#finishedUpTo));
    const openRow = pipedRow(openLine, new Pen(this.#pen.style), this.#widths);
    return { lines: this.#withEnding(openRow), loss: undefined, hasForgottenLinks: false };
  }

  linesAt({ pipedBytes }: Moment): readonly Row[] {
    const length = (pipedBytes[this.#stream] ?? 0) - this.#start;
    if (length <= 0) return [];
    const { lines, loss } = this.read();
    if (loss) return lines;
    const written = this.bytes.subarray(0, length);
    const finished = this.#finished.slice(0, this.#finished.length - countLineFeeds(this.bytes.subarray(length)));
    const openLine = written.subarray(written.lastIndexOf(LINE_FEED) + 1).toString();
    return withoutBlankEnd([...finished, pipedRow(openLine, new Pen(), this.#widths)]);
  }

  get #widths(): WidthModel {
    return widthsOf(this.#session.options);
  }

  /** Counts the lines added since the last call. Returns a message if a limit has been exceeded. */
  #findLoss(): string | undefined {
    if (this.overflow) return this.overflow;
    const uncounted = this.#log.from(this.#countedUpTo);
    this.#countedUpTo += uncounted.length;
    this.#lineCount += countLineFeeds(uncounted);
    if (this.#lineCount <= MOST_LINES) return undefined;
    const limit = MOST_LINES.toLocaleString('en-US');
    return `The program wrote more than the limit of ${limit} lines to ${this.#stream}. Check term.${this.#stream}.raw() instead.`;
  }

  /** Adds the complete lines in `unread` to the finished lines, and returns the rest. */
  #takeLines(unread: Buffer): string {
    const lines = unread.toString().split(/\r?\n/);
    const openLine = required(lines.pop());
    for (const line of lines) this.#finished.push(pipedRow(line, this.#pen, this.#widths));
    this.#finishedUpTo += unread.lastIndexOf(LINE_FEED) + 1;
    return openLine;
  }

  get #log(): PipedLog {
    return required(this.#session.pipes.get(this.#stream));
  }

  #withEnding(openRow: Row): readonly Row[] {
    if (openRow.chars.length > 0) return [...this.#finished, openRow, NO_LINE_BREAK];
    const lines = withoutBlankEnd(this.#finished);
    return lines.concat(Array<Row>(this.#finished.length - lines.length).fill(EXTRA_LINE_BREAK));
  }
}
