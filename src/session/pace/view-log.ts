import { differInCaret } from '../../screen/cells/caret.js';
import type { Grid } from '../../screen/cells/grid.js';
import { sameLook } from '../../screen/cells/look.js';
import type { Screen } from '../../screen/screen.js';
import type { View } from '../waiting/subject.js';

const VIEWS_KEPT = 32;

/** The last distinct views of a subject, each with the time at which it appeared. */
export class ViewLog {
  readonly #viewOf: View;
  readonly #views: { readonly screen: Screen; readonly grid: Grid; readonly at: number }[] = [];
  #lastScreen: Screen | undefined;

  constructor(viewOf: View = (screen) => screen.maskedGrid) {
    this.#viewOf = viewOf;
  }

  /** Tells whether the screen replaces one that looked different. */
  add(screen: Screen, time: number): boolean {
    if (screen === this.#lastScreen) return false;
    this.#lastScreen = screen;
    const grid = this.#viewOf(screen);
    const last = this.#views.at(-1);
    if (last && sameLook(last.grid, grid)) return false;
    this.#views.push({ screen, grid, at: time });
    if (this.#views.length > VIEWS_KEPT) this.#views.shift();
    return last !== undefined;
  }

  since(time: number): Grid[] {
    return this.#views.filter(({ at }) => at > time).map(({ grid }) => grid);
  }

  /** The two screens between which the subject has been blinking, slowly enough to settle on each, if it has. */
  blinkPhases(settleMs: number): Screen[] {
    const views = this.#views;
    const lasting = views.filter(({ at }, index) => (views[index + 1]?.at ?? Infinity) - at >= settleMs);
    const [last, previous, earlier] = lasting.toReversed();
    if (!last || !previous) return [];
    const isBlink = differInCaret(last.grid, previous.grid) || (earlier && sameLook(earlier.grid, last.grid));
    return isBlink && !sameLook(last.grid, previous.grid) ? [last.screen, previous.screen] : [];
  }
}
