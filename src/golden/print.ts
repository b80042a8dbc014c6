import { visibleChars, type Grid } from '../grid/grid.js';
import { cursorWords } from '../grid/look.js';
import { printStyledLine } from './styled-line.js';

/** A grid in golden format 1, which docs/golden-format.md specifies. */
export function printGolden(grid: Grid): string {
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
  ].join('\n');
}
