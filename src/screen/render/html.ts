import { type Grid, type Row, runsOf } from '../cells/grid.js';
import { withoutCoveredText } from '../cells/images.js';
import { drawImages } from './draw-images.js';
import { colorsOf, drawCursor, drawRow, escapeMarkup, FONT_SIZE, FONTS, piecesOf } from './paint.js';
import { CELL_HEIGHT, CELL_WIDTH } from './shapes.js';
import { type Theme, themeOf } from './theme.js';

/** The CSS that makes any monospace font fit the cells. */
export const FONT_STYLE: string = `font:${FONT_SIZE}px/${CELL_HEIGHT}px ${FONTS};letter-spacing:calc(${CELL_WIDTH}px - 1ch);font-variant-ligatures:none`;

/** HTML for the text of one row, with each piece sized to its cells. */
export function rowToHtml(cells: Row, theme: Theme): string {
  const row = withoutCoveredText(cells);
  let html = '';
  for (const run of runsOf(row)) {
    const { style } = run;
    const font = `${style.bold ? ';font-weight:bold' : ''}${style.italic ? ';font-style:italic' : ''}`;
    for (const { kind, width, text } of piecesOf(row, run)) {
      const color = kind === 'shape' ? 'transparent' : colorsOf(style, theme).ink;
      const box = `display:inline-block;vertical-align:top;height:${CELL_HEIGHT}px;width:${width * CELL_WIDTH}px`;
      const align = kind === 'glyph' ? ';text-align:center' : '';
      html += `<span style="${box}${align};color:${color}${font}">${style.hidden ? ' '.repeat(width) : escapeMarkup(text)}</span>`;
    }
  }
  return html;
}

/** A self-contained fragment: text that can be selected, over a drawing of backgrounds, boxes and lines. */
export function toHtml(grid: Grid, terminalTheme: Theme): string {
  const theme = themeOf(grid, terminalTheme);
  const width = grid.cols * CELL_WIDTH;
  const height = grid.rows.length * CELL_HEIGHT;
  const drawing = grid.rows.map((row, index) => drawRow(row, index, theme)).join('');
  const cursor = drawCursor(grid.cursor, grid.rows[grid.cursor?.row ?? 0], theme);
  return (
    `<div class="ttysnap" style="box-sizing:content-box;width:${width}px;padding:8px;border-radius:4px;background:${theme.background};position:relative">` +
    `<svg aria-hidden="true" width="${width}" height="${height}" style="position:absolute">${drawImages(grid, theme)}${drawing}${cursor}</svg>` +
    `<pre style="position:relative;margin:0;padding:0;background:none;${FONT_STYLE}">${grid.rows.map((row) => rowToHtml(row, theme)).join('\n')}</pre></div>`
  );
}
