import { type Grid, type Row, visibleChars } from '../cells/grid.js';
import { printImageLine } from '../cells/image-words.js';
import { imagesOf } from '../cells/images.js';
import { withLinkTargets } from '../cells/links.js';
import { cursorWords } from '../cells/look.js';
import { isTranscript, trimTranscript } from '../cells/transcript.js';
import { printStyledLine, protectEnd } from './styled-line.js';

function printTranscriptLine(line: Row): string {
  if (line.opens) return `├ ${line.opens}`;
  const text = protectEnd(printStyledLine(line, 'last text'));
  return text === '' ? '│' : `│ ${text}`;
}

function printTranscript(grid: Grid): string {
  const lines = trimTranscript(withLinkTargets(grid)).rows.map(printTranscriptLine);
  return [`transcript ${grid.ending}`, ...lines, ...imagesOf(grid).map(printImageLine)].join('\n');
}

/** A screen or a transcript in its golden format, which docs/golden-format.md specifies. */
export function printGolden(grid: Grid): string {
  return isTranscript(grid) ? printTranscript(grid) : printScreen(grid);
}

function printScreen(grid: Grid): string {
  const header = [
    `screen ${grid.cols}x${grid.rows.length}`,
    ...(grid.cursor ? [`cursor ${cursorWords(grid.cursor)}`] : []),
    ...(grid.widths === 'codepoint' ? ['widths codepoint'] : []),
  ];
  const styled = grid.rows.map((row) =>
    row.styles.some((style) => style.words !== '') ? printStyledLine(row, 'last style') : '',
  );
  const edge = '─'.repeat(grid.cols);
  return [
    header.join(' '),
    `┌${edge}┐`,
    ...grid.rows.map((row, index) => `│${visibleChars(row).join('')}│${styled[index] ? '*' : ''}`),
    `└${edge}┘`,
    ...styled.filter(Boolean).map((line) => `* ${line}`),
    ...imagesOf(grid).map(printImageLine),
  ].join('\n');
}
