// Traces are asciicast v2 files, with what ttysnap needs to replay them exactly under `ttysnap` in the header.
// Version 3, which asciinema writes, is read too.
import type { PipedStream } from '../../screen/cells/content.js';
import { assertCols, assertRows } from '../../screen/cells/grid.js';
import { ALL_WIDTHS, type WidthModel } from '../../screen/cells/width.js';
import { assertTheme, type Theme } from '../../screen/render/theme.js';
import { messageOf } from '../../support/errors.js';
import type { Problem } from '../../support/problem.js';
import { isRecord } from '../../support/validate.js';
import { parseScreenEvent } from './live-screens.js';

/**
 * Seconds since the start, a code, and the data. The codes are `o` output, `i` input, `r` resize and `m` marker.
 * ttysnap adds codes that players ignore: `s` for the screen that the test saw, and those in `PIPE_CODES`.
 */
export type CastEvent = readonly [time: number, code: string, data: string];

export interface Cast {
  readonly cols: number;
  readonly rows: number;
  readonly title: string;
  /** The command line of the terminal, or `''`. */
  readonly command: string;
  readonly widths: WidthModel;
  readonly theme: Theme | undefined;
  readonly events: readonly CastEvent[];
}

export const PIPE_CODES: Readonly<Record<PipedStream, string>> = { stdout: '1', stderr: '2' };

const FORMAT = 1;

export function printCast({ cols, rows, title, command, widths, theme, events }: Cast): string {
  const colors = theme && { fg: theme.foreground, bg: theme.background, palette: theme.palette.slice(0, 16).join(':') };
  const header = {
    version: 2,
    width: cols,
    height: rows,
    title,
    command,
    theme: colors,
    ttysnap: { format: FORMAT, widths, theme },
  };
  return [header, ...events].map((line) => `${JSON.stringify(line)}\n`).join('');
}

export function looksLikeCast(text: string): boolean {
  return /^\s*\{.*"(?:version|width)"/.test(text.slice(0, 4096));
}

interface Header extends Omit<Cast, 'events'> {
  readonly version: 2 | 3;
}

function parseHeader(line: string): Header {
  const header: unknown = JSON.parse(line);
  if (!isRecord(header) || (header.version !== 2 && header.version !== 3)) {
    throw new Error('ttysnap reads only asciicast versions 2 and 3');
  }
  const term = isRecord(header.term) ? header.term : {};
  const size = header.version === 3 ? term : { cols: header.width, rows: header.height };
  const own = isRecord(header.ttysnap) ? header.ttysnap : {};
  if (Number(own.format) > FORMAT) throw new Error('it is in a newer format, so upgrade ttysnap');
  assertCols(size.cols, 'its width');
  assertRows(size.rows, 'its height');
  if (own.theme !== undefined) assertTheme(own.theme, 'its theme');
  return {
    version: header.version,
    cols: size.cols as number,
    rows: size.rows as number,
    title: typeof header.title === 'string' ? header.title : '',
    command: typeof header.command === 'string' ? header.command : '',
    widths: ALL_WIDTHS.find((widths) => widths === own.widths) ?? 'grapheme',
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
  if (event[1] === 's') parseScreenEvent(String(event[2]));
  return event as unknown as CastEvent;
}

/** Version 3 counts each time from the event before, and has an event for the exit. */
function fromVersion3([interval, code, data]: CastEvent, previousTime: number): CastEvent {
  const time = previousTime + interval;
  return code === 'x' ? [time, 'm', `exited with code ${data}`] : [time, code, data];
}

/** Reads as much of a trace as is intact. */
export function parseCast(text: string, file: string): { cast: Cast | undefined; problems: Problem[] } {
  const events: CastEvent[] = [];
  const problems: Problem[] = [];
  let header: Header | undefined;
  for (const [index, raw] of text.split(/\r\n|\r|\n/).entries()) {
    const line = raw.trim();
    const isComment = header?.version === 3 && line.startsWith('#');
    if (line === '' || isComment) continue;
    try {
      if (!header) header = parseHeader(line);
      else if (header.version === 2) events.push(parseEvent(line));
      else events.push(fromVersion3(parseEvent(line), events.at(-1)?.[0] ?? 0));
    } catch (error) {
      const reason =
        (error as Error).name === 'SyntaxError' ? 'it is cut off or is not JSON' : messageOf(error).replace(/\.$/, '');
      problems.push({ file, line: index + 1, reason: `this line of the trace cannot be read: ${reason}` });
      if (!header || problems.length === 10) break;
    }
  }
  if (!header) return { cast: undefined, problems };
  const { version: _, ...settings } = header;
  return { cast: { ...settings, events }, problems };
}
