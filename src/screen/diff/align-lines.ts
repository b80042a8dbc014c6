import { getOrCreate } from '../../support/collections.js';
import type { Row } from '../cells/grid.js';
import type { RowPair } from './align.js';

// Pairs the lines of two transcripts, which may be far too long for the table of `align.ts`. At each difference, it
// finds the nearest lines that are equal again. That takes linear time, and is seldom more than the fewest edits.

interface Skip {
  readonly old: number;
  readonly current: number;
}

/** How many lines of each side come before the nearest pair of equal lines with text. */
function skipToEqual(oldLines: readonly Row[], lines: readonly Row[], oldStart: number, start: number): Skip {
  const rest = { old: oldLines.length - oldStart, current: lines.length - start };
  const oldOffsets = new Map<string, number>();
  const offsets = new Map<string, number>();
  for (let offset = 0; offset < Math.max(rest.old, rest.current); offset++) {
    const oldText = oldLines[oldStart + offset]?.text ?? '';
    const text = lines[start + offset]?.text ?? '';
    if (oldText !== '') getOrCreate(oldOffsets, oldText, () => offset);
    if (text !== '') getOrCreate(offsets, text, () => offset);
    const inCurrent = offsets.get(oldText);
    const inOld = oldOffsets.get(text);
    if (inCurrent !== undefined) return { old: offset, current: inCurrent };
    if (inOld !== undefined) return { old: inOld, current: offset };
  }
  return rest;
}

/** The blank lines that both sides have just before their equal lines are equal too. */
function skipToEqualOrBlank(oldLines: readonly Row[], lines: readonly Row[], oldStart: number, start: number): Skip {
  let { old, current } = skipToEqual(oldLines, lines, oldStart, start);
  while (
    old > 0 &&
    current > 0 &&
    oldLines[oldStart + old - 1]?.text === '' &&
    lines[start + current - 1]?.text === ''
  ) {
    old--;
    current--;
  }
  return { old, current };
}

export function alignLines(oldLines: readonly Row[], lines: readonly Row[]): RowPair[] {
  const pairs: RowPair[] = [];
  let oldRow = 0;
  let row = 0;
  while (oldRow < oldLines.length || row < lines.length) {
    const isEqual = oldLines[oldRow]?.text === lines[row]?.text;
    const skip = isEqual ? { old: 1, current: 1 } : skipToEqualOrBlank(oldLines, lines, oldRow, row);
    const edited = Math.min(skip.old, skip.current);
    for (let offset = 0; offset < edited; offset++) pairs.push({ oldRow: oldRow + offset, row: row + offset });
    for (let offset = edited; offset < skip.old; offset++) pairs.push({ oldRow: oldRow + offset });
    for (let offset = edited; offset < skip.current; offset++) pairs.push({ row: row + offset });
    oldRow += skip.old;
    row += skip.current;
  }
  return pairs;
}
