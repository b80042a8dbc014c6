import { itemAt } from '../../support/collections.js';
import type { Grid, Span } from '../cells/grid.js';
import { isImageAt, spansOfCells } from '../cells/images.js';
import { type StoredImage, storeImages } from '../cells/stored-images.js';
import { drawBackgrounds, escapeMarkup } from './paint.js';
import { CELL_HEIGHT, CELL_WIDTH, pathOfSpans } from './shapes.js';
import type { Theme } from './theme.js';

type Rows = Pick<Grid, 'rows'>;

const UNDECODABLE_COLOR = '#808080';

/** Leaves out cells with text, which would be hard to read on the image's mean colour. */
function spansWithoutText({ rows }: Rows, spans: readonly Span[]): Span[] {
  const cells = spans.flatMap(({ row, col, width }) =>
    Array.from({ length: width }, (_, offset) => ({ row, col: col + offset })),
  );
  return spansOfCells(cells.filter(({ row, col }) => isImageAt(itemAt(rows, row), col)));
}

function drawImage(grid: Rows, { image, spans = [], drawing }: StoredImage): string {
  if (!drawing) {
    const fill = escapeMarkup(image.mean ?? UNDECODABLE_COLOR);
    return `<path d="${pathOfSpans(spansWithoutText(grid, spans))}" fill="${fill}" shape-rendering="crispEdges"/>`;
  }
  const path = pathOfSpans(spans);
  // A page may hold several screens. The id is derived from the shape, so clip paths that share an id are identical.
  const id = `clip${spans.map(({ row, col, width }) => `-${row}-${col}-${width}`).join('')}`;
  const corner = `x="${image.col * CELL_WIDTH + drawing.x}" y="${image.row * CELL_HEIGHT + drawing.y}"`;
  const size = `width="${drawing.width}" height="${drawing.height}" preserveAspectRatio="none"`;
  const picture = `<image data-hash="${escapeMarkup(image.hash)}" ${corner} ${size} clip-path="url(#${id})" href="${escapeMarkup(drawing.href)}"/>`;
  return `<clipPath id="${id}"><path d="${path}"/></clipPath>${picture}`;
}

/** SVG for the images of a grid. An image whose pixels are not available is drawn in its mean colour. */
export function drawImages(grid: Rows, theme: Theme): string {
  const images = storeImages(grid).map((stored) => drawImage(grid, stored));
  if (images.length === 0) return '';
  const backgrounds = grid.rows.map((row, index) => drawBackgrounds(row, index, theme, 'with images'));
  return [...backgrounds, ...images].join('');
}
