// Converts recorded events to the events of a trace, with secrets removed.
import type { Grid } from '../../screen/cells/grid.js';
import type { Redactor } from '../../screen/masks/redact.js';
import { itemAt } from '../../support/collections.js';
import { type CastEvent, PIPE_CODES } from './cast.js';
import { LiveScreenWriter } from './live-screens.js';

export interface TraceEvent {
  readonly timeMs: number;
  readonly code: string;
  readonly data: string;
  /** For a marker, the screen at that moment. */
  readonly grid?: Grid | undefined;
}

const STREAM_CODES = ['o', ...Object.values(PIPE_CODES)];

/** A secret in a stream may be spread over many events, as its echo is. */
function redactedData(events: readonly TraceEvent[], redactor: Redactor): string[] {
  const partsOf = (stream: string): string[] => events.map(({ code, data }) => (code === stream ? data : ''));
  const streams = new Map(STREAM_CODES.map((stream) => [stream, redactor.parts(partsOf(stream))]));
  return events.map(({ code, data }, index) => streams.get(code)?.[index] ?? redactor.text(data));
}

/** Each marker comes after its screen event, and `lastGrid` ends the trace. Times count from `originMs`. */
export function toCastEvents(
  events: readonly TraceEvent[],
  lastGrid: Grid,
  originMs: number,
  redactor: Redactor,
): CastEvent[] {
  const toSeconds = (ms: number): number => Math.round((ms - originMs) * 1000) / 1e6;
  const screens = new LiveScreenWriter();
  const screenEvent = (ms: number, grid: Grid): CastEvent => [toSeconds(ms), 's', screens.write(redactor.grid(grid))];
  const data = redactedData(events, redactor);
  const all = events.flatMap(({ timeMs, code, grid }, index): CastEvent[] => {
    const event: CastEvent = [toSeconds(timeMs), code, itemAt(data, index)];
    return grid ? [screenEvent(timeMs, grid), event] : [event];
  });
  return [...all, screenEvent(events.at(-1)?.timeMs ?? originMs, lastGrid)];
}
