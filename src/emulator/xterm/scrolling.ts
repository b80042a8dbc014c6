import type { Core, Line, XtermBuffer } from './internals.js';

/**
 * When a full scrollback reuses its oldest row, xterm gives that row two new tables. Each lives long enough to reach
 * the old heap, so memory would grow with a flood. The old tables do no harm, since a cell's flags say what is in use.
 */
function reuseTables(lines: XtermBuffer['lines']): void {
  const recycle = lines.recycle.bind(lines);
  const target = {
    copyFrom(blank: Line): void {
      const line = recycle() as Line;
      if (line._data.length !== blank._data.length) return line.copyFrom(blank);
      line._data.set(blank._data);
      line.isWrapped = blank.isWrapped;
    },
  };
  lines.recycle = () => target;
}

/** Each time that a line feed or a wrap is about to scroll the screen, hands that scroll to `around`. */
export function watchScrolling(core: Core, around: (scroll: () => void) => void): void {
  const scroll = core._bufferService.scroll.bind(core._bufferService);
  let patched: XtermBuffer['lines'] | undefined;
  core._bufferService.scroll = (eraseWith, isWrapped) => {
    // A full reset makes new buffers.
    if (patched !== core.buffers.normal.lines) {
      patched = core.buffers.normal.lines;
      reuseTables(patched);
    }
    around(() => scroll(eraseWith, isWrapped));
  };
}
