import { getOrCreate } from '../../support/collections.js';
import { itemAt } from '../../support/required.js';
import { type Grid, padGrid, padRow, type PipedStream, type Row, type Span } from '../cells/grid.js';
import { withoutImages } from '../cells/images.js';
import { cursorWords, sameRow } from '../cells/look.js';
import { isTranscript } from '../cells/transcript.js';
import { alignLines } from './align-lines.js';
import { alignRows, isEmptyRow, type RowPair } from './align.js';
import type { Change, Comparison } from './change.js';
import { compareImages } from './compare-images.js';
import { compareRows, describeLoneRow } from './compare-rows.js';

function spanOfText(rows: readonly Row[], row: number): Span {
  const lastCol = itemAt(rows, row).chars.findLastIndex((char) => char !== ' ');
  return { row, col: 0, width: Math.max(lastCol + 1, 1) };
}

type Setting = Extract<Change, { kind: 'size' | 'cursor' | 'widths' | 'ending' }>['kind'];

function compareSetting(first: Grid, second: Grid, kind: Setting, describe: (grid: Grid) => string): Change[] {
  const from = describe(first);
  const to = describe(second);
  return from === to ? [] : [{ kind, from, to }];
}

/** A row on one side alone counts only up to that side's last row that is not empty. */
function comparePairs(oldRows: readonly Row[], rows: readonly Row[], pairs: readonly RowPair[]): Comparison {
  const changes: Change[] = [];
  const marks = { before: [] as Span[], after: [] as Span[] };
  const lastOldRow = oldRows.findLastIndex((row) => !isEmptyRow(row));
  const lastRow = rows.findLastIndex((row) => !isEmptyRow(row));
  for (const { oldRow, row } of pairs) {
    if (oldRow !== undefined && row !== undefined) {
      const before = padRow(itemAt(oldRows, oldRow), itemAt(rows, row).chars.length);
      const after = padRow(itemAt(rows, row), before.chars.length);
      if (sameRow(before, after)) continue;
      const comparison = compareRows(before, after, { oldRow, row });
      changes.push(...comparison.changes);
      marks.before.push(...comparison.before);
      marks.after.push(...comparison.after);
    } else if (row !== undefined && row <= lastRow) {
      changes.push({ kind: 'inserted', row, ...describeLoneRow(itemAt(rows, row)) });
      marks.after.push(spanOfText(rows, row));
    } else if (oldRow !== undefined && oldRow <= lastOldRow) {
      changes.push({ kind: 'removed', oldRow, ...describeLoneRow(itemAt(oldRows, oldRow)) });
      marks.before.push(spanOfText(oldRows, oldRow));
    }
  }
  return { changes, ...marks };
}

function spansWithin(grid: Grid, spans: readonly Span[]): Span[] {
  return spans
    .filter((span) => span.row < grid.rows.length && span.col < grid.cols)
    .map((span) => ({ ...span, width: Math.min(span.width, grid.cols - span.col) }));
}

function compareScreens(first: Grid, second: Grid): Comparison {
  const cols = Math.max(first.cols, second.cols);
  const height = Math.max(first.rows.length, second.rows.length);
  const oldRows = padGrid(first, cols, height).rows;
  const rows = padGrid(second, cols, height).rows;
  const cells = comparePairs(oldRows, rows, alignRows(oldRows, rows));
  const changes = [
    ...compareSetting(first, second, 'size', (grid) => `${grid.cols}x${grid.rows.length}`),
    ...compareSetting(first, second, 'widths', (grid) => grid.widths),
    ...cells.changes,
    ...compareSetting(first, second, 'cursor', (grid) => cursorWords(grid.cursor) || 'left out'),
  ];
  return { changes, before: spansWithin(first, cells.before), after: spansWithin(second, cells.after) };
}

const headingIndexes = new WeakMap<Grid, number[]>();

function streamAt(grid: Grid, row: number): PipedStream | undefined {
  const indexes = getOrCreate(headingIndexes, grid, () =>
    grid.rows.flatMap(({ opens }, index) => (opens ? [index] : [])),
  );
  return grid.rows[indexes.findLast((index) => index < row) ?? -1]?.opens;
}

/** Names the stream of a line that came or went, since it may only have moved to another. */
function withSection(change: Change, first: Grid, second: Grid): Change {
  if (change.kind !== 'inserted' && change.kind !== 'removed') return change;
  const stream = change.kind === 'inserted' ? streamAt(second, change.row) : streamAt(first, change.oldRow);
  return stream ? { ...change, styles: [`in ${stream}`, change.styles].filter(Boolean).join(', ') } : change;
}

/** One of the two may be a screen, where a test has changed what it takes its golden of. */
function compareTranscripts(first: Grid, second: Grid): Comparison {
  const cells = comparePairs(first.rows, second.rows, alignLines(first.rows, second.rows));
  const ending = compareSetting(first, second, 'ending', (grid) => grid.ending ?? 'none (a screen)');
  const changes = cells.changes.map((change) => withSection(change, first, second));
  return { ...cells, changes: [...ending, ...changes] };
}

const textOfGrid = (grid: Grid): Grid => ({ ...grid, rows: grid.rows.map(withoutImages) });

export function compare(first: Grid, second: Grid): Comparison {
  const hasTranscript = isTranscript(first) || isTranscript(second);
  const compareText = hasTranscript ? compareTranscripts : compareScreens;
  const text = compareText(textOfGrid(first), textOfGrid(second));
  const images = compareImages(first, second);
  return {
    changes: [...images.map(({ words }): Change => ({ kind: 'image', words })), ...text.changes],
    before: [...images.flatMap(({ before }) => before), ...text.before],
    after: [...images.flatMap(({ after }) => after), ...text.after],
  };
}

/** A rough measure of how far two grids are apart. A change that has no cells, such as the cursor's, counts as one. */
export function countChangedCells(first: Grid, second: Grid): number {
  const { changes, after } = compare(first, second);
  return after.reduce((sum, { width }) => sum + width, changes.length);
}
