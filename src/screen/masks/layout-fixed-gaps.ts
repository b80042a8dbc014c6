// Lays out a line that holds a value replaced by a ready-made mask. One screen cannot show whether a gap is fixed or is
// padding, so each gap beside a value becomes one blank, and a border keeps its column. Goldens depend on these rules.
import { itemAt } from '../../support/collections.js';
import type { Row } from '../cells/grid.js';
import { blankLook, PLAIN } from '../cells/style.js';
import { type EditedCell, fitTo, isBlank, type LineEdit, type LinePosition } from './splice.js';

const BARS = new Set('│┃║╎╏┆┇┊┋|');
/** What a box's top or bottom edge is drawn with, and where such an edge ends. */
const EDGE_LINES = new Set('─━═╌╍┄┅┈┉');
const CORNERS = new Set('┌╭┏╔└╰┗╚┐╮┓╗┘╯┛╝├┣╠┤┫╣┬┳╦┴┻╩┼╋╬');
const OPENING_BRACKETS = new Set('([{');
const CLOSING_BRACKETS = new Set(')]}');

const isBoxDrawing = (char: string): boolean => /^[\u2500-\u257f]$/.test(char);
const isValue = (cell: EditedCell | undefined): boolean => cell?.standsInFor?.layout === 'fixed gaps';
const isEdgeLine = (cell: EditedCell | undefined): boolean => EDGE_LINES.has(cell?.char ?? '') && !cell?.standsInFor;

export const isBar = (char: string | undefined): boolean => BARS.has(char ?? '');

/** Distinguishes a border from a bar in running text, which moves with the length of a value. */
class Borders {
  readonly #lines: readonly Row[];
  readonly #editedLines = new Set<number>();
  readonly #known = new Map<string, boolean>();

  constructor(lines: readonly Row[], edits: readonly LineEdit[]) {
    this.#lines = lines;
    for (const { firstLine, lastLine } of edits) {
      for (let line = firstLine; line <= lastLine; line++) this.#editedLines.add(line);
    }
  }

  includes({ char, from, standsInFor }: EditedCell): boolean {
    if (!from || standsInFor) return false;
    if (CORNERS.has(char)) return this.#endsEdge(from);
    if (!isBar(char)) return false;
    const { chars } = itemAt(this.#lines, from.line);
    const first = chars.findIndex((each) => each !== ' ');
    const last = chars.findLastIndex((each) => each !== ' ');
    const isInBox = isBar(chars[first]) && isBar(chars[last]);
    if (isBoxDrawing(char) && (isInBox || from.col === first || from.col === last)) return true;
    return this.#known.get(`${from.line},${from.col}`) ?? this.#followColumn(from);
  }

  /** Whether a corner ends a box's edge. A tree's branch is also drawn with a corner, but has no edge before it. */
  #endsEdge({ line, col }: LinePosition): boolean {
    const edgeStart = itemAt(this.#lines, line).chars.findIndex((char) => EDGE_LINES.has(char));
    if (edgeStart < 0 || edgeStart > col) return false;
    return [line - 1, line + 1].some((index) => isBoxDrawing(this.#lines[index]?.chars[col] ?? ' '));
  }

  /** Bars in edited lines may line up by chance, so a border must continue into an unedited line or end in a corner. */
  #followColumn({ line, col }: LinePosition): boolean {
    const charIn = (index: number): string => this.#lines[index]?.chars[col] ?? ' ';
    const provesNothing = (index: number): boolean => this.#editedLines.has(index) && isBar(charIn(index));
    let above = line;
    let below = line;
    while (provesNothing(above)) above--;
    while (provesNothing(below)) below++;
    const isBorder = [charIn(above), charIn(below)].some((char) => isBoxDrawing(char) || char === '|' || char === '+');
    for (let index = above + 1; index < below; index++) this.#known.set(`${index},${col}`, isBorder);
    return isBorder;
  }
}

/** Whether a gap is between a bracket and a value. Such padding disappears when the value is long. */
function isInsideBrackets(before: EditedCell, after: EditedCell): boolean {
  return (OPENING_BRACKETS.has(before.char) && isValue(after)) || (isValue(before) && CLOSING_BRACKETS.has(after.char));
}

interface Word {
  readonly gapBefore: readonly EditedCell[];
  readonly cells: EditedCell[];
}

function wordsIn(cells: readonly EditedCell[]): Word[] {
  const words: Word[] = [];
  let gap: EditedCell[] = [];
  for (const cell of cells) {
    if (isBlank(cell)) {
      gap.push(cell);
      continue;
    }
    if (gap.length > 0 || words.length === 0) words.push({ gapBefore: gap, cells: [] });
    itemAt(words, -1).cells.push(cell);
    gap = [];
  }
  return words;
}

function gapBetween(left: Word, right: Word): readonly EditedCell[] {
  if (!left.cells.some(isValue) && !right.cells.some(isValue)) return right.gapBefore;
  if (isInsideBrackets(itemAt(left.cells, -1), itemAt(right.cells, 0))) return [];
  return [{ char: ' ', style: itemAt(right.gapBefore, 0).style }];
}

/** The cells from the first character to the last, with one blank for each gap beside a word that holds a value. */
function collapseGaps(cells: readonly EditedCell[]): EditedCell[] {
  const words = wordsIn(cells);
  return words.flatMap((word, index) => [
    ...(index > 0 ? gapBetween(itemAt(words, index - 1), word) : []),
    ...word.cells,
  ]);
}

/** Keeps the indentation, unless the first word holds a value, which may be right-aligned. */
function indentOf(cells: readonly EditedCell[], text: readonly EditedCell[], hasLeftBorder: boolean): EditedCell[] {
  const firstGap = text.findIndex(isBlank);
  const firstWord = firstGap < 0 ? text : text.slice(0, firstGap);
  const textStart = cells.findIndex((cell) => !isBlank(cell));
  if (!firstWord.some(isValue)) return cells.slice(0, textStart);
  return hasLeftBorder ? [{ char: ' ', style: PLAIN }] : [];
}

/** A blank to pad with. It takes the style of the text, because a long value may leave no padding to copy. */
function blankAfter(cells: readonly EditedCell[]): EditedCell {
  return { char: ' ', style: blankLook(cells.findLast((cell) => !cell.standsInFor)?.style ?? PLAIN) };
}

/** The character and style that fill an edge. Undefined if they vary, as in a progress bar. */
function edgeLineIn(cells: readonly EditedCell[]): EditedCell | undefined {
  const [first, ...others] = cells.filter(isEdgeLine);
  if (!first || others.some(({ char, style }) => char !== first.char || style.words !== first.style.words)) return;
  return { char: first.char, style: first.style };
}

/** Lays out the cells between two borders. `width` is undefined if there is no right border. */
function layOutPart(
  cells: readonly EditedCell[],
  hasLeftBorder: boolean,
  width: number | undefined,
): readonly EditedCell[] {
  if (!cells.some(isValue)) return cells;
  const text = collapseGaps(cells);
  const indented = [...indentOf(cells, text, hasLeftBorder), ...text];
  return width === undefined ? indented : fitTo(width, indented, blankAfter(indented));
}

/** Lays out the cells before a corner. A title may be anywhere in an edge, so each run of line counts as a gap. */
function layOutEdge(cells: readonly EditedCell[], hasLeftBorder: boolean, width: number): readonly EditedCell[] {
  const line = edgeLineIn(cells);
  if (!line || !cells.some(isValue)) return layOutPart(cells, hasLeftBorder, width);
  const title = cells.filter((cell, index) => !isEdgeLine(cell) || !isEdgeLine(cells[index - 1]));
  return fitTo(width, title, line);
}

function layOutLine(cells: readonly EditedCell[], borders: Borders): EditedCell[] {
  const parts: (readonly EditedCell[])[] = [];
  let start = 0;
  let length = 0;
  for (const [index, cell] of cells.entries()) {
    if (!cell.from || !borders.includes(cell)) continue;
    const layOut = CORNERS.has(cell.char) ? layOutEdge : layOutPart;
    const part = layOut(cells.slice(start, index), start > 0, cell.from.col - length);
    parts.push(part, [cell]);
    length += part.length + 1;
    start = index + 1;
  }
  parts.push(layOutPart(cells.slice(start), start > 0, undefined));
  return parts.flat();
}

/** Applies the fixed-gap layout to each edit that holds a value. */
export function fixGaps(lines: readonly Row[], edits: readonly LineEdit[]): LineEdit[] {
  const borders = new Borders(lines, edits);
  return edits.map((edit) => (edit.cells.some(isValue) ? { ...edit, cells: layOutLine(edit.cells, borders) } : edit));
}
