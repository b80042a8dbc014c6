import { MOST_LINKS } from '../../emulator/virtual-terminal.js';
import type { PipedStream, TranscriptContent } from '../../screen/cells/content.js';
import { hasLink } from '../../screen/cells/links.js';
import { Screen } from '../../screen/screen.js';
import { required } from '../../support/collections.js';
import type { Session } from '../session.js';
import type { Moment } from '../state/last-key.js';
import { LaterLines, type LineReading, type LineSource, ScreenLines } from './line-sources.js';
import { PipedLines } from './piped-lines.js';
import type { Subject } from './subject.js';

const FORGOTTEN_LINKS = `The program printed more than the limit of ${MOST_LINKS} different links, so their targets are not all known.`;

function pipedLines(session: Session, stream: PipedStream, start: 'from the start' | 'from now'): PipedLines {
  return new PipedLines(session, stream, start === 'from now' ? required(session.pipes.get(stream)).length : 0);
}

function pipedSections(session: Session, start: 'from the start' | 'from now'): Map<PipedStream, LineSource> {
  return new Map(Array.from(session.pipes.keys(), (stream) => [stream, pipedLines(session, stream, start)]));
}

/** A transcript of a session, for waits and matchers. Each reading is a Screen whose content is that transcript. */
export class TranscriptSource implements Subject {
  readonly session: Session;
  /** The `output` of a command is its transcript, and also an alternate screen that it never left. */
  readonly name: 'transcript' | 'output' | PipedStream;
  readonly lines: LineSource;
  readonly #sections: ReadonlyMap<PipedStream, LineSource>;
  #last: { readonly frame: Screen; readonly eventCount: number; readonly value: Screen } | undefined;

  constructor(session: Session, name: TranscriptSource['name'], start: 'from the start' | 'from now') {
    this.session = session;
    this.name = name;
    if (start === 'from now') session.flushOutput();
    if (name === 'transcript' || name === 'output') {
      this.lines = start === 'from now' ? new LaterLines(session) : new ScreenLines(session.engine, session.options);
      this.#sections = pipedSections(session, start);
    } else {
      this.lines = pipedLines(session, name, start);
      this.#sections = new Map();
    }
  }

  readAhead(): boolean {
    return [this.lines, ...this.#sections.values()].some((source) => source.readAhead());
  }

  /** Returns the same object until something happens. */
  read(): Screen {
    const { engine, eventCount } = this.session;
    const frame = engine.screen();
    if (this.#last?.frame !== frame || this.#last.eventCount !== eventCount) {
      this.#last = { frame, eventCount, value: this.#assemble(frame, (source) => source.read()) };
    }
    return this.#last.value;
  }

  readAt(moment: Moment): Screen {
    const read = (source: LineSource): LineReading => ({
      lines: source.linesAt(moment),
      loss: undefined,
      hasForgottenLinks: false,
    });
    return this.#assemble(moment.screen, read);
  }

  hasShownAnything(): boolean {
    return this.session.hasShownAnything;
  }

  hasQueuedInput(): boolean {
    return this.session.input.pendingCalls > 0;
  }

  #assemble(frame: Screen, read: (source: LineSource) => LineReading): Screen {
    const own = read(this.lines);
    const sections = Array.from(this.#sections, ([stream, source]) => ({ stream, ...read(source) }));
    const painted = this.name === 'output' && frame.modes.alternateScreen ? frame.grid.rows : [];
    const content: TranscriptContent = {
      kind: 'transcript',
      sections: [{ lines: own.lines.concat(painted) }, ...sections.map(({ stream, lines }) => ({ stream, lines }))],
      ending: this.session.exitBeforeClose ?? 'running',
      widths: frame.grid.widths,
    };
    const readings = [own, ...sections];
    const losses = {
      text: readings.find(({ loss }) => loss)?.loss ?? this.session.backend.outputLoss,
      links: readings.some((each) => each.hasForgottenLinks && each.lines.some(hasLink)) ? FORGOTTEN_LINKS : undefined,
    };
    return new Screen({ ...frame.state, content, losses });
  }
}
