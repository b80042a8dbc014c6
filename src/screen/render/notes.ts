// Tells in a few lines what the text of a screen leaves out, for a reader who cannot see its colours.
import { getOrCreate, maxBy } from '../../support/collections.js';
import { visible } from '../../support/text.js';
import { type Grid, type Row, type Run, runsOf, styleAt } from '../cells/grid.js';
import { lookOf } from '../cells/look.js';
import { contrastOf } from './contrast.js';
import { colorsOf } from './paint.js';
import type { Theme } from './theme.js';

interface Piece extends Run {
  readonly row: number;
  /** Its colour and that behind it, as they are drawn. */
  readonly ink: string;
  readonly paper: string;
  /** Whether it has a letter or a digit. Programs hide brackets and bars on purpose, and their style says little. */
  readonly isText: boolean;
  readonly isUnreadable: boolean;
}

/** Pieces that look alike. */
interface Group {
  readonly pieces: Piece[];
  readonly rows: Set<number>;
  cellCount: number;
}

/** White on the themes' blue, as many dialogs have it, is just above this. */
const LEAST_READABLE_CONTRAST = 1.9;
/** What covers more rows is a panel or a kind of text, and does not point at anything. */
const MOST_ROWS_OF_A_MARK = 4;
const MOST_BACKGROUNDS = 4;
const MOST_STYLED_ROWS = 8;
const MOST_UNREADABLE = 5;
const MOST_CHARACTERS = 40;

/** Most rows stay as they are from one snapshot to the next. */
const knownRows = new WeakMap<Row, { readonly row: number; readonly theme: Theme; readonly pieces: Piece[] }>();

function pieceOf({ col, width, text, style }: Run, row: number, theme: Theme): Piece {
  const { ink, paper } = colorsOf(style, theme);
  const isText = !style.hidden && /[\p{L}\p{N}]/u.test(text);
  const isUnreadable = isText && contrastOf(ink, paper) < LEAST_READABLE_CONTRAST;
  return { col, width, text, style, row, ink, paper, isText, isUnreadable };
}

function piecesOf(cells: Row, row: number, theme: Theme): Piece[] {
  const known = knownRows.get(cells);
  if (known?.row === row && known.theme === theme) return known.pieces;
  const pieces = runsOf(lookOf(cells)).map((run) => pieceOf(run, row, theme));
  knownRows.set(cells, { row, theme, pieces });
  return pieces;
}

function quoteShort(text: string): string {
  const characters = Array.from(text.trim().replace(/ {2,}/g, ' '));
  const kept = characters.slice(0, MOST_CHARACTERS).join('');
  return `"${visible(kept)}${characters.length > MOST_CHARACTERS ? '…' : ''}"`;
}

const andMore = (count: number): string[] => (count > 0 ? [`and ${count} more`] : []);

function groupsOf(pieces: readonly Piece[], keyOf: (piece: Piece) => string): Map<string, Group> {
  const groups = new Map<string, Group>();
  for (const piece of pieces) {
    const group = getOrCreate(groups, keyOf(piece), (): Group => ({ pieces: [], rows: new Set(), cellCount: 0 }));
    group.pieces.push(piece);
    group.rows.add(piece.row);
    group.cellCount += piece.width;
  }
  return groups;
}

/** The groups that cover the fewest rows come first. That with the most weight is the norm, and is left out. */
function rareGroups(groups: ReadonlyMap<string, Group>, weightOf: (group: Group) => number): Group[] {
  const all = [...groups.values()];
  const norm = all.length > 0 ? maxBy(all, weightOf) : undefined;
  return all.filter((group) => group !== norm).sort((a, b) => a.rows.size - b.rows.size);
}

function describeRow({ pieces }: Group, row: number): string {
  const own = pieces.filter((piece) => piece.row === row);
  const isJoined = (index: number): boolean =>
    own[index]?.col === (own[index - 1]?.col ?? 0) + (own[index - 1]?.width ?? 0);
  const text = own.map((piece, index) => (isJoined(index) ? piece.text : ` ${piece.text}`)).join('');
  return text.trim() === '' ? `row ${row}, col ${own[0]?.col} (blank)` : `row ${row} ${quoteShort(text)}`;
}

function describeBackground(group: Group): string {
  const rows = [...group.rows];
  const style = group.pieces[0]?.style;
  const name = style?.inverse ? 'inverse' : `on ${style?.bg}`;
  if (rows.length > MOST_ROWS_OF_A_MARK) {
    return `Background (${name}): ${rows.length} rows from ${rows[0]} to ${rows.at(-1)}`;
  }
  return `Highlighted (${name}): ${rows.map((row) => describeRow(group, row)).join('; ')}`;
}

/** A single inverse cell is how many programs draw their caret. */
function saysSomething({ pieces }: Group): boolean {
  return pieces.some(({ isText, width, style }) => isText || (width === 1 && style.inverse));
}

/** Whether a piece has one other colour above and below it. */
function isIsland({ row, col, width, paper }: Piece, grid: Grid, theme: Theme): boolean {
  const [above, below] = [grid.rows[row - 1], grid.rows[row + 1]].map(
    (cells) => cells && colorsOf(styleAt(cells, col + (width >> 1)), theme).paper,
  );
  return above !== undefined && above === below && above !== paper;
}

/** A dialog may mark its choice with the very colour that lies around the dialog, so an island of that counts apart. */
function backgroundsOf(pieces: readonly Piece[], grid: Grid, theme: Theme): Group[] {
  const byPaper = groupsOf(pieces, ({ paper }) => paper);
  const norm = maxBy([...byPaper.values()], ({ cellCount }) => cellCount);
  function keyOf(piece: Piece): string {
    const isOfPanel = piece.paper !== theme.background && byPaper.get(piece.paper) === norm;
    return isOfPanel && piece.isText && isIsland(piece, grid, theme) ? `${piece.paper} island` : piece.paper;
  }
  const rare = rareGroups(groupsOf(pieces, keyOf), ({ cellCount }) => cellCount);
  return rare.filter(saysSomething).slice(0, MOST_BACKGROUNDS);
}

/** Of two styles that are on as many rows, the plain one is the norm. */
const commonnessOf = ({ rows, pieces }: Group): number => rows.size + (pieces[0]?.style.words ? 0 : 0.5);

function describeStyles(pieces: readonly Piece[]): string[] {
  const texts = pieces.filter(({ isText }) => isText);
  const byStyle = groupsOf(texts, ({ style }) => style.words);
  const marks = rareGroups(byStyle, commonnessOf).filter(({ rows }) => rows.size <= MOST_ROWS_OF_A_MARK);
  const places = marks.flatMap((group) => {
    const name = group.pieces[0]?.style.words || 'plain';
    return Array.from(group.rows, (row) => `${describeRow(group, row)} ${name}`);
  });
  if (places.length === 0) return [];
  return [`Styled: ${[...places.slice(0, MOST_STYLED_ROWS), ...andMore(places.length - MOST_STYLED_ROWS)].join('; ')}`];
}

function describeUnreadable(pieces: readonly Piece[]): string[] {
  const faint = pieces.filter(({ isUnreadable }) => isUnreadable);
  if (faint.length === 0) return [];
  const places = faint
    .slice(0, MOST_UNREADABLE)
    .map(({ row, text, ink, paper }) => `row ${row} ${quoteShort(text)} ${ink} on ${paper}`);
  return [`Unreadable: ${[...places, ...andMore(faint.length - places.length)].join('; ')}`];
}

export const hasUnreadableText = (grid: Grid, theme: Theme): boolean =>
  grid.rows.some((cells, row) => piecesOf(cells, row, theme).some(({ isUnreadable }) => isUnreadable));

function describeCursor({ cursor }: Grid): string {
  return cursor?.visible ? `Cursor: row ${cursor.row}, col ${cursor.col}` : 'Cursor: hidden';
}

/** What is highlighted, what has a rare style, what cannot be read, and where the cursor is. */
export function notesOn(grid: Grid, theme: Theme): string[] {
  const pieces = grid.rows.flatMap((cells, row) => piecesOf(cells, row, theme));
  const backgrounds = backgroundsOf(pieces, grid, theme);
  const highlighted = new Set(
    backgrounds.flatMap((group) => (group.rows.size > MOST_ROWS_OF_A_MARK ? [] : group.pieces)),
  );
  return [
    ...backgrounds.map(describeBackground),
    ...describeStyles(pieces.filter((piece) => !highlighted.has(piece))),
    ...describeUnreadable(pieces),
    describeCursor(grid),
  ];
}
