// Decides after which actions to wait for a debounce, which the next key would otherwise put off for ever.
import type { Action } from '../../emulator/input/action.js';
import { kindOf } from './finding.js';

/** A program that sleeps between keys gets a pause this often, while it has a timer and shows something new. */
const STEPS_BETWEEN_PAUSES = 15;

export class Pauses {
  readonly #pausedKinds = new Set<string>();
  readonly #screens = new Set<string>();
  #stepsSincePause: number = 0;

  /** Each kind of action gets one long pause. `hasOwnTimer` tells whether the last action, and no ticker, has set a timer. */
  async after(
    action: Action,
    screen: string,
    hasOwnTimer: () => Promise<boolean>,
  ): Promise<'long' | 'short' | undefined> {
    this.#stepsSincePause++;
    const isNewKind = !this.#pausedKinds.has(kindOf(action));
    const mayPause = this.#stepsSincePause >= STEPS_BETWEEN_PAUSES && !this.#screens.has(screen);
    if (!isNewKind && !(mayPause && (await hasOwnTimer()))) return undefined;
    this.#pausedKinds.add(kindOf(action));
    this.#screens.add(screen);
    this.#stepsSincePause = 0;
    return isNewKind ? 'long' : 'short';
  }
}
