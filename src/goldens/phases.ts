// Follows a subject from one settled screen to the next, until one lasts or the screens start to repeat.
import { differInCaret } from '../screen/cells/caret.js';
import type { Content } from '../screen/cells/content.js';
import { sameLook } from '../screen/cells/look.js';
import type { Screen } from '../screen/screen.js';
import type { Outcome, View, WaitRequest } from '../session/pace/goals.js';
import type { Subject } from '../session/subjects/subject.js';
import { wait } from '../session/waiting/wait.js';
import { itemAt } from '../support/collections.js';

/** Long enough for a debounce, a clock tick or a caret blink to happen. */
export const LASTING_MS = 1200;
/** After a screen that has lasted this long, the next may be just a later tick of the same timer, with a little delay. */
const NEARLY_LASTING_MS = 1050;
const LASTING_AFTER_TICK_MS = 1500;

export type ViewRequest = WaitRequest & { readonly view: View };

/** A settled screen. */
export interface Phase {
  readonly outcome: Outcome;
  readonly view: Content;
  /** Whether this phase differs from the previous one by more than a caret. */
  readonly isNews: boolean;
  /** When the screen was seen to have been replaced. */
  endedAt?: number;
}

/** How long a phase was on the screen, or 0 if it still is. */
export function lengthOf({ outcome, endedAt = outcome.stillSince }: Phase): number {
  return endedAt - outcome.stillSince;
}

export class Phases {
  /** Oldest first. No two neighbours look the same. */
  readonly all: Phase[] = [];
  /** The outcome of the wait for the next phase, if the subject was still changing when that wait ended. */
  unsettled: Outcome | undefined;
  readonly #subject: Subject;
  readonly #request: ViewRequest;

  constructor(subject: Subject, request: ViewRequest, first: Outcome) {
    this.#subject = subject;
    this.#request = request;
    this.add(first);
  }

  get last(): Phase {
    return itemAt(this.all, -1);
  }

  /** How long the last phase has to stay. */
  get lastingMs(): number {
    const hasTicked = this.all.some((phase) => lengthOf(phase) >= NEARLY_LASTING_MS);
    return hasTicked ? LASTING_AFTER_TICK_MS : LASTING_MS;
  }

  /** A screen that is cleared and repainted identically stays one phase. */
  add(outcome: Outcome): void {
    const view = this.#request.view(outcome.value);
    const last = this.all.at(-1);
    this.unsettled = undefined;
    if (last && sameLook(last.view, view)) delete last.endedAt;
    else this.all.push({ outcome, view, isNews: last !== undefined && !differInCaret(last.view, view) });
  }

  /** Returns the phase that lasts or passes `isWanted`, or all phases of a cycle. Returns undefined at the deadline. */
  async follow(deadline: number, isWanted: (screen: Screen) => boolean): Promise<Phase[] | undefined> {
    const { clock } = this.#subject.session;
    const waitOn = (rules: Partial<WaitRequest>): Promise<Outcome> =>
      wait(this.#subject, {
        ...this.#request,
        goal: 'candidate',
        timeout: Math.max(deadline - clock.now(), 0),
        ...rules,
      });
    do {
      const { last } = this;
      const hasChanged = (screen: Screen): boolean => !sameLook(this.#request.view(screen), last.view);
      const still = await waitOn({ settle: this.lastingMs, shortcut: hasChanged });
      if (!hasChanged(still.value)) return still.ended === 'met' ? [last] : undefined;
      last.endedAt ??= clock.now();

      const next = await waitOn({});
      if (next.ended !== 'met') {
        this.unsettled = next;
        return undefined;
      }
      this.add(next);
      const hasLasted = this.last === last && this.#isOld(last);
      if (hasLasted || isWanted(next.value)) return [this.last];
      const cycle = this.#findCycle();
      if (cycle) return cycle;
    } while (clock.now() < deadline);
    return undefined;
  }

  #isOld({ outcome }: Phase): boolean {
    return this.#subject.session.clock.now() - outcome.stillSince >= LASTING_MS;
  }

  /** A screen that comes back may only have shown a toast, so a cycle needs the same transition to be seen twice. */
  #findCycle(): Phase[] | undefined {
    const [previous, last] = this.all.slice(-2);
    if (!previous || !last) return undefined;
    const isSameStep = (phase: Phase, index: number): boolean =>
      sameLook(phase.view, previous.view) && sameLook(itemAt(this.all, index + 1).view, last.view);
    const cycleStart = this.all
      .slice(0, -2)
      .findLastIndex((phase, index) => this.#isOld(phase) && isSameStep(phase, index));
    return cycleStart < 0 ? undefined : this.all.slice(cycleStart);
  }
}
