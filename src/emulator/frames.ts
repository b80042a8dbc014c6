import { sameLook } from '../grid/look.js';
import type { Screen } from '../screen/screen.js';
import { now } from '../support/clock.js';

export const MOST_FRAMES = 256;
const MOST_CELLS = 2_000_000;
const REFILL_PER_MS = 0.1;

/** A screen that was shown, and its place in the order of all frames. */
export interface Frame {
  readonly screen: Screen;
  readonly serial: number;
}

/** The bounded history of distinct screens. */
export class FrameHistory {
  readonly frames: Frame[] = [];
  /** Each is told of every new frame. While there is one, no frame is skipped. */
  readonly watchers = new Set<(screen: Screen) => void>();
  serial: number = 0;
  #allowance: number = MOST_FRAMES;
  #refilledAt: number = now();

  add(screen: Screen): void {
    const last = this.frames.at(-1)?.screen;
    if (last && sameLook(last.grid, screen.grid)) return;
    this.#allowance--;
    this.frames.push({ screen, serial: ++this.serial });
    const limit = Math.min(Math.max(MOST_CELLS / (screen.cols * screen.rows), 4), MOST_FRAMES);
    while (this.frames.length > limit) this.frames.shift();
    for (const watcher of this.watchers) watcher(screen);
  }

  /** Whether to copy a screen that nobody has asked for yet. Copying each screen of a flood would halve its speed. */
  get wantsFrames(): boolean {
    return this.#allowance >= 1 || this.watchers.size > 0;
  }

  /** Time earns frames slowly; an input earns a whole history of them. */
  refill(reason: 'time' | 'input'): void {
    const earned = reason === 'input' ? MOST_FRAMES : (now() - this.#refilledAt) * REFILL_PER_MS;
    this.#allowance = Math.min(Math.max(this.#allowance, 0) + earned, MOST_FRAMES);
    this.#refilledAt = now();
  }
}
