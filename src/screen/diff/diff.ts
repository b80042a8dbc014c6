// Finds all differences between two screens or transcripts, for failure messages and reviews.
import { align, type Costs } from '../../support/align.js';
import { itemAt } from '../../support/collections.js';
import { type Content, endingWords, mapRows, type PipedStream, rowsOf, sectionsOf } from '../cells/content.js';
import {
  type Cursor,
  type Grid,
  keptColors,
  padGrid,
  type RedefinedColors,
  type Row,
  type Span,
} from '../cells/grid.js';
import { withoutImages } from '../cells/images.js';
import { trimLine } from '../cells/lines.js';
import { cursorWords, isEmptyRow, lookOf, sameRow } from '../cells/look.js';
import { type Change, changeOfWhole, type Words } from './change.js';
import { diffImages } from './diff-images.js';
import { diffRows } from './diff-rows.js';
import { describeCells } from './wording.js';

// Two edited rows are cheaper than an insertion and a removal, unless one of those is a blank row.
const EDIT_COST = 2;
// Filling or emptying a row costs as much as inserting one. If cheaper, it would be reported in place of an insertion
// or a removal.
const FILL_COST = 3;
const LONE_ROW_COST = 3;
const LONE_BLANK_ROW_COST = 1;

/** The rows of a screen or of one section, and the number of the first. */
interface Part {
  readonly rows: readonly Row[];
  readonly top: number;
  readonly stream: PipedStream | undefined;
  readonly isScreen: boolean;
}

function partsOf(content: Content): Part[] {
  let next = 0;
  return sectionsOf(content).map(({ stream, lines }) => {
    const top = next + (stream ? 1 : 0);
    next = top + lines.length;
    return { rows: lines, top, stream, isScreen: content.kind === 'screen' };
  });
}

function costsOf(oldRows: readonly Row[], rows: readonly Row[]): Costs {
  const wasEmpty = oldRows.map(isEmptyRow);
  const isEmpty = rows.map(isEmptyRow);
  return {
    change: (old, current) => (wasEmpty[old] || isEmpty[current] ? FILL_COST : EDIT_COST),
    remove: (old) => (wasEmpty[old] ? LONE_BLANK_ROW_COST : LONE_ROW_COST),
    insert: (current) => (isEmpty[current] ? LONE_BLANK_ROW_COST : LONE_ROW_COST),
  };
}

/** An inserted or removed row. The description names the stream, since the line may only have moved to another. */
function loneRow({ rows, top, stream, isScreen }: Part, index: number, fate: 'inserted' | 'removed'): Change {
  const cells = itemAt(rows, index);
  const row = top + index;
  const marks = [{ row, col: 0, width: Math.max(cells.chars.findLastIndex((char) => char !== ' ') + 1, 1) }];
  return {
    before: fate === 'removed' ? marks : [],
    after: fate === 'inserted' ? marks : [],
    words(most) {
      const text = describeCells(trimLine(lookOf(cells)), most);
      const news = `${fate}${stream ? ` in ${stream}` : ''}: ${text}`;
      const words = { what: `row ${news}`, line: `row ${row} ${news}`, name: `row ${row}`, subjects: [] };
      return isScreen ? { ...words, loneRow: { fate, row, text } } : words;
    },
  };
}

function inStream(change: Change, stream: PipedStream | undefined): Change {
  if (!stream) return change;
  function words(most?: number): Words {
    const own = change.words(most);
    return { ...own, line: `${stream}, ${own.line}` };
  }
  return { ...change, words };
}

/** Inserted or removed rows after a side's last non-empty row are ignored. */
function diffParts(before: Part, after: Part): Change[] {
  const lastOldRow = before.rows.findLastIndex((row) => !isEmptyRow(row));
  const lastRow = after.rows.findLastIndex((row) => !isEmptyRow(row));
  const textsOf = ({ rows }: Part): string[] => rows.map(({ text }) => text);
  const pairs = align(textsOf(before), textsOf(after), costsOf(before.rows, after.rows));
  return pairs.flatMap(({ old = -1, current = -1 }) => {
    const oldRow = before.rows[old];
    const row = after.rows[current];
    if (!oldRow) return current <= lastRow ? [loneRow(after, current, 'inserted')] : [];
    if (!row) return old <= lastOldRow ? [loneRow(before, old, 'removed')] : [];
    if (sameRow(oldRow, row)) return [];
    const changes = diffRows({ cells: oldRow, number: before.top + old }, { cells: row, number: after.top + current });
    return changes.map((change) => inStream(change, after.stream));
  });
}

function diffSections(before: Content, after: Content): Change[] {
  const oldParts = partsOf(before);
  const parts = partsOf(after);
  const streams = new Set([...oldParts, ...parts].map(({ stream }) => stream));
  return [...streams].flatMap((stream) => {
    const old = oldParts.find((part) => part.stream === stream);
    const current = parts.find((part) => part.stream === stream);
    const none = { rows: [], top: 0, stream, isScreen: false };
    const changes = diffParts(old ?? none, current ?? none);
    return old && current ? changes : [changeOfWhole(`section ${stream} ${old ? 'removed' : 'added'}`), ...changes];
  });
}

function diffSetting(name: string, from: string, to: string): Change[] {
  return from === to ? [] : [changeOfWhole(`${name} ${from} → ${to}`)];
}

function diffCursors(from: Cursor | undefined, to: Cursor | undefined): Change[] {
  const oldWords = cursorWords(from) || 'left out';
  const words = cursorWords(to) || 'left out';
  const hasOnlyMoved = oldWords !== words && from?.visible && to?.visible && from.shape === to.shape;
  if (!hasOnlyMoved) return diffSetting('cursor', oldWords, words);
  const ways: string[] = [];
  if (to.row !== from.row) ways.push(`${to.row > from.row ? 'down' : 'up'} by ${Math.abs(to.row - from.row)}`);
  if (to.col !== from.col) ways.push(`${to.col > from.col ? 'right' : 'left'} by ${Math.abs(to.col - from.col)}`);
  const what = `cursor moved ${ways.join(' and ')}`;
  return [changeOfWhole(what, `${what} (${oldWords} → ${words})`)];
}

function diffColors(old: RedefinedColors, current: RedefinedColors): Change[] {
  const names = new Set([...Object.keys(old), ...Object.keys(current)]);
  return [...names].flatMap((name) =>
    diffSetting(`the terminal's ${name}`, old[name] ?? 'default', current[name] ?? 'default'),
  );
}

function spansWithin(grid: Grid, spans: readonly Span[]): Span[] {
  return spans
    .filter((span) => span.row < grid.rows.length && span.col < grid.cols)
    .map((span) => ({ ...span, width: Math.min(span.width, grid.cols - span.col) }));
}

function diffScreens(first: Grid, second: Grid): Change[] {
  const cols = Math.max(first.cols, second.cols);
  const height = Math.max(first.rows.length, second.rows.length);
  const cells = diffSections(padGrid(first, cols, height), padGrid(second, cols, height));
  const sizeOf = (grid: Grid): string => `${grid.cols}x${grid.rows.length}`;
  return [
    ...diffSetting('size', sizeOf(first), sizeOf(second)),
    ...diffSetting('widths', first.widths, second.widths),
    ...diffColors(keptColors(first), keptColors(second)),
    ...cells.map((each) => ({
      ...each,
      before: spansWithin(first, each.before),
      after: spansWithin(second, each.after),
    })),
    ...diffCursors(first.cursor, second.cursor),
  ];
}

function diffText(before: Content, after: Content): Change[] {
  if (before.kind === 'screen' && after.kind === 'screen') return diffScreens(before, after);
  // One side may be a screen, if the test has switched between snapshotting a screen and a transcript.
  const endingOf = (content: Content): string =>
    content.kind === 'screen' ? 'none (a screen)' : endingWords(content.ending);
  return diffSetting('ending', endingOf(before), endingOf(after)).concat(diffSections(before, after));
}

/** Returns the image changes, and then all other changes from top to bottom. */
export function diff(before: Content, after: Content): Change[] {
  const textOf = (content: Content): Content => mapRows(content, (rows) => rows.map(withoutImages));
  return diffImages(rowsOf(before), rowsOf(after)).concat(diffText(textOf(before), textOf(after)));
}

/** A rough measure of how much two contents differ. A change without cells, such as a cursor move, counts as one. */
export function countChangedCells(before: Content, after: Content): number {
  const widthOf = (change: Change): number => change.after.reduce((sum, { width }) => sum + width, 1);
  return diff(before, after).reduce((sum, change) => sum + widthOf(change), 0);
}
