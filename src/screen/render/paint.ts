// Shared by the SVG and HTML renderers: the colours of a run, and everything drawn as shapes instead of text.
import { itemAt } from '../../support/collections.js';
import { charAt, type Cursor, type Row, type Run, runsOf, spansWhere, styleAt } from '../cells/grid.js';
import { isImageAt } from '../cells/images.js';
import { type CellStyle, namedUnderlineColor } from '../cells/style.js';
import { CELL_HEIGHT, CELL_WIDTH, pathOfSpans, rect, shapeOf } from './shapes.js';
import { channelsOf, resolveColor, type Theme, toHex } from './theme.js';

export const FONTS = "'DejaVu Sans Mono',Menlo,Consolas,'Liberation Mono',monospace";
export const FONT_SIZE = 15;

/** Escapes text for HTML and XML, in content and in attributes. */
export function escapeMarkup(text: string): string {
  return text
    .replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`)
    .replace(/(?![\n\t])[\p{Cc}\p{Cs}\ufffe\uffff]/gu, '\ufffd');
}

/** The colours in which a style's text and background appear. */
export function colorsOf(style: CellStyle, theme: Theme): { ink: string; paper: string } {
  const colors = [resolveColor(theme, style.fg, 'foreground'), resolveColor(theme, style.bg, 'background')];
  const [ink, paper] = (style.inverse ? colors.reverse() : colors) as [string, string];
  const behind = channelsOf(paper);
  return {
    ink: style.dim ? toHex(channelsOf(ink).map((value, index) => value * 0.6 + itemAt(behind, index) * 0.4)) : ink,
    paper,
  };
}

function lines({ style, col, width }: Run, top: number, theme: Theme): string {
  const { ink } = colorsOf(style, theme);
  const underlineColor = namedUnderlineColor(style);
  const underlineInk = underlineColor ? resolveColor(theme, underlineColor, 'foreground') : ink;
  const x = col * CELL_WIDTH;
  const length = width * CELL_WIDTH;
  const at = (y: number): string => `M${x} ${top + y}h${length}`;
  const stroke = (path: string, color: string, dashes: string = ''): string =>
    `<path d="${path}" fill="none" stroke="${color}"${dashes && ` stroke-dasharray="${dashes}"`}/>`;
  const underlines = {
    single: () => stroke(at(16.5), underlineInk),
    double: () => stroke(at(15.5) + at(17.5), underlineInk),
    curly: () => stroke(`M${x} ${top + 16}${'q2.25 -3 4.5 0t4.5 0'.repeat(width)}`, underlineInk),
    dotted: () => stroke(at(16.5), underlineInk, '1 2'),
    dashed: () => stroke(at(16.5), underlineInk, '6 3'),
  };
  const underline = style.underlineStyle ?? (style.link === null ? null : 'dotted');
  return (
    (underline ? underlines[underline]() : '') +
    (style.overline ? stroke(at(0.5), ink) : '') +
    (style.strikethrough ? stroke(at(9.5), ink) : '')
  );
}

/** SVG for the backgrounds of a row's cells: of those that show an image, or of the others. */
export function drawBackgrounds(
  row: Row,
  index: number,
  theme: Theme,
  cells: 'with images' | 'without images',
): string {
  const isWanted = (col: number): boolean => (styleAt(row, col).tiles !== undefined) === (cells === 'with images');
  let svg = '';
  for (const { style, col: start, width } of runsOf(row)) {
    const { paper } = colorsOf(style, theme);
    if (paper === theme.background) continue;
    const spans = spansWhere(index, width, (offset) => isWanted(start + offset));
    const path = pathOfSpans(spans.map((span) => ({ ...span, col: start + span.col })));
    if (path) svg += `<path d="${path}" fill="${paper}" shape-rendering="crispEdges"/>`;
  }
  return svg;
}

/** SVG for one row's backgrounds, box and block characters, and lines. It goes on top of the images. */
export function drawRow(row: Row, index: number, theme: Theme): string {
  const top = index * CELL_HEIGHT;
  let svg = drawBackgrounds(row, index, theme, 'without images');
  for (const run of runsOf(row)) {
    const { ink } = colorsOf(run.style, theme);
    if (run.style.hidden) continue;
    const paths = new Map<number, string>();
    for (let col = run.col; col < run.col + run.width; col++) {
      if (isImageAt(row, col)) continue;
      const shape = shapeOf(charAt(row, col), col * CELL_WIDTH, top);
      if (shape) paths.set(shape.opacity, (paths.get(shape.opacity) ?? '') + shape.path);
    }
    for (const [opacity, path] of paths) {
      svg += `<path d="${path}" fill="${ink}"${opacity < 1 ? ` opacity="${opacity}"` : ''}/>`;
    }
    svg += lines(run, top, theme);
  }
  return svg;
}

/** SVG for the cursor. A block lets its character show through. */
export function drawCursor(cursor: Cursor | undefined, row: Row | undefined, theme: Theme): string {
  if (!cursor?.visible) return '';
  const x = cursor.col * CELL_WIDTH;
  const y = cursor.row * CELL_HEIGHT;
  const width = CELL_WIDTH * (row?.chars[cursor.col + 1] === '' ? 2 : 1);
  const paths = {
    block: rect(x, y, width, CELL_HEIGHT),
    underline: rect(x, y + CELL_HEIGHT - 2, width, 2),
    bar: rect(x, y, 2, CELL_HEIGHT),
  };
  return `<path d="${paths[cursor.shape]}" fill="${theme.cursor}" opacity="${cursor.shape === 'block' ? 0.5 : 1}"/>`;
}

/** A stretch of a run: printable ASCII, which any monospace font lays out right, or one other character. */
export interface Piece {
  readonly col: number;
  readonly width: number;
  readonly text: string;
  readonly kind: 'ascii' | 'glyph' | 'shape';
}

export function piecesOf(row: Row, run: Run): Piece[] {
  const pieces: Piece[] = [];
  const end = run.col + run.width;
  const isAsciiAt = (col: number): boolean => charAt(row, col).length === 1 && charAt(row, col) <= '~';
  let col = run.col;
  while (col < end) {
    let width = 0;
    while (col + width < end && isAsciiAt(col + width)) width++;
    let kind: Piece['kind'] = 'ascii';
    if (width === 0) {
      kind = shapeOf(charAt(row, col), 0, 0) ? 'shape' : 'glyph';
      width = row.chars[col + 1] === '' ? 2 : 1;
    }
    pieces.push({ col, width, text: row.chars.slice(col, col + width).join(''), kind });
    col += width;
  }
  return pieces;
}
