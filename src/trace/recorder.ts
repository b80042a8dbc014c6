import { describeExit } from '../backend/exit-status.js';
import { resolveTheme } from '../render/theme.js';
import type { SessionEvent } from '../session/events.js';
import type { Session } from '../session/session.js';
import { now } from '../support/clock.js';
import { shared } from '../support/shared.js';
import { TextLog } from '../support/text-log.js';
import type { Cast, CastEvent } from './cast.js';

/** A stretch of the record, and the screen that it starts from. */
interface Segment {
  readonly from: (Session['size'] & { readonly paint: string }) | undefined;
  /** The data of each event ends at this offset in the log. */
  readonly events: [time: number, code: string, end: number][];
  readonly log: TextLog;
}

/** The record is the current segment and the one before it. */
const SEGMENT_BYTES = 500_000;
const LONGEST_INPUT = 4096;

function toEvent(event: SessionEvent): [code: string, data: string] | undefined {
  switch (event.type) {
    case 'output':
      return ['o', event.text];
    case 'input':
      return ['i', event.text.slice(0, LONGEST_INPUT)];
    case 'resize':
      return ['r', `${event.cols}x${event.rows}`];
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
  readonly #session: Session;
  readonly #size: Session['size'];
  readonly #startedAt: number = now();
  #segments: Segment[] = [{ from: undefined, events: [], log: new TextLog() }];

  constructor(session: Session) {
    this.#session = session;
    this.#size = session.size;
    session.subscribe((event) => this.#record(event));
  }

  cast(title: string): Cast {
    const { from } = this.#segments[0]!;
    const events = this.#segments.flatMap(({ log, events: all }) =>
      all.map(([time, code, end], index): CastEvent => [time, code, log.read(all[index - 1]?.[2] ?? 0, end)]),
    );
    const start = from ? (events[0]?.[0] ?? 0) : 0;
    const opening: CastEvent[] = from
      ? [
          [0, 'm', 'earlier output was dropped'],
          [0, 'o', from.paint],
        ]
      : [];
    const { widths = 'grapheme', theme } = this.#session.options;
    const { cols, rows } = from ?? this.#size;
    const timed = events.map(([time, code, data]): CastEvent => [Math.round((time - start) * 1000) / 1e6, code, data]);
    return { cols, rows, title, widths, theme: resolveTheme(theme), events: [...opening, ...timed] };
  }

  #record(event: SessionEvent): void {
    const entry = this.#session.isClosed ? undefined : toEvent(event);
    if (!entry) return;
    const segment = this.#segments.at(-1)!;
    segment.log.append(entry[1]);
    const { engine, size } = this.#session;
    const last = segment.events.at(-1);
    if (entry[0] === 'o' && last?.[1] === 'o' && engine.history.isFlooded) last[2] = segment.log.length;
    else segment.events.push([now() - this.#startedAt, entry[0], segment.log.length]);
    // A new segment starts between two paints, if it can.
    if (segment.log.length + segment.events.length * 64 < SEGMENT_BYTES * (engine.paintingMsLeft === 0 ? 1 : 2)) return;
    const log = this.#segments.length === 2 ? this.#segments[0]!.log : new TextLog();
    log.keep(0);
    this.#segments = [segment, { from: { ...size, paint: engine.repaint() }, events: [], log }];
  }
}

/** The recorder of each terminal that has one. */
export const recorders = shared('recorders', () => new WeakMap<Session, TraceRecorder>());
