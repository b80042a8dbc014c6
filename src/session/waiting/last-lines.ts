// The end of what a program printed, for a failure whose picture does not show it.
import type { PipedStream } from '../../screen/cells/content.js';
import type { Grid, Row } from '../../screen/cells/grid.js';
import { withoutBlankEnd } from '../../screen/cells/lines.js';
import { readableLines } from '../../screen/cells/piped-text.js';
import { MOST_LINE_CELLS, MOST_PICTURE_ROWS } from '../../screen/render/picture.js';
import { unwrappedLines } from '../../screen/search/search.js';
import { required } from '../../support/collections.js';
import { count, quote, trimBlanks } from '../../support/text.js';
import type { SessionReader } from '../session.js';
import { PipedLines } from '../subjects/piped-lines.js';
import {
  errorLineIn,
  joinFullLines,
  lastWordsIn,
  looksLikeCrash,
  NARROWEST_READABLE_COLS,
} from '../state/last-words.js';

const LAST_LINES = 50;
const LAST_PIPED_BYTES = 64_000;

/** Enough for the last lines, unless they are very long. */
const LAST_ROWS = 1000;

/** Whether the output may hold the echo of something that no message may repeat. */
export function mayEchoSecret({ hidesInput, input }: SessionReader): boolean {
  return hidesInput && input.recentActions.length > 0;
}

/** The last lines of a pipe, which are found without parsing all that came before them. */
export function lastLinesOf(session: SessionReader, stream: PipedStream): readonly Row[] {
  const start = Math.max(required(session.pipes.get(stream)).length - LAST_PIPED_BYTES, 0);
  return readableLines(new PipedLines(session, stream, start).read().lines);
}

function lastLinesOnScreen({ engine, size, output }: SessionReader): string[] {
  // The report of a crash is lost with the alternate screen, or painted over what was there.
  const lastWords = engine.hasUsedAlternateScreen ? lastWordsIn(output, size.cols) : [];
  if (looksLikeCrash(lastWords.join('\n'))) return lastWords;
  const { scrolled, visible } = engine.normalRowsFrom(engine.droppedRows + engine.status.scrollbackRows - LAST_ROWS);
  const lines = unwrappedLines([...scrolled, ...visible]);
  return size.cols < NARROWEST_READABLE_COLS ? joinFullLines(lines, size.cols, '\n') : lines;
}

/** One line on the error with which a program's output ends, if it names one. */
export function describeLastError(session: SessionReader): string[] {
  if (mayEchoSecret(session)) return [];
  const line = errorLineIn(lastWordsIn(session.output, session.size.cols));
  return line === undefined ? [] : [`The last error that it printed: ${quote(line, MOST_LINE_CELLS)}`];
}

function describeLines(source: string, lines: readonly string[], shown: ReadonlySet<string>): string[] {
  const last = lines.slice(0, lines.findLastIndex((line) => line !== '') + 1).slice(-LAST_LINES);
  if (last.every((line) => line === '' || shown.has(line))) return [];
  const cut = (line: string): string => (line.length > MOST_LINE_CELLS ? `${line.slice(0, MOST_LINE_CELLS)}…` : line);
  return [
    `The last ${count(last.length, 'line')} of ${source}:`,
    ...last.map((line) => trimBlanks(`  │ ${cut(line)}`)),
  ];
}

/**
 * The last lines that the program printed, unless the picture of `shown` has them all. Only this shows piped output.
 */
export function describeLastLines(session: SessionReader, shown: Grid): string[] {
  if (mayEchoSecret(session)) return [];
  const isDrawnWhole = withoutBlankEnd(shown.rows).length <= MOST_PICTURE_ROWS;
  const shownLines = new Set(isDrawnWhole ? unwrappedLines(shown.rows) : []);
  const onScreen = session.exitBeforeClose ? describeLines('its output', lastLinesOnScreen(session), shownLines) : [];
  const piped = [...session.pipes.keys()].flatMap((stream) => {
    const lines = lastLinesOf(session, stream).map((line) => line.text);
    return describeLines(`its ${stream}`, lines, shownLines);
  });
  return [...onScreen, ...piped];
}
