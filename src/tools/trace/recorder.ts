import { StringDecoder } from 'node:string_decoder';
import { differencesOf, sequencesFor } from '../../emulator/color-replies.js';
import type { PipedStream } from '../../screen/cells/content.js';
import { type Grid, MAX_SIZE } from '../../screen/cells/grid.js';
import { widthsOf } from '../../screen/cells/width.js';
import type { Redactor } from '../../screen/masks/redact.js';
import type { Theme } from '../../screen/render/theme.js';
import type { SessionReader, Size } from '../../session/session.js';
import type { SessionEvent } from '../../session/state/events.js';
import { redactorOf, withoutArguments } from '../../session/state/secrets.js';
import { describeExit } from '../../support/exit-status.js';
import { shared } from '../../support/shared.js';
import { TextLog } from '../../support/text-log.js';
import { saveCast } from '../runs/records.js';
import { type Cast, PIPE_CODES } from './cast.js';
import { CLEAR_SCREEN, StepLog } from './step-log.js';
import { toCastEvents, type TraceEvent } from './to-cast-events.js';

interface RecordedEvent {
  readonly timeMs: number;
  readonly code: string;
  /** For a call and its input, the number of that call. 0 for every other event. */
  readonly action: number;
  /** The event's data ends at this offset in the segment's log, and starts at the previous event's `end`. */
  end: number;
  readonly grid: Grid | undefined;
}

/** One part of the recording. */
interface Segment {
  /** The screen that the segment starts from. Undefined for the first segment. */
  readonly start: (Size & { readonly paint: string; readonly grid: Grid; readonly stepsBefore: number }) | undefined;
  readonly events: RecordedEvent[];
  readonly log: TextLog;
}

/** The size limit of a segment. The recording keeps only the current segment and the one before it. */
const SEGMENT_BYTES = 500_000;
const BYTES_PER_EVENT = 64;
const MOST_INPUT_CHARACTERS = 4096;

/** The events of a segment, without the input of calls that sent a secret. */
function eventsOf({ events, log }: Segment, secretActions: ReadonlySet<number>): TraceEvent[] {
  return events.flatMap(({ timeMs, code, end, action, grid }, index): TraceEvent[] => {
    const data = log.read(events[index - 1]?.end ?? 0, end);
    if (!secretActions.has(action)) return [{ timeMs, code, data, grid }];
    return code === 'i' ? [] : [{ timeMs, code, data: code === 'm' ? withoutArguments(data) : data, grid }];
  });
}

type PipeDecoders = Record<PipedStream, StringDecoder>;

function toEvent(event: SessionEvent, decoders: PipeDecoders): [code: string, data: string] | undefined {
  switch (event.type) {
    case 'piped':
      return [PIPE_CODES[event.stream], decoders[event.stream].write(event.bytes)];
    case 'output':
      return ['o', event.text];
    case 'input':
      return ['i', event.text.slice(0, MOST_INPUT_CHARACTERS)];
    case 'resize':
      return ['r', `${event.cols}x${event.rows}`];
    case 'theme':
      return ['o', sequencesFor(event.theme)];
    case 'action':
      return ['m', event.label];
    case 'assertion':
      return ['m', `${event.pass ? 'passed' : 'FAILED'}: ${event.label}`];
    case 'exit':
      return ['m', describeExit(event.status)];
    default:
      return undefined;
  }
}

/** Keeps the last part of what happened in a terminal. It holds no environment variables. */
export class TraceRecorder {
  readonly #session: SessionReader;
  readonly #firstSize: Size;
  readonly #firstTheme: Theme;
  readonly #startedAt: number;
  readonly #steps = new StepLog();
  readonly #decoders: PipeDecoders = { stdout: new StringDecoder(), stderr: new StringDecoder() };
  #previous: Segment | undefined;
  #current: Segment = { start: undefined, events: [], log: new TextLog() };

  constructor(session: SessionReader) {
    this.#session = session;
    this.#firstSize = session.size;
    this.#firstTheme = session.engine.replies.colors.base;
    this.#startedAt = session.clock.now();
    session.subscribe((event) => this.#record(event));
  }

  cast(title: string, redactor: Redactor): Cast {
    const secretActions = this.#session.secrets.read().actions;
    const segments = this.#previous ? [this.#previous, this.#current] : [this.#current];
    const { start } = this.#previous ?? this.#current;
    const recorded = segments.flatMap((segment) => eventsOf(segment, secretActions));
    if (start) {
      const timeMs = recorded[0]?.timeMs ?? 0;
      recorded.unshift(
        ...this.#steps.eventsOfFirst(start.stepsBefore, timeMs, secretActions),
        { timeMs, code: 'r', data: `${start.cols}x${start.rows}` },
        { timeMs, code: 'o', data: CLEAR_SCREEN + start.paint },
        { timeMs, code: 'm', data: 'earlier output was dropped', grid: start.grid },
      );
    }
    const originMs = start ? (recorded[0]?.timeMs ?? 0) : 0;
    const events = toCastEvents(recorded, this.#grid, originMs, redactor);
    const widths = widthsOf(this.#session.options);
    const { cols, rows } = start ?? this.#firstSize;
    const command = redactor.text(this.#session.name);
    return { cols, rows, title: redactor.text(title), command, widths, theme: this.#firstTheme, events };
  }

  /** A trace has one theme, so it shows a later one as colours that the program has set. */
  get #grid(): Grid {
    const { engine } = this.#session;
    const { grid, state } = engine.screen();
    const hasFirstTheme = engine.replies.colors.base === this.#firstTheme;
    return hasFirstTheme ? grid : { ...grid, colors: differencesOf(state.theme, this.#firstTheme) };
  }

  #record(event: SessionEvent): void {
    const { engine, clock, isClosed } = this.#session;
    const entry = isClosed ? undefined : toEvent(event, this.#decoders);
    if (!entry) return;
    const [code, data] = entry;
    const { events, log } = this.#current;
    log.append(data);
    const timeMs = clock.now() - this.#startedAt;
    const action = event.type === 'action' || event.type === 'input' ? this.#session.input.actionCount : 0;
    const last = events.at(-1);
    const grid = code === 'm' ? this.#grid : undefined;
    if (code === 'o' && last?.code === 'o' && engine.history.isFlooded) last.end = log.length;
    else events.push({ timeMs, code, action, end: log.length, grid });
    if (grid) this.#steps.add({ timeMs, label: data, action, grid });
    // A new segment starts between two paints, if it can.
    const mostBytes = engine.paintingMsLeft === 0 ? SEGMENT_BYTES : 2 * SEGMENT_BYTES;
    if (log.length + events.length * BYTES_PER_EVENT >= mostBytes) this.#startSegment();
  }

  #startSegment(): void {
    const { engine } = this.#session;
    const { cols, rows } = this.#session.size;
    const size = { cols, rows: Math.min(rows, MAX_SIZE) };
    // Reuse the oldest log, so that a flood of output does not create garbage.
    const log = this.#previous?.log ?? new TextLog();
    log.keep(0);
    this.#previous = this.#current;
    const start = { ...size, paint: engine.repaint(), grid: this.#grid, stepsBefore: this.#steps.count };
    this.#current = { start, events: [], log };
  }
}

interface Trace {
  readonly recorder: TraceRecorder;
  /** A closed terminal's trace keeps this path, since a message may already have named it. */
  finalPath?: string;
}

const traces = shared('traces', () => new WeakMap<SessionReader, Trace>());

export const recorderOf = (session: SessionReader): TraceRecorder | undefined => traces.get(session)?.recorder;

/** Writes a terminal's trace, and returns its path. */
export function saveTrace(session: SessionReader, title: string, key: string, redactor: Redactor): string | undefined {
  const trace = traces.get(session);
  const cast = trace?.recorder.cast(title, redactor);
  if (!trace || !cast) return undefined;
  const path = saveCast(cast, `${key} ${session.id}`, trace.finalPath);
  if (session.isClosed) trace.finalPath = path;
  return path;
}

/** Starts recording a new terminal. Outside a runner, `trace: 'on'` saves the trace when the terminal closes. */
export function startTrace(session: SessionReader): void {
  const { trace } = session.options;
  if (trace === 'off') return;
  traces.set(session, { recorder: new TraceRecorder(session) });
  if (session.scope || trace !== 'on') return;
  session.subscribe((event) => event.type === 'close' && saveTrace(session, session.name, '', redactorOf([session])));
}
