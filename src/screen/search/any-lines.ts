import { itemAt } from '../../support/collections.js';

/**
 * An entry in the array form of `toMatchScreen` that matches zero or more lines.
 *
 * @example
 * await expect(run.transcript).toMatchScreen(['Installing', anyLines, /^Done in/]);
 */
export const anyLines: unique symbol = Symbol.for('ttysnap.anyLines');

export type ExpectedRow = string | RegExp;

/** An expected row or an actual line. */
interface HasText<Text> {
  readonly text: Text;
}

type Wanted = HasText<ExpectedRow>;
type Line = HasText<string>;

const fits = ({ text }: Wanted, line: Line | undefined): boolean =>
  line !== undefined && (typeof text === 'string' ? text === line.text : line.text.search(text) >= 0);

/** The first line from `start` on where the whole block matches, or else the best partial match, if any. */
function placeBlock(block: readonly Wanted[], lines: readonly Line[], start: number): number | undefined {
  let best = { start, fitting: 0 };
  for (let at = start; at < lines.length && best.fitting < block.length; at++) {
    const fitting = block.filter((row, index) => fits(row, lines[at + index])).length;
    if (fitting > best.fitting) best = { start: at, fitting };
  }
  return best.fitting > 0 || block.length === 0 ? best.start : undefined;
}

/** Replaces each `anyLines` with the actual lines that it matches. Patterns must come from `foldPattern`. */
export function fillAnyLines<W extends Wanted, L extends Line>(
  expected: readonly (W | typeof anyLines)[],
  allLines: readonly L[],
): (W | L)[] {
  const length = expected.findLastIndex((row) => row === anyLines || row.text !== '') + 1;
  const blocks: W[][] = [[]];
  for (const row of expected.slice(0, length)) {
    if (row === anyLines) blocks.push([]);
    else itemAt(blocks, -1).push(row);
  }
  const lines = allLines.slice(0, allLines.findLastIndex(({ text }) => text !== '') + 1);
  let filled: (W | L)[] = itemAt(blocks, 0);
  let nextLine = filled.length;
  for (const [index, block] of blocks.entries()) {
    if (index === 0) continue;
    const isLast = index === blocks.length - 1;
    const start = isLast ? lines.length - block.length : placeBlock(block, lines, nextLine);
    // A block that matches nowhere consumes no lines, so that the failure reports it as missing.
    const skipped = lines.slice(nextLine, Math.max(start ?? 0, 0));
    filled = filled.concat(skipped, block);
    if (start !== undefined) nextLine += skipped.length + block.length;
  }
  // The blank rows at the end may have a colour.
  return filled.concat(expected.slice(length) as W[]);
}
