import { differInCaret } from '../../screen/cells/caret.js';
import type { Content } from '../../screen/cells/content.js';
import { sameLook } from '../../screen/cells/look.js';
import type { Screen } from '../../screen/screen.js';
import type { View } from './goals.js';

const VIEWS_KEPT = 32;

/** The last distinct views of a subject, each with the time at which it appeared. */
export class ViewLog {
  readonly #viewOf: View;
  readonly #views: { readonly screen: Screen; readonly view: Content; readonly at: number }[] = [];
  #lastScreen: Screen | undefined;

  constructor(viewOf: View = (screen) => screen.masked) {
    this.#viewOf = viewOf;
  }

  /** Returns whether the screen replaces one that looked different. */
  add(screen: Screen, time: number): boolean {
    if (screen === this.#lastScreen) return false;
    this.#lastScreen = screen;
    const view = this.#viewOf(screen);
    const last = this.#views.at(-1);
    if (last && sameLook(last.view, view)) return false;
    this.#views.push({ screen, view, at: time });
    if (this.#views.length > VIEWS_KEPT) this.#views.shift();
    return last !== undefined;
  }

  since(time: number): Content[] {
    return this.#views.filter(({ at }) => at > time).map(({ view }) => view);
  }

  /** The two screens that the subject has been blinking between, if it blinks slowly enough to settle on each. */
  blinkPhases(settleMs: number): Screen[] {
    const views = this.#views;
    const lasting = views.filter(({ at }, index) => (views[index + 1]?.at ?? Infinity) - at >= settleMs);
    const [last, previous, earlier] = lasting.toReversed();
    if (!last || !previous) return [];
    const isBlink = differInCaret(last.view, previous.view) || (earlier && sameLook(earlier.view, last.view));
    return isBlink && !sameLook(last.view, previous.view) ? [last.screen, previous.screen] : [];
  }
}
