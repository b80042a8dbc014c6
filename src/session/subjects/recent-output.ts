// What `.not` reads of a terminal: its screen, and the lines that scrolled off or went to a pipe since the last key.
import { DEFAULT_SCROLLBACK_ROWS } from '../../emulator/emulator.js';
import { transcriptOfLines } from '../../screen/cells/content.js';
import { plainRow, type Row } from '../../screen/cells/grid.js';
import { withoutBlankEnd } from '../../screen/cells/lines.js';
import { readableLines } from '../../screen/cells/piped-text.js';
import { Screen } from '../../screen/screen.js';
import { getOrCreate } from '../../support/collections.js';
import { count } from '../../support/text.js';
import type { Session } from '../session.js';
import type { LastKey, Moment } from '../state/last-key.js';
import { PipedLines } from './piped-lines.js';
import { screenOf, type Subject } from './subject.js';

/** The output since one key. Each row that has scrolled off is read once. */
class OutputSinceKey {
  readonly #session: Session;
  readonly #sent: Moment;
  readonly #pipes: readonly PipedLines[];
  #scrolled: Row[] = [];
  /** Counted from the first row that ever scrolled off. Clearing the scrollback resets this. */
  #firstRow: number;
  #clears: number;
  #last: { readonly frame: Screen; readonly eventCount: number; readonly value: Screen } | undefined;

  constructor(session: Session, sent: Moment) {
    this.#session = session;
    this.#sent = sent;
    this.#firstRow = sent.scrolledRows;
    this.#clears = sent.scrollbackClears;
    this.#pipes = Array.from(session.pipes.keys(), (name) => new PipedLines(session, name, sent.pipedBytes[name] ?? 0));
  }

  readAhead(): boolean {
    return this.#pipes.some((pipe) => pipe.readAhead());
  }

  read(): Screen {
    const { engine, eventCount } = this.#session;
    const frame = engine.screen();
    if (this.#last?.frame !== frame || this.#last.eventCount !== eventCount) {
      this.#last = { frame, eventCount, value: this.#around(frame) };
    }
    return this.#last.value;
  }

  #around(frame: Screen): Screen {
    this.#catchUp();
    const readings = this.#pipes.map((pipe) => pipe.read());
    const loss =
      this.#scrollbackLoss ?? readings.find((reading) => reading.loss)?.loss ?? this.#session.backend.outputLoss;
    const piped = readableLines(readings.flatMap(({ lines }) => lines));
    if (!loss && this.#scrolled.length + piped.length === 0) return frame;
    const rows = this.#scrolled.concat(withoutBlankEnd(frame.grid.rows), piped);
    const content = transcriptOfLines(rows, this.#session.exitBeforeClose ?? 'running', frame.grid.widths);
    return new Screen({ ...frame.state, content, losses: { text: loss, links: undefined } });
  }

  get #scrollbackLoss(): string | undefined {
    const { engine, options } = this.#session;
    if (engine.droppedRows <= this.#firstRow) return undefined;
    const limit = count(options.scrollback ?? DEFAULT_SCROLLBACK_ROWS, 'row');
    return `More than the scrollback limit of ${limit} have scrolled off since the last input. Raise the option scrollback, or check the screen alone with term.waitForGone().`;
  }

  #catchUp(): void {
    const { engine } = this.#session;
    if (engine.status.scrollbackClears !== this.#clears) {
      // Do not read in the middle of an update, in which a program may clear and reprint everything.
      if (engine.paintingMsLeft > 0) return;
      this.#clears = engine.status.scrollbackClears;
      this.#firstRow = engine.droppedRows - engine.status.lostRows;
      this.#scrolled = [];
    }
    if (this.#scrollbackLoss) return;
    for (const row of engine.normalRowsFrom(this.#firstRow + this.#scrolled.length).scrolled) {
      this.#scrolled.push(this.#wasShownBefore(row) ? plainRow('', engine.screen().grid.widths) : row);
    }
  }

  /** A row that was on screen before the key and has only been pushed off counts as gone, as in a pager. */
  #wasShownBefore(nextRow: Row): boolean {
    const { screen, scrollbackClears } = this.#sent;
    return scrollbackClears === this.#clears && screen.grid.rows[this.#scrolled.length]?.text === nextRow.text;
  }
}

const outputs = new WeakMap<LastKey, OutputSinceKey>();

/** The subject for `.not`. It is simply the screen, as long as nothing has scrolled off or gone to a pipe. */
export function recentOutputOf(session: Session): Subject {
  const output = (): OutputSinceKey =>
    getOrCreate(outputs, session.lastKey, () => new OutputSinceKey(session, session.lastKey.sent));
  return {
    ...screenOf(session),
    readAhead: () => output().readAhead(),
    read: () => output().read(),
    hasShownAnything: () => session.hasShownAnything,
  };
}
