import type { Cursor, Row } from '../../../screen/cells/grid.js';
import { attachImages } from '../../../screen/cells/stored-images.js';
import { rowFromStyledLine } from '../../../screen/golden/styled-line.js';
import type { Theme } from '../../../screen/render/theme.js';
import { getOrCreate } from '../../../support/collections.js';
import { ScreenView, type Sizing } from '../../web/page/screen-view.js';
import type { Pane, PaneInfo } from '../live/pane.js';

type Content = Pick<Pane, 'lines'> & Partial<Pick<Pane, 'images'>>;

/** A screen view of styled lines that keep changing. Lines from the previous draw are reused. */
export class LinesView {
  readonly #view: ScreenView;
  #rowsByLine = new Map<string, Row>();
  #cols: number = 0;

  constructor(sizing: Sizing) {
    this.#view = new ScreenView(sizing);
  }

  get node(): HTMLElement {
    return this.#view.node;
  }

  draw({ lines, images = [] }: Content, { cols, widths }: PaneInfo, theme: Theme, cursor?: Cursor): void {
    const known = cols === this.#cols ? this.#rowsByLine : undefined;
    this.#cols = cols;
    this.#rowsByLine = new Map();
    const rowOf = (line: string): Row =>
      getOrCreate(this.#rowsByLine, line, () => known?.get(line) ?? rowFromStyledLine(line, cols, widths));
    this.#view.draw({ kind: 'screen', cols, widths, cursor, rows: attachImages(lines.map(rowOf), images) }, theme);
  }
}
