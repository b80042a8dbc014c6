// Applies masks. A mask either covers cells, or replaces text and then lays the line out again.
import { getOrCreate, itemAt } from '../../support/collections.js';
import { type Content, mapRows } from '../cells/content.js';
import { type Grid, makeRow, type Row, type Span } from '../cells/grid.js';
import { replaceInLinks } from '../cells/links.js';
import { revealed } from '../cells/look.js';
import type { Region } from '../cells/region.js';
import { PLAIN, type Style } from '../cells/style.js';
import type { TextNeedle } from '../search/marker.js';
import { search } from '../search/search.js';
import { flowInLines, flowOnScreen } from './layout-flowing.js';
import { replaceInPadding } from './layout-padded.js';
import type { TextReplacement } from './splice.js';

/** The character shown in each cell that a mask covers. */
export const MASK_CHAR = '▒';

/** A validated mask, or several masks whose replacements are applied together. */
export type MaskStep =
  | { readonly kind: 'cover text'; readonly needle: TextNeedle }
  | { readonly kind: 'cover rectangle'; readonly region: Region }
  | { readonly kind: 'replace'; readonly replacements: readonly TextReplacement[] };

export function cover(rows: readonly Row[], spans: readonly Span[]): readonly Row[] {
  if (spans.length === 0) return rows;
  const edits = new Map<number, { chars: string[]; styles: Style[] }>();
  for (const { row, col, width } of spans) {
    const original = itemAt(rows, row);
    const { chars, styles } = getOrCreate(edits, row, () => ({
      chars: [...original.chars],
      styles: [...original.styles],
    }));
    if (chars[col] === '') chars[col - 1] = ' ';
    if (chars[col + width] === '') chars[col + width] = ' ';
    chars.fill(MASK_CHAR, col, col + width);
    styles.fill(PLAIN, col, col + width);
  }
  return rows.map((row, index) => {
    const edit = edits.get(index);
    return edit ? { ...row, ...makeRow(edit.chars, edit.styles, row.wrapped) } : row;
  });
}

/** A mask still applies after a resize, so a rectangle that does not fit is clipped instead of throwing. */
function rectangle(grid: Grid, region: Region): Span[] {
  const range = (start: number = 0, length: number = Infinity, size: number): [number, number] => {
    const from = start < 0 ? start + size : start;
    return [Math.max(from, 0), Math.min(from + length, size)];
  };
  const [top, bottom] = range(region.row, region.rows, grid.rows.length);
  const [col, right] = range(region.col, region.cols, grid.cols);
  if (col >= right) return [];
  return Array.from({ length: Math.max(bottom - top, 0) }, (_, index) => ({
    row: top + index,
    col,
    width: right - col,
  }));
}

function coverText(content: Content, needle: TextNeedle): Content {
  const spansIn = (rows: readonly Row[]): Span[] =>
    search(revealed(rows), { text: needle }).flatMap((hit) => hit.spans);
  const covered = mapRows(content, (rows) => cover(rows, spansIn(rows)));
  return replaceInLinks(covered, needle, (match) => MASK_CHAR.repeat(match.length));
}

function replaceInCells(content: Content, replacements: readonly TextReplacement[]): Content {
  if (content.kind === 'transcript') {
    return mapRows(content, (lines) => flowInLines(lines, replacements, content.widths));
  }
  const first = itemAt(replacements, 0);
  const isPadded = first.layout === 'next gap' || first.layout === 'widest gap';
  return isPadded ? replaceInPadding(content, first) : flowOnScreen(content, replacements);
}

export function applyMask(content: Content, step: MaskStep): Content {
  switch (step.kind) {
    case 'cover text':
      return coverText(content, step.needle);
    case 'cover rectangle':
      // A terminal's masks also apply to its transcript, which ignores rectangles. A rectangle passed directly for a
      // transcript has already been rejected.
      return content.kind === 'screen'
        ? { ...content, rows: cover(content.rows, rectangle(content, step.region)) }
        : content;
    case 'replace':
      return step.replacements.reduce(
        (masked, { needle, standIn }) => replaceInLinks(masked, needle, () => standIn),
        replaceInCells(content, step.replacements),
      );
  }
}
