import { type Content, endingWords, rowsOf, type TranscriptContent } from '../cells/content.js';
import { type Grid, type Row, visibleChars } from '../cells/grid.js';
import { imagesOf, printImageLine } from '../cells/images.js';
import { trimTranscript } from '../cells/lines.js';
import { withLinkTargets } from '../cells/links.js';
import { colorWords, cursorWords } from '../cells/look.js';
import { joinsEmoji, widensAmbiguous } from '../cells/width.js';
import { printStyledLine, protectEnd } from './styled-line.js';

/** `screen`, or `screen v2`. */
const kindWords = ({ kind, format }: Content): string => (format === 2 ? `${kind} v2` : kind);

function printTranscriptLine(line: Row): string {
  const text = protectEnd(printStyledLine(line, 'last text'));
  return text === '' ? '│' : `│ ${text}`;
}

function printTranscript(transcript: TranscriptContent): string {
  const { sections } = trimTranscript(withLinkTargets(transcript));
  const body = sections.flatMap(({ stream, lines }) => [stream ? [`├ ${stream}`] : [], lines.map(printTranscriptLine)]);
  const images = imagesOf({ rows: rowsOf(transcript) }).map(printImageLine);
  return [`${kindWords(transcript)} ${endingWords(transcript.ending)}`].concat(...body, images).join('\n');
}

/** A screen or a transcript in its golden format, which docs/formats.md specifies. */
export function printGolden(content: Content): string {
  return content.kind === 'screen' ? printScreen(content) : printTranscript(content);
}

function printScreen(grid: Grid): string {
  const header = [
    `${kindWords(grid)} ${grid.cols}x${grid.rows.length}`,
    grid.cursor && `cursor ${cursorWords(grid.cursor)}`,
    !joinsEmoji(grid.widths) && 'widths codepoint',
    widensAmbiguous(grid.widths) && 'ambiguous 2',
    colorWords(grid),
  ];
  const styled = grid.rows.map((row) =>
    row.styles.some((style) => style.words !== '') ? printStyledLine(row, 'last style') : '',
  );
  const edge = '─'.repeat(grid.cols);
  return [
    header.filter(Boolean).join(' '),
    `┌${edge}┐`,
    ...grid.rows.map((row, index) => `│${visibleChars(row).join('')}│${styled[index] ? '*' : ''}`),
    `└${edge}┘`,
    ...styled.filter(Boolean).map((line) => `* ${line}`),
    ...imagesOf(grid).map(printImageLine),
  ].join('\n');
}
