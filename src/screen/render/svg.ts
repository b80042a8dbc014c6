import { getOrCreate } from '../../support/collections.js';
import { type Grid, type Row, runsOf } from '../cells/grid.js';
import { withoutCoveredText } from '../cells/images.js';
import { drawImages } from './draw-images.js';
import { colorsOf, drawCursor, drawRow, escapeMarkup, FONT_SIZE, FONTS, piecesOf } from './paint.js';
import { CELL_HEIGHT, CELL_WIDTH } from './shapes.js';
import { type Theme, themeOf } from './theme.js';

export const MARGIN = 8;
const BASELINE = 14;

/** One row. Text is pinned to its cells, so that no font can shift it. */
export function rowToSvg(cells: Row, index: number, theme: Theme): string {
  const row = withoutCoveredText(cells);
  let svg = drawRow(row, index, theme);
  for (const run of runsOf(row)) {
    const { style } = run;
    if (style.hidden) continue;
    const font = `${style.bold ? ' font-weight="bold"' : ''}${style.italic ? ' font-style="italic"' : ''}`;
    const shared = `y="${index * CELL_HEIGHT + BASELINE}" fill="${colorsOf(style, theme).ink}"${font}`;
    for (const { kind, col, width, text } of piecesOf(row, run)) {
      if (kind === 'glyph') {
        svg += `<text x="${(col + width / 2) * CELL_WIDTH}" ${shared} text-anchor="middle">${escapeMarkup(text)}</text>`;
      }
      if (kind !== 'ascii') continue;
      for (const { 0: words, index: at } of text.matchAll(/[^ ]+(?: [^ ]+)*/g)) {
        svg += `<text x="${(col + at) * CELL_WIDTH}" ${shared} textLength="${words.length * CELL_WIDTH}">${escapeMarkup(words)}</text>`;
      }
    }
  }
  return svg;
}

/** Returns a function that draws a row at the top of a picture, and remembers the result. */
export function rowDrawer(): (row: Row, theme: Theme) => string {
  const drawn = new Map<Theme, Map<Row, string>>();
  return (row, theme) => {
    const inTheme = getOrCreate(drawn, theme, () => new Map<Row, string>());
    return getOrCreate(inTheme, row, () => rowToSvg(row, 0, theme));
  };
}

/** The size in pixels of the picture of a screen. */
export function pictureSize(cols: number, rows: number): { width: number; height: number } {
  return { width: cols * CELL_WIDTH + 2 * MARGIN, height: rows * CELL_HEIGHT + 2 * MARGIN };
}

export function drawBackground(cols: number, rows: number, theme: Theme): string {
  const { width, height } = pictureSize(cols, rows);
  return `<rect x="${-MARGIN}" y="${-MARGIN}" width="${width}" height="${height}" rx="4" fill="${theme.background}"/>`;
}

/** The `<svg>` element around the drawing of a screen of this size. */
export function wrapSvg(cols: number, rows: number, theme: Theme, body: string): string {
  const { width, height } = pictureSize(cols, rows);
  const size = `width="${width}" height="${height}" viewBox="${-MARGIN} ${-MARGIN} ${width} ${height}"`;
  const background = drawBackground(cols, rows, theme);
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="${FONTS}" font-size="${FONT_SIZE}">${background}${body}</svg>`;
}

export function toSvg(grid: Grid, terminalTheme: Theme): string {
  const theme = themeOf(grid, terminalTheme);
  const rows = grid.rows.map((row, index) => rowToSvg(row, index, theme)).join('\n');
  const cursor = drawCursor(grid.cursor, grid.rows[grid.cursor?.row ?? 0], theme);
  return wrapSvg(grid.cols, grid.rows.length, theme, drawImages(grid, theme) + rows + cursor);
}
