// Puts back what shows through transparent images. Format 1 has the image alone in such a cell.
import { type Content, hasStyleWhere, mapRows, rowsOf } from './content.js';
import { makeRow, type Row, styleAt } from './grid.js';
import { IMAGE_CHAR, type StyledCell, withTiles } from './images.js';
import { blankLook, type Style } from './style.js';
import { toColumns, type WidthModel } from './width.js';

function cellUnder({ tiles }: Style): StyledCell | undefined {
  const under = tiles?.[0]?.under;
  return under === 'uncovered' ? undefined : under;
}

/** The cell as it looks: its text and colours, with the images that it held before and those that it holds now. */
export function uncoverCell(cell: StyledCell): StyledCell {
  const under = cellUnder(cell.style);
  const [lowest, ...higher] = cell.style.tiles ?? [];
  if (!under || !lowest) return cell;
  const { tiles: below = [] } = under.style;
  // Without this, two images that swap their order would give the same golden.
  const behind = below.length > 0 ? `${below.length} images` : undefined;
  const tiles = [...below, { ...lowest, under: 'uncovered' as const, behind }, ...higher];
  if (under.char === ' ') return { char: IMAGE_CHAR, style: withTiles(blankLook(under.style), tiles) };
  return { char: under.char, style: withTiles(under.style, tiles) };
}

const hasCoveredCells = (row: Row): boolean => hasStyleWhere(row, (style) => cellUnder(style) !== undefined);

function uncoverRow(row: Row, widths: WidthModel): Row {
  if (!hasCoveredCells(row)) return row;
  const charUnder = (col: number): string | undefined => cellUnder(styleAt(row, col))?.char;
  const isWide = (char: string = ''): boolean => char !== '' && toColumns(char, widths).length === 2;
  function isHalf(col: number): boolean {
    return charUnder(col) === '' ? !isWide(charUnder(col - 1)) : isWide(charUnder(col)) && charUnder(col + 1) !== '';
  }
  const cells = row.chars.map((char, col) => uncoverCell({ char, style: styleAt(row, col) }));
  const chars = cells.map(({ char }, col) => (isHalf(col) ? IMAGE_CHAR : char));
  const styles = cells.map(({ style }) => style);
  return { ...row, ...makeRow(chars, styles, row.wrapped) };
}

/** Returns the same object if nothing is covered. */
export function uncover<Kind extends Content>(content: Kind): Kind {
  if (!rowsOf(content).some(hasCoveredCells)) return content;
  return mapRows(content, (rows) => rows.map((row) => uncoverRow(row, content.widths)));
}
