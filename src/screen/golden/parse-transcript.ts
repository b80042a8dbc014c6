import { itemAt } from '../../support/collections.js';
import { quote } from '../../support/text.js';
import { PIPED_STREAMS, type PipedStream, type TranscriptContent, type TranscriptEnding } from '../cells/content.js';
import type { Row } from '../cells/grid.js';
import { startOfImageLines, withImageLines } from './parse-images.js';
import { parseStyledLine } from './styled-line.js';

/** The RegExp source for the first line of a transcript's golden, in this or a later format. */
export const TRANSCRIPT_HEADER = String.raw`transcript (?:v\d+ [\w -]*|exit -?\d+|signal \w+|running)`;

/** Closes a transcript that is printed inside an object, where a comma may follow it. */
export const TRANSCRIPT_END = '└';

/** Throws the error for a damaged line. */
export type Fail = (index: number, reason: string) => never;

function parseEnding(header: string, fail: Fail): TranscriptEnding {
  if (/^transcript v(?!2 )\d/.test(header)) fail(0, 'it is in a newer format, so upgrade ttysnap');
  const [, code, signal] =
    /^transcript (?:v2 )?(?:exit (0|-?[1-9]\d*)|signal (SIG[A-Z\d]+)|running)$/.exec(header) ??
    fail(0, `expected a header such as "transcript exit 0", but found ${quote(header)}`);
  if (signal !== undefined) return { code: null, signal };
  return code === undefined ? 'running' : { code: Number(code), signal: null };
}

/** Reads a transcript from the tidied lines of a golden. */
export function parseTranscript(lines: readonly string[], fail: Fail): TranscriptContent {
  const ending = parseEnding(itemAt(lines, 0), fail);
  const end = lines.at(-1) === TRANSCRIPT_END ? lines.length - 1 : lines.length;
  const imageLines = { start: startOfImageLines(lines, end), end };
  const ownLines: Row[] = [];
  const piped: { stream: PipedStream; lines: Row[] }[] = [];
  let streamsLeft: readonly PipedStream[] = PIPED_STREAMS;
  for (let index = 1; index < imageLines.start; index++) {
    const line = itemAt(lines, index);
    const stream = streamsLeft.find((name) => line === `├ ${name}`);
    if (stream) {
      streamsLeft = streamsLeft.slice(streamsLeft.indexOf(stream) + 1);
      piped.push({ stream, lines: [] });
      continue;
    }
    if (line.startsWith('├')) fail(index, 'the sections are "├ stdout" and "├ stderr", once each and in that order');
    if (!/^│(?: |$)/.test(line)) fail(index, `a line must start with "│ ", but found ${quote(line, 30)}`);
    const row = parseStyledLine(line.slice(2), 'grapheme');
    (piped.at(-1)?.lines ?? ownLines).push(typeof row === 'string' ? fail(index, row) : row);
  }
  const sections = [{ lines: withImageLines(ownLines, lines, imageLines, fail) }, ...piped];
  const format = itemAt(lines, 0).startsWith('transcript v2 ') ? 2 : 1;
  return { kind: 'transcript', sections, ending, widths: 'grapheme', format };
}
