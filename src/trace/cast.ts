// Traces are asciicast v2 files, with what ttysnap needs to replay them exactly under `ttysnap` in the header.
import { assertCols, assertRows } from '../grid/grid.js';
import type { Widths } from '../grid/width.js';
import { assertTheme, type Theme } from '../render/theme.js';
import { messageOf } from '../support/errors.js';
import type { Problem } from '../support/problem.js';
import { isRecord } from '../support/validate.js';

/** Seconds since the start; `o` output, `i` input, `r` resize or `m` marker; and the data. */
export type CastEvent = readonly [time: number, code: string, data: string];

export interface Cast {
  readonly cols: number;
  readonly rows: number;
  readonly title: string;
  readonly widths: Widths;
  readonly theme: Theme | undefined;
  readonly events: readonly CastEvent[];
}

const FORMAT = 1;

export function printCast({ cols, rows, title, widths, theme, events }: Cast): string {
  const colors = theme && { fg: theme.foreground, bg: theme.background, palette: theme.palette.slice(0, 16).join(':') };
  const header = {
    version: 2,
    width: cols,
    height: rows,
    title,
    theme: colors,
    ttysnap: { format: FORMAT, widths, theme },
  };
  return [header, ...events].map((line) => `${JSON.stringify(line)}\n`).join('');
}

export function looksLikeCast(text: string): boolean {
  return /^\s*\{.*"(?:version|width)"/.test(text.slice(0, 4096));
}

function parseHeader(line: string): Omit<Cast, 'events'> {
  const header: unknown = JSON.parse(line);
  if (!isRecord(header) || header.version !== 2) throw new Error('ttysnap reads only asciicast version 2');
  const own = isRecord(header.ttysnap) ? header.ttysnap : {};
  if (Number(own.format) > FORMAT) throw new Error('it is in a newer format, so upgrade ttysnap');
  assertCols(header.width, 'its width');
  assertRows(header.height, 'its height');
  if (own.theme !== undefined) assertTheme(own.theme, 'its theme');
  return {
    cols: header.width as number,
    rows: header.height as number,
    title: typeof header.title === 'string' ? header.title : '',
    widths: own.widths === 'codepoint' ? 'codepoint' : 'grapheme',
    theme: isRecord(own.theme) ? (own.theme as unknown as Theme) : undefined,
  };
}

function parseEvent(line: string): CastEvent {
  const event: unknown = JSON.parse(line);
  if (!Array.isArray(event) || event.map((field) => typeof field).join() !== 'number,string,string') {
    throw new Error('it is not an event');
  }
  if (event[1] === 'r') {
    const [cols, rows] = String(event[2]).split('x').map(Number);
    assertCols(cols, 'its width');
    assertRows(rows, 'its height');
  }
  return event as unknown as CastEvent;
}

/** Reads as much of a trace as is whole. */
export function parseCast(text: string, file: string): { cast: Cast | undefined; problems: Problem[] } {
  const events: CastEvent[] = [];
  const problems: Problem[] = [];
  let header: Omit<Cast, 'events'> | undefined;
  for (const [index, raw] of text.split(/\r\n|\r|\n/).entries()) {
    const line = raw.trim();
    if (line === '') continue;
    try {
      if (header) events.push(parseEvent(line));
      else header = parseHeader(line);
    } catch (error) {
      const reason =
        (error as Error).name === 'SyntaxError' ? 'it is cut off or is not JSON' : messageOf(error).replace(/\.$/, '');
      problems.push({ file, line: index + 1, reason: `this line of the trace cannot be read: ${reason}` });
      if (!header || problems.length === 10) break;
    }
  }
  return { cast: header && { ...header, events }, problems };
}
