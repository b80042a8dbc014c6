// Keeps the search away from what is known to end the program, since each new start costs time.
import type { Action } from '../../emulator/input/action.js';
import type { Size } from '../../session/session.js';
import { literal } from '../../support/literal.js';
import { raise } from './boundary.js';
import { atLeast, type Run } from './options.js';

/** An input that has ended the program this often is left out on every screen. */
const MOST_ENDINGS = 8;

export class Detours {
  #floor: Size;
  /** The screens on which each input has ended the program. A screen that moves has a new hash each time. */
  readonly #endings = new Map<string, string[]>();

  constructor(floor: Size) {
    this.#floor = floor;
  }

  stayAbove(size: Size): void {
    this.#floor = atLeast(this.#floor, size);
  }

  noteEnding(action: Action, screen: string): void {
    if (action.call !== 'resize') this.#endings.set(literal(action), [...this.#screensOf(action), screen]);
  }

  allows(action: Action, screen: string): boolean {
    const screens = this.#screensOf(action);
    return screens.length < MOST_ENDINGS && !screens.includes(screen);
  }

  /** A start keeps its window, so that a crash in one that is too small is still found. */
  adapt(run: Run): Run {
    return run.size ? run : raise(run, this.#floor);
  }

  #screensOf(action: Action): string[] {
    return this.#endings.get(literal(action)) ?? [];
  }
}
