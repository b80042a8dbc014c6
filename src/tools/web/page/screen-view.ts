// The one view of a screen, for diffs, reports, traces and the dashboard. Its text can be selected and copied.
import { type Grid, makeRow, type Row, type Span } from '../../../screen/cells/grid.js';
import { drawImages } from '../../../screen/render/draw-images.js';
import { FONT_STYLE, rowToHtml } from '../../../screen/render/html.js';
import { drawCursor, drawRow } from '../../../screen/render/paint.js';
import { CELL_HEIGHT, CELL_WIDTH, pathOfSpans } from '../../../screen/render/shapes.js';
import { type Theme, themeOf } from '../../../screen/render/theme.js';
import { getOrCreate } from '../../../support/collections.js';
import { element } from './dom.js';

/** `readable` shrinks a screen only so far, and then scrolls. A `thumbnail` always fits. */
export type Sizing = 'readable' | 'thumbnail';

export interface Decoration {
  /** Cells to outline. */
  readonly marks?: readonly Span[];
  /** Cells to fade. */
  readonly veil?: readonly Span[];
}

const PADDING = 8;
const NARROWEST_CELL = 6;
/** The share of the view that stays to the left of a column that is scrolled to, and as much to the right. */
const SIDE_MARGIN = 0.15;

const widthOf = (cols: number): number => cols * CELL_WIDTH + 2 * PADDING;

/** The widths, in pixels, between which a screen can be read without scrolling. */
export function readableWidths(cols: number): { least: number; most: number } {
  return { least: Math.ceil((widthOf(cols) * NARROWEST_CELL) / CELL_WIDTH), most: widthOf(cols) };
}

/** Our renderers escape all text from a screen, so their markup is safe to insert. */
function createRow(row: Row, theme: Theme): HTMLElement {
  // The blanks at the end would be copied with the text.
  const end = row.chars.findLastIndex((char) => char !== ' ') + 1;
  const text = rowToHtml(makeRow(row.chars.slice(0, end), row.styles.slice(0, end)), theme);
  const drawing = drawRow(row, 0, theme);
  const innerHTML = (drawing && `<svg aria-hidden="true">${drawing}</svg>`) + (text || '<br>');
  return element('div', { className: 'row', innerHTML });
}

export class ScreenView {
  readonly node: HTMLElement;
  readonly #rows = element('div');
  readonly #images = element('div', { className: 'top' });
  readonly #top = element('div', { className: 'top' });
  readonly #sheet = element('div', { className: 'sheet' }, this.#images, this.#rows, this.#top);
  readonly #leastZoom: number;
  #nodesByRow = new Map<Row, HTMLElement[]>();
  #theme: Theme | undefined;
  #cols: number = 1;
  #zoom: number = 1;
  #drawnImages: string = '';
  /** If the screen is wider than its container, this mark is scrolled into view. */
  #markToReveal: Span | undefined;

  constructor(sizing: Sizing = 'readable') {
    this.node = element('div', { className: `screen ${sizing}` }, this.#sheet);
    this.#sheet.style.cssText = FONT_STYLE;
    this.#leastZoom = sizing === 'readable' ? NARROWEST_CELL / CELL_WIDTH : 1 / CELL_HEIGHT;
    // Fitting changes the view's height, which must not happen while the browser reports sizes.
    new ResizeObserver(() => requestAnimationFrame(() => this.#fit())).observe(this.node);
  }

  /** Row objects from the previous draw are not drawn again. */
  draw(grid: Grid, terminalTheme: Theme, { marks = [], veil = [] }: Decoration = {}): void {
    const theme = themeOf(grid, terminalTheme);
    if (theme !== this.#theme) this.#nodesByRow.clear();
    this.#theme = theme;
    this.#placeRows(grid.rows, theme);
    this.#placeImages(drawImages(grid, theme));
    const layers = [
      drawCursor(grid.cursor, grid.rows[grid.cursor?.row ?? 0], theme),
      veil.length > 0 ? `<path class="veil" d="${pathOfSpans(veil)}" fill="${theme.background}"/>` : '',
      marks.length > 0 ? `<path class="marks" d="${pathOfSpans(marks)}"/>` : '',
    ];
    this.#top.innerHTML = `<svg aria-hidden="true">${layers.join('')}</svg>`;
    this.#sheet.style.background = theme.background;
    if (grid.cols === this.#cols) return;
    this.#cols = grid.cols;
    [this.#markToReveal] = marks;
    this.#sheet.style.width = `${widthOf(grid.cols)}px`;
    this.#fit();
  }

  rowNode(row: number): Element | undefined {
    return this.#rows.children[row];
  }

  /** How many columns are in sight after `revealCol`, from that one on. Infinite if the whole screen is. */
  get colsInSight(): number {
    const { clientWidth, scrollWidth } = this.node;
    return scrollWidth > clientWidth ? (clientWidth * (1 - 2 * SIDE_MARGIN)) / (CELL_WIDTH * this.#zoom) : Infinity;
  }

  revealCol(col: number): void {
    this.node.scrollLeft = (col * CELL_WIDTH + PADDING) * this.#zoom - this.node.clientWidth * SIDE_MARGIN;
  }

  /** Skips unchanged markup, since a reinserted image is decoded again and flickers. */
  #placeImages(markup: string): void {
    if (markup !== this.#drawnImages) this.#images.innerHTML = `<svg aria-hidden="true">${markup}</svg>`;
    this.#drawnImages = markup;
  }

  #placeRows(rows: readonly Row[], theme: Theme): void {
    const nodesByRow = new Map<Row, HTMLElement[]>();
    const nodes = rows.map((row) => {
      const node = this.#nodesByRow.get(row)?.shift() ?? createRow(row, theme);
      getOrCreate(nodesByRow, row, () => []).push(node);
      return node;
    });
    this.#nodesByRow = nodesByRow;
    const wanted = new Set<Element>(nodes);
    for (const old of Array.from(this.#rows.children).filter((child) => !wanted.has(child))) old.remove();
    let next = this.#rows.firstElementChild;
    for (const node of nodes) {
      if (node === next) next = node.nextElementSibling;
      else this.#rows.insertBefore(node, next);
    }
  }

  #fit(): void {
    const room = this.node.clientWidth;
    if (room === 0) return;
    // Rows with a fractional height in pixels would show seams.
    const fitting = Math.floor((CELL_HEIGHT * room) / widthOf(this.#cols)) / CELL_HEIGHT;
    this.#zoom = Math.max(Math.min(fitting, 1), this.#leastZoom);
    this.#sheet.style.zoom = String(this.#zoom);
    if (this.#markToReveal === undefined) return;
    const { col } = this.#markToReveal;
    if (widthOf(col + 1) * this.#zoom > room) this.revealCol(col);
    this.#markToReveal = undefined;
  }
}
