// Finds text that a program should have erased. A screen may rightly differ after a resize and back, for example when a
// list has scrolled. So only the cells that the program has not written since then count.
import { charAt, type Row, type Span, spansWhere, textOfSpan } from '../../screen/cells/grid.js';
import type { Screen } from '../../screen/screen.js';
import { unwrappedLines } from '../../screen/search/search.js';
import { itemAt } from '../../support/collections.js';
import { escapeRegExp } from '../../support/text.js';

/** A screen, with the rows that have scrolled off above it. */
export interface Sighting {
  readonly screen: Screen;
  readonly scrollback: readonly Row[];
}

type CellTest = (row: number, col: number) => boolean;

const textOf = ({ screen, scrollback }: Sighting): string =>
  unwrappedLines([...scrollback, ...screen.grid.rows]).join('\n');

/** How many times `part` occurs in `text`, not counting occurrences inside a word. */
function countOf(text: string, part: string): number {
  const pattern = new RegExp(String.raw`(?<![\p{L}\p{N}])${escapeRegExp(part)}(?![\p{L}\p{N}])`, 'gu');
  return text.match(pattern)?.length ?? 0;
}

/** Each span of unwritten cells that shows text where the earlier screen had other text, or none. */
function staleSpans(before: Screen, after: Screen, isUnwritten: CellTest): Span[] {
  return after.grid.rows.flatMap((cells, row) => {
    const oldCells = itemAt(before.grid.rows, row);
    const isNewText = (char: string, col: number): boolean => char.trim() !== '' && char !== charAt(oldCells, col);
    return spansWhere(row, after.cols, (col) => isUnwritten(row, col)).flatMap(({ col, width }) => {
      const chars = cells.chars.slice(col, col + width);
      if (!chars.some((char, offset) => isNewText(char, col + offset))) return [];
      const start = chars.findIndex((char) => char !== ' ');
      const end = chars.findLastIndex((char) => char !== ' ') + 1;
      return [{ row, col: col + start, width: end - start }];
    });
  });
}

/** `first` is what the program showed at its start. All three screens have the same size. */
export function findLeftovers(first: Sighting, before: Sighting, after: Sighting, isUnwritten: CellTest): Span[] {
  const spans = staleSpans(before.screen, after.screen, isUnwritten);
  if (spans.length === 0 || after.screen.modes.alternateScreen) return spans;
  // On the normal screen, lines scroll, and a program may print lasting ones. Only an extra copy of its frame is a bug.
  const firstText = textOf(first);
  const oldText = textOf(before);
  const newText = textOf(after);
  return spans.filter((span) => {
    const text = textOfSpan(after.screen.grid.rows, span);
    return countOf(firstText, text) > 0 && countOf(newText, text) > countOf(oldText, text);
  });
}
