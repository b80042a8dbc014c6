// Workarounds for small bugs in xterm.
import { COLOR_FIELD, type Core, type Params, WHITE_UNDERLINE, type XtermBuffer } from './internals.js';

/** Erasing above from the last column touches the line below the cursor, and throws when there is none. */
export function fixErasing(core: Core): void {
  const handler = core._inputHandler;
  for (const prefix of ['', '?']) {
    handler._parser.registerCsiHandler({ ...(prefix && { prefix }), final: 'J' }, ({ params }) => {
      const { active } = core.buffers;
      const { x } = active;
      if (params[0] !== 1 || x + 1 < core.cols) return false;
      active.x = 0;
      handler.eraseInDisplay({ params: [1] }, prefix === '?');
      handler.eraseInLine({ params: [2] }, prefix === '?');
      active.x = x;
      return true;
    });
  }
}

/** xterm ignores rapid blinking (SGR 6). Treat it as normal blinking, as most terminals do. */
export function fixBlinking({ _inputHandler: { _parser: parser } }: Core): void {
  parser.registerCsiHandler({ final: 'm' }, (list) => {
    const { params, length } = list;
    for (let at = 0; at < length; at++) {
      const code = params[at];
      if (code === 6) {
        params[at] = 5;
      } else if ((code === 38 || code === 48 || code === 58) && !list.hasSubParams(at)) {
        at += params[at + 1] === 2 ? 4 : 2;
      }
    }
    return false;
  });
}

/** `2:R:G:B` becomes `2:0:R:G:B`, with the colour space that the long form has. */
function withColorSpace(subParams: Int32Array | null): Int32Array | null {
  const isShortForm = subParams?.length === 4 && subParams[0] === 2;
  return isShortForm ? Int32Array.of(2, 0, ...subParams.subarray(1)) : subParams;
}

/** In `38:2:R:G:B`, which other terminals accept, xterm reads the red value as a colour space and shifts the rest. */
export function fixShortColors({ _inputHandler: handler }: Core): void {
  const extractColor = handler._extractColor.bind(handler);
  handler._extractColor = (list, index, pen) => {
    if (!list.hasSubParams(index)) return extractColor(list, index, pen);
    const longForm: Params = {
      params: list.params,
      length: list.length,
      hasSubParams: (at) => list.hasSubParams(at),
      getSubParams: (at) => withColorSpace(list.getSubParams(at)),
    };
    return extractColor(longForm, index, pen);
  };
}

/** xterm stores a white underline as it stores the default colour. */
export function fixWhiteUnderlines({ _inputHandler: handler }: Core): void {
  const extractColor = handler._extractColor.bind(handler);
  handler._extractColor = (list, index, pen) => {
    const usedCount = extractColor(list, index, pen);
    const isWhite = list.params[index] === 58 && pen.extended.underlineColor === COLOR_FIELD;
    if (isWhite) pen.extended.underlineColor = WHITE_UNDERLINE;
    return usedCount;
  };
}

export function fixResizedBuffer(buffer: XtermBuffer, rows: number): void {
  // A resize queues housekeeping on the global timers, which would outlive the test.
  buffer._memoryCleanupQueue.clear();
  const { lines } = buffer;
  // An alternate screen that is not in use does not shrink, and would later keep the spare rows as scrollback.
  if (lines.length === 0) {
    lines.maxLength = rows;
    return;
  }
  // With little scrollback, rewrapping can leave the viewport hanging over the last line.
  const excess = Math.max(buffer.ybase + rows - lines.maxLength, 0);
  buffer.ybase -= excess;
  buffer.ydisp = buffer.ybase;
  buffer.y = Math.min(buffer.y + excess, rows - 1);
  while (lines.length < buffer.ybase + rows) lines.push(buffer.getBlankLine());
}
