import { type Content, endingWords, layOut, mapRows } from '../cells/content.js';
import { type Grid, gridOfRows, plainRow } from '../cells/grid.js';
import { lookOf } from '../cells/look.js';
import { encodeImages, toDataUrl, withPixels } from '../cells/stored-images.js';
import { toSvg } from '../render/svg.js';
import type { Theme } from '../render/theme.js';
import { embedGolden } from './picture-text.js';
import { printGolden } from './print.js';

/** A transcript's picture ends with its exit status, unless that is 0. Otherwise a new exit code could not be seen. */
function gridOf(content: Content): Grid {
  const grid = layOut(mapRows(content, (rows) => rows.map(lookOf)));
  if (content.kind === 'screen' || content.ending === 'running' || content.ending.code === 0) return grid;
  return gridOfRows([...grid.rows, plainRow(`── ${endingWords(content.ending)} ──`, grid.widths)], grid.widths);
}

/** A golden as an SVG picture. It holds only the pixels that the golden counts, so none that a mask has covered. */
export function printPicture(content: Content, theme: Theme): string {
  const grid = gridOf(content);
  const pixels = Object.fromEntries(Array.from(encodeImages(grid), ([hash, png]) => [hash, toDataUrl(png)]));
  return embedGolden(toSvg(withPixels(grid, pixels), theme), printGolden(content));
}
