import type { PipedStream, Row } from '../screen/grid/grid.js';
import { Pen } from '../screen/grid/pen.js';
import { EXTRA_LINE_BREAK, NO_LINE_BREAK, pipedRow } from '../screen/grid/piped-text.js';
import { withoutBlankEnd } from '../screen/grid/transcript.js';
import { required } from '../support/required.js';
import type { LineReading, LineSource } from './line-sources.js';
import { MOST_PIPED_BYTES, type PipedLog } from './piped-log.js';
import type { Session } from './session.js';

/** What has been written to a pipe from an offset on. */
export class PipedLines implements LineSource {
  readonly #session: Session;
  readonly #stream: PipedStream;
  readonly #start: number;
  readonly #pen = new Pen();
  /** The lines whose line break has come, and the offset after the last of them. */
  readonly #finished: Row[] = [];
  #finishedUpTo: number;

  constructor(session: Session, stream: PipedStream, start: number) {
    this.#session = session;
    this.#stream = stream;
    this.#start = start;
    this.#finishedUpTo = start;
  }

  get bytes(): Buffer {
    return this.#log.from(this.#start);
  }

  get overflow(): string | undefined {
    if (!this.#log.hasOverflowed) return undefined;
    return `The program wrote more than the limit of ${MOST_PIPED_BYTES / 1e6} MB to ${this.#stream}. Have it write to a file.`;
  }

  read(): LineReading {
    if (this.overflow) return { lines: this.#finished, loss: this.overflow, hasForgottenLinks: false };
    const { widths = 'grapheme' } = this.#session.options;
    const unread = this.#log.from(this.#finishedUpTo);
    const lines = unread.toString().split(/\r?\n/);
    const openLine = required(lines.pop());
    for (const line of lines) this.#finished.push(pipedRow(line, this.#pen, widths));
    this.#finishedUpTo += unread.lastIndexOf('\n') + 1;
    const openRow = pipedRow(openLine, new Pen(this.#pen.style), widths);
    return { lines: this.#withEnding(openRow), loss: undefined, hasForgottenLinks: false };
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
