import type { Span } from '../../../screen/cells/grid.js';
import { getOrCreate, itemAt } from '../../../support/collections.js';
import type { ScreenView } from '../../web/page/screen-view.js';

interface Stop {
  readonly node: Element;
  readonly row: number;
  readonly col: number;
}

const LEAST_HEIGHT = 240;
const GAP_BELOW = 16;

/** A stop for each stretch of changed rows. In a screen that scrolls sideways, one for each width of the view. */
function stopsIn(view: ScreenView, marks: readonly Span[]): Stop[] {
  const groups = new Map<string, Span[]>();
  let stretch = 0;
  let lastRow = -Infinity;
  for (const mark of marks.toSorted((a, b) => a.row - b.row || a.col - b.col)) {
    if (mark.row > lastRow + 1) stretch++;
    lastRow = mark.row;
    getOrCreate(groups, `${stretch} ${Math.floor(mark.col / view.colsInSight)}`, () => []).push(mark);
  }
  return [...groups.values()].flatMap((group) => {
    const { row } = itemAt(group, 0);
    const col = group.reduce((least, mark) => Math.min(least, mark.col), Infinity);
    const node = view.rowNode(row);
    return node ? [{ node, row, col }] : [];
  });
}

/** The changes in a pair of screens. The screens scroll in a box of their own, so that the text above stays in sight. */
export class ChangeStops {
  readonly #marksByView = new Map<ScreenView, readonly Span[]>();
  #box: HTMLElement | undefined;
  #caption: Element | undefined;
  #current: Element | undefined;
  #index: number = 0;

  /** If both screens have a stop in the same place, the later call wins. */
  add(view: ScreenView, marks: readonly Span[]): void {
    this.#marksByView.set(view, marks);
  }

  /** The last stop, for changes that are in no cell, such as an exit code. */
  addCaption(caption: Element): void {
    this.#caption = caption;
  }

  scrollIn(box: HTMLElement): void {
    this.#box = box;
  }

  /** Gives the box the rest of the window. */
  fit(): void {
    if (!this.#box) return;
    const top = this.#box.getBoundingClientRect().top + (this.#box.closest('main')?.scrollTop ?? 0);
    this.#box.style.maxHeight = `${Math.max(innerHeight - top - GAP_BELOW, LEAST_HEIGHT)}px`;
  }

  /** Scrolls the box, but only if the first change is out of sight. */
  revealFirst(): void {
    this.fit();
    const [first] = this.#stops;
    const bottom = this.#box?.getBoundingClientRect().bottom ?? Infinity;
    if (first && first.node.getBoundingClientRect().bottom > bottom) this.#goTo(first);
  }

  moveBy(count: number): void {
    const stops = this.#stops;
    this.#index = Math.max(Math.min(this.#index + count, stops.length - 1), 0);
    const stop = stops[this.#index];
    if (!stop) return;
    this.#goTo(stop);
    stop.node.scrollIntoView({ block: 'nearest' });
    for (const view of stop.node === this.#caption ? [] : this.#marksByView.keys()) view.revealCol(stop.col);
  }

  #goTo({ node }: Stop): void {
    this.#current?.classList.remove('current');
    this.#current = node;
    node.classList.add('current');
    const box = this.#box?.getBoundingClientRect();
    if (box) this.#box?.scrollBy(0, node.getBoundingClientRect().top - box.top - box.height / 2);
  }

  get #stops(): Stop[] {
    const byPlace = new Map<string, Stop>();
    for (const [view, marks] of this.#marksByView) {
      for (const stop of stopsIn(view, marks)) {
        byPlace.set(`${stop.row} ${Math.floor(stop.col / view.colsInSight)}`, stop);
      }
    }
    const inCells = [...byPlace.values()].sort((a, b) => a.row - b.row || a.col - b.col);
    return this.#caption ? [...inCells, { node: this.#caption, row: 0, col: 0 }] : inCells;
  }
}
