import { itemAt } from '../../support/required.js';
import { quote } from '../../support/text.js';
import { type Grid, PIPED_STREAMS, type PipedStream, type Row } from '../cells/grid.js';
import { headingOf, transcriptGrid } from '../cells/transcript.js';
import { startOfImageLines, withImageLines } from './parse-images.js';
import { parseStyledLine } from './styled-line.js';

/** The first line of a transcript's golden, in this or a later format, as the source of a pattern. */
export const TRANSCRIPT_HEADER = String.raw`transcript (?:v\d+ [\w ]*|exit -?\d+|signal \w+|running)`;

/** Closes a transcript that is printed inside an object, where a comma may follow it. */
export const TRANSCRIPT_END = '└';

/** Throws the error for a damaged line. */
export type Fail = (index: number, reason: string) => never;

function parseEnding(header: string, fail: Fail): string {
  if (/^transcript v\d/.test(header)) fail(0, 'it is in a newer format, so upgrade ttysnap');
  const ending = /^transcript (exit (?:0|-?[1-9]\d*)|signal SIG[A-Z\d]+|running)$/.exec(header)?.[1];
  return ending ?? fail(0, `expected a header such as "transcript exit 0", but found ${quote(header)}`);
}

/** Reads transcript format 1 from the tidied lines of a golden. */
export function parseTranscript(lines: readonly string[], fail: Fail): Grid {
  const ending = parseEnding(itemAt(lines, 0), fail);
  const end = lines.at(-1) === TRANSCRIPT_END ? lines.length - 1 : lines.length;
  const imageLines = { start: startOfImageLines(lines, end), end };
  const rows: Row[] = [];
  let streamsLeft: readonly PipedStream[] = PIPED_STREAMS;
  for (let index = 1; index < imageLines.start; index++) {
    const line = itemAt(lines, index);
    const stream = streamsLeft.find((name) => line === `├ ${name}`);
    if (stream) {
      streamsLeft = streamsLeft.slice(streamsLeft.indexOf(stream) + 1);
      rows.push(headingOf(stream));
      continue;
    }
    if (line.startsWith('├')) fail(index, 'the sections are "├ stdout" and "├ stderr", once each and in that order');
    if (!/^│(?: |$)/.test(line)) fail(index, `a line must start with "│ ", but found ${quote(line, 30)}`);
    const row = parseStyledLine(line.slice(2), 'grapheme');
    rows.push(typeof row === 'string' ? fail(index, row) : row);
  }
  return transcriptGrid(withImageLines(rows, lines, imageLines, fail), ending, 'grapheme');
}
