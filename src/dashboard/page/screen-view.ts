import { rowFromStyledLine } from '../../golden/styled-line.js';
import { drawCursor } from '../../render/paint.js';
import { rowToSvg, wrapSvg } from '../../render/svg.js';
import { itemAt } from '../../support/required.js';
import type { Pane } from '../pane.js';

/** A live picture of a pane, in which only the rows that changed are drawn again. */
export class ScreenView {
  readonly #host: HTMLElement;
  #drawn: Pane | undefined;

  constructor(host: HTMLElement) {
    this.#host = host;
  }

  draw(pane: Pane): void {
    const { cols, rows, theme, widths } = pane.info;
    const drawn = this.#drawn?.info === pane.info ? this.#drawn : undefined;
    if (!drawn) this.#host.innerHTML = wrapSvg(cols, rows, theme, '<g></g>'.repeat(rows + 1));
    const groups = this.#host.querySelectorAll('g');
    for (const [row, line] of pane.lines.entries()) {
      if (line !== (drawn?.lines[row] ?? '')) {
        itemAt(groups, row).innerHTML = rowToSvg(rowFromStyledLine(line, cols, widths), row, theme);
      }
    }
    itemAt(groups, rows).innerHTML = pane.info.state === 'running' ? drawCursor(pane.cursor, undefined, theme) : '';
    this.#drawn = pane;
  }
}
