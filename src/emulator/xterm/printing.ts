import { advance, stateAfter, type WidthModel } from '../../screen/cells/width.js';
import { BG, type Core, type Line, WIDTH_SHIFT } from './internals.js';

/** In code points. */
export const MOST_CLUSTER_CODE_POINTS = 64;

const codeAt = (data: Uint32Array, index: number): number => data[index] ?? 0;

function leftOfCursor({ buffers: { active } }: Core): [Line, number] {
  const line = active.lines.get(active.ybase + active.y);
  return [line, active.x - (active.x > 1 && line.getWidth(active.x - 1) === 0 ? 2 : 1)];
}

/**
 * Writes plain ASCII that fits its row straight into the cells, which cuts the time for heavy output by a third. The
 * first and last characters still go through xterm, which cleans up any wide character that they split.
 */
function printAscii(
  core: Core,
  print: Core['_inputHandler']['print'],
  data: Uint32Array,
  start: number,
  end: number,
): boolean {
  const { active } = core.buffers;
  const { fg, bg } = core._inputHandler._curAttrData;
  if (end - start < 8 || active.x + end - start > core.cols || bg & BG.extended) return false;
  if (core._charsetService.charset || core.coreService.modes.insertMode) return false;
  for (let at = start; at < end; at++) if (codeAt(data, at) > 0x7e) return false;
  print(data, start, start + 1);
  const cells = active.lines.get(active.ybase + active.y)._data;
  for (let at = start + 1, word = active.x * 3; at < end - 1; at++) {
    cells[word++] = codeAt(data, at) | (1 << WIDTH_SHIFT);
    cells[word++] = fg;
    cells[word++] = bg;
  }
  active.x += end - start - 2;
  print(data, end - 1, end);
  return true;
}

/** Makes printing independent of how the output was split, and calls `before` with the length of each text. */
export function guardPrinting(core: Core, widths: WidthModel, before: (length: number) => void): void {
  const handler = core._inputHandler;
  const print = handler.print.bind(handler);
  handler.print = (data, from, end) => {
    // With wrapping off, what xterm does with a cluster at the edge depends on how much text it is given at once.
    if (
      end - from > 1 &&
      !core.coreService.decPrivateModes.wraparound &&
      data.subarray(from, end).some((code) => code >= 0x300)
    ) {
      for (let at = from; at < end; at++) handler.print(data, at, at + 1);
      return;
    }
    let start = from;
    // xterm forgets the last cluster at every escape sequence, and would give a following accent a cell of its own.
    if (codeAt(data, start) >= 0xa9) {
      const [line, col] = leftOfCursor(core);
      const isWhole = col >= 0 && col + line.getWidth(col) === core.buffers.active.x;
      const state = isWhole ? stateAfter(line.getString(col), widths) : 0;
      handler._parser.precedingJoinState = state;
      if (state === 0) while (start < end && advance(codeAt(data, start), 0, widths) === 0) start++;
      if (start === end) return;
    }
    before(end - start);
    if (!printAscii(core, print, data, start, end)) print(data, start, end);
    if (codeAt(data, end - 1) < 0x300) return;
    const [line, col] = leftOfCursor(core);
    const cluster = line._combined[col];
    if (cluster && cluster.length > MOST_CLUSTER_CODE_POINTS * 2) {
      line._combined[col] = Array.from(cluster).slice(0, MOST_CLUSTER_CODE_POINTS).join('');
    }
  };
}
