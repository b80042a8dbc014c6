import type { Span } from '../../../screen/cells/grid.js';
import type { ScreenView } from '../../web/page/screen-view.js';

/** The places in a pair of screens at which a stretch of changed rows begins. */
export class ChangeStops {
  readonly #nodesByRow = new Map<number, Element>();
  #current: number = 0;

  /** If both screens have a stop in the same row, the later call wins. */
  add(view: ScreenView, marks: readonly Span[]): void {
    const rows = new Set(marks.map(({ row }) => row));
    for (const row of rows) {
      const node = view.rowNode(row);
      if (node && !rows.has(row - 1)) this.#nodesByRow.set(row, node);
    }
  }

  /** Scrolls only if the first change is out of sight. */
  revealFirst(): void {
    const bottom = this.#nodes[0]?.getBoundingClientRect().bottom ?? 0;
    if (bottom > innerHeight) this.moveBy(0);
  }

  moveBy(stops: number): void {
    const nodes = this.#nodes;
    nodes[this.#current]?.classList.remove('current');
    this.#current = Math.max(Math.min(this.#current + stops, nodes.length - 1), 0);
    nodes[this.#current]?.classList.add('current');
    nodes[this.#current]?.scrollIntoView({ block: 'center' });
  }

  get #nodes(): Element[] {
    return [...this.#nodesByRow].sort(([a], [b]) => a - b).map(([, node]) => node);
  }
}
