// Runs the checks on one running program. A "trip" is a resize away from the usual size and back.
import type { Action } from '../../emulator/input/action.js';
import { attempt } from '../../goldens/trial.js';
import type { Screen } from '../../screen/screen.js';
import type { Session, Size } from '../../session/session.js';
import { messageOf } from '../../support/errors.js';
import { perform } from '../../terminal/perform.js';
import type { Terminal } from '../../terminal/terminal.js';
import { Exit } from './exits.js';
import type { Fault } from './finding.js';
import { findLeftovers, type Sighting } from './leftovers.js';
import { type ExploreOptions, isSameSize } from './options.js';
import { LONG_WAIT_MS, type Patience, rest } from './patience.js';

/** A program that neither moves its cursor nor erases only appends lines, so it cannot leave stale text. */
const REDRAWING = /\x1b\[[\d;]*[AFHJKfd]/;
/** A repaint is recognisable long before this many characters. */
const MOST_TRIP_CHARACTERS = 100_000;

export class Inspector {
  readonly terminal: Terminal;
  readonly session: Session;
  /** How many characters the program has written since its first screen. */
  outputLength: number = 0;
  readonly #options: ExploreOptions;
  readonly #home: Size;
  readonly #first: Sighting;
  /** The screen before the window left its usual size, unless input has come since. */
  #beforeTrip: Sighting | undefined;
  #isBackFromTrip: boolean = false;
  #outputOfTrip: string = '';
  /** `outputLength` at the last two actions. A program may print its error and get one more key before it ends. */
  #actionStarts: [number, number] = [-Infinity, -Infinity];

  constructor(terminal: Terminal, options: ExploreOptions) {
    this.terminal = terminal;
    this.session = terminal.session;
    this.#options = options;
    this.#home = terminal.session.size;
    this.#first = this.#sight();
    this.session.subscribe((event) => {
      if (event.type === 'action') this.#actionStarts = [Math.max(this.#actionStarts[1], 0), this.outputLength];
      if (event.type === 'piped') this.outputLength += event.bytes.length;
      if (event.type !== 'output') return;
      this.outputLength += event.text.length;
      if (this.#outputOfTrip.length < MOST_TRIP_CHARACTERS) this.#outputOfTrip += event.text;
    });
  }

  get isInSmallWindow(): boolean {
    const { cols, rows } = this.session.size;
    return cols < this.#home.cols || rows < this.#home.rows;
  }

  /** Call this once the program has ended. */
  exit(): Exit {
    const { output } = this.session;
    const recentLength = this.outputLength - this.#actionStarts[0];
    return new Exit(this.session, output.slice(Math.max(output.length - recentLength, 0)), this.#first.screen.lines());
  }

  /** Returns whether the program was still running to receive the action. */
  async perform(action: Action): Promise<boolean> {
    const { session } = this;
    const wasHome = isSameSize(session.size, this.#home);
    if (action.call !== 'resize') this.#beforeTrip = undefined;
    else if (wasHome) this.#beforeTrip = this.#sight();
    if (wasHome) this.#outputOfTrip = '';
    const isTrip = this.#beforeTrip !== undefined && !wasHome;
    // The action may be queued, and what the program writes until it runs is for the old size.
    const unsubscribe = session.subscribe(
      ({ type }) => isTrip && type === 'action' && session.engine.marks.markCells(),
    );
    const countBefore = session.input.actionCount;
    try {
      await perform(this.terminal, action);
    } catch (error) {
      if (!session.exitBeforeClose) throw error;
    } finally {
      unsubscribe();
    }
    this.#isBackFromTrip = isTrip && isSameSize(session.size, this.#home);
    return session.input.actionCount > countBefore;
  }

  /**
   * Takes a small window back to its usual size, and returns whether the program then reads its input. Some programs
   * only say that they need more room, until they get it.
   */
  async readsOnceEnlarged(stallMs: number): Promise<boolean> {
    if (!this.isInSmallWindow) return false;
    const { cols, rows } = this.#home;
    this.session.resize(cols, rows);
    const stall = await this.session.pace.findStall(stallMs);
    return this.session.isOver ? this.exit().isClean : stall === undefined;
  }

  async findHang(stallMs: number): Promise<Fault | undefined> {
    const { session } = this;
    if (this.#options.checks?.hang === false) return undefined;
    // In a small window, input that is left unread gets the rest of its time in `readsOnceEnlarged`.
    const firstMs = this.isInSmallWindow ? Math.min(stallMs, LONG_WAIT_MS) : stallMs;
    let stall = await session.pace.findStall(firstMs);
    if (stall === 'does not stop computing' && firstMs < stallMs) {
      stall = await session.pace.findStall(stallMs - firstMs);
    }
    return stall && !session.isOver ? { check: 'hang', headline: stall } : undefined;
  }

  /** Waits for the program, and returns its fault, if it has one and is still running. */
  async inspect({ settleMs, stallMs }: Patience): Promise<Fault | undefined> {
    const { session } = this;
    const hang = await this.findHang(stallMs);
    if (hang) return hang;
    await rest(session, settleMs);
    if (session.ending.testError) session.assertNoFault();
    return session.isOver ? undefined : (this.#leftoversFault() ?? this.#invariantFault(session.engine.screen()));
  }

  #sight(): Sighting {
    const { engine } = this.session;
    const screen = engine.screen();
    return { screen, scrollback: screen.modes.alternateScreen ? [] : engine.scrollback() };
  }

  #leftoversFault(): Fault | undefined {
    const { engine } = this.session;
    const before = this.#beforeTrip;
    if (!before || !this.#isBackFromTrip || this.#options.checks?.leftovers === false) return undefined;
    const after = this.#sight();
    // In the middle of a synchronized update, the screen still has the previous size.
    if (!isSameSize(after.screen, before.screen)) return undefined;
    if (!after.screen.modes.alternateScreen && !REDRAWING.test(this.#outputOfTrip)) return undefined;
    const marks = findLeftovers(this.#first, before, after, (row, col) => engine.marks.isMarked(row, col));
    if (marks.length === 0) return undefined;
    const details = ['The marked text was not there before the resize, and has not been written since the last one.'];
    return { check: 'leftovers', headline: 'leaves old text on the screen', details, marks };
  }

  #invariantFault(screen: Screen): Fault | undefined {
    const { invariant, checks } = this.#options;
    const failure = invariant && checks?.invariant !== false ? attempt('invariant', invariant, screen) : undefined;
    if (!failure) return undefined;
    const details = messageOf(failure.error).split('\n');
    return { check: 'invariant', headline: 'breaks the invariant', mark: details[0]?.replace(/\d+/g, '0'), details };
  }
}
