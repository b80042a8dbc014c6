import type { Grid } from '../grid/grid.js';
import { sameLook } from '../grid/look.js';
import type { Screen } from '../screen/screen.js';
import { now } from '../support/clock.js';
import { QuietTimer } from './quiet-timer.js';
import type { Session } from '../session/session.js';

/** The part of a screen that has to settle. */
export type View = (screen: Pick<Screen, 'maskedGrid'>) => Grid;

const MOST_CHANGES = 32;

/** Decides, for one wait, whether the screen has settled. */
export class SettleTracker {
  /** The views that were seen last, each with the time at which it appeared. */
  readonly seen: { readonly grid: Grid; readonly at: number }[] = [];
  readonly #session: Session;
  readonly #view: View;
  readonly #settle: number;
  readonly #mayBeBlank: boolean;
  #clock: QuietTimer | undefined;
  #screen: Screen | undefined;
  #inputAt: number;
  /** The last change or input, on the wall clock and on the calm clock. */
  #changedAt: number;
  #calmAtChange: number = 0;

  constructor(session: Session, view: View, settle: number, mayBeBlank: boolean) {
    this.#mayBeBlank = mayBeBlank;
    this.#session = session;
    this.#view = view;
    this.#settle = settle;
    this.#inputAt = session.inputAt;
    this.#changedAt = Math.max(session.outputAt, session.inputAt);
  }

  /** Calm time since the first call of `assess`. */
  get calm(): number {
    return this.#clock?.time ?? 0;
  }

  /** Takes in the present screen, and tells whether it or an input has started the window afresh. */
  observe(): boolean {
    const session = this.#session;
    const screen = session.engine.screen();
    let hasChanged = session.inputAt !== this.#inputAt;
    this.#inputAt = session.inputAt;
    if (screen !== this.#screen) {
      const grid = this.#view(screen);
      const last = this.seen.at(-1);
      const isNew = !last || !sameLook(last.grid, grid);
      if (isNew && this.seen.push({ grid, at: now() }) > MOST_CHANGES) this.seen.shift();
      hasChanged ||= isNew && last !== undefined;
      this.#screen = screen;
    }
    if (!hasChanged) return false;
    this.#changedAt = now();
    this.#clock?.mark();
    this.#calmAtChange = this.calm;
    return true;
  }

  /** Whether input is on its way, or the program is in the middle of a paint or has yet to make one. */
  get isUnderway(): boolean {
    const session = this.#session;
    return (
      session.inputsPending > 0 || !(this.#mayBeBlank || session.hasPainted) || now() < session.engine.paintingUntil
    );
  }

  /** Whether the window has passed on the wall clock, however busy the program is. */
  get isQuiet(): boolean {
    return !this.isUnderway && now() - this.#changedAt >= this.#settle;
  }

  /** Gives `true` if the screen last observed has settled, and otherwise how long to wait before asking again. */
  async assess(mayEndEarly: boolean): Promise<true | number> {
    const session = this.#session;
    const { pty, probe } = session.program;
    if (this.isUnderway)
      return Math.max(session.engine.paintingUntil - now(), 0) || (session.inputsPending > 0 ? 5 : Infinity);
    if (this.#settle === 0) return true;
    const clock = (this.#clock ??= new QuietTimer(session, this.#changedAt));
    const version = session.version;
    const canProve = mayEndEarly && probe && pty.queued === 0 && !(await pty.hasUnreadInput?.());
    const activity = clock.tick(canProve ? this.#settle : undefined);
    const missing = this.#settle - (clock.time - this.#calmAtChange);
    if (activity === 'busy' || (activity === 'unknown' && missing > 0)) return clock.pause(missing);
    // What the program wrote before it slept may still be in the kernel, and may hold a query that wakes it.
    session.program.drain();
    if (this.observe() || this.isUnderway) return 0;
    return missing <= 0 || session.version === version ? true : 0;
  }
}
