import type { Core, Line, XtermBuffer } from './internals.js';

/**
 * When a full scrollback reuses its oldest row, xterm gives that row two new tables. They live long enough to reach the
 * old heap, so heavy output would grow memory. Reusing the old tables is safe: a cell's flags say what is in use.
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

/** Calls `around` whenever a line feed or a wrap is about to scroll the screen. `around` must call `scroll`. */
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
