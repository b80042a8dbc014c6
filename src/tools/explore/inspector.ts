// Runs the checks on one running program. A "trip" is a resize away from the usual size and back.
import type { Action } from '../../emulator/input/action.js';
import { attempt } from '../../goldens/trial.js';
import type { Screen } from '../../screen/screen.js';
import { currentScope } from '../../session/scope.js';
import type { Session, Size } from '../../session/session.js';
import { programOf } from '../../session/subjects/subject.js';
import { leftBehind } from '../../session/verdict/restoration.js';
import { waitQuietly } from '../../session/waiting/wait.js';
import { messageOf } from '../../support/errors.js';
import { describeExit } from '../../support/exit-status.js';
import { perform } from '../../terminal/perform.js';
import type { Terminal } from '../../terminal/terminal.js';
import type { Fault } from './finding.js';
import { findLeftovers, type Sighting } from './leftovers.js';
import { type ExploreOptions, isSameSize } from './options.js';

/** How long a program gets for one action. Both waits end as soon as the program is proven idle. */
export interface Patience {
  readonly settleMs: number;
  readonly stallMs: number;
}

/** A program that neither moves its cursor nor erases only appends lines, so it cannot leave stale text. */
const REDRAWING = /\x1b\[[\d;]*[AFHJKfd]/;
/** A repaint is recognisable long before this many characters. */
const MOST_TRIP_CHARACTERS = 100_000;

/** The settle time counts from the input, not from the last change, or a spinner would hold up every step. */
export async function rest(session: Session, settleMs: number): Promise<void> {
  const { grid } = session.engine.screen();
  const limits = { settle: settleMs, timeout: session.timeoutMs + settleMs };
  await waitQuietly(programOf(session), { ...limits, goal: 'pause', test: () => true, view: () => grid });
  session.flushOutput();
}

export function exitFault({ exitBeforeClose, backend }: Session, circumstance: string): Fault | undefined {
  const how = backend.fault ? 'has thrown an error' : exitBeforeClose && describeExit(exitBeforeClose);
  return how === undefined ? undefined : { check: 'exit', headline: `${how} ${circumstance}` };
}

export class Inspector {
  readonly #terminal: Terminal;
  readonly #session: Session;
  readonly #options: ExploreOptions;
  readonly #home: Size;
  readonly #first: Sighting;
  /** The screen before the window left its usual size, unless input has come since. */
  #beforeTrip: Sighting | undefined;
  #isBackFromTrip: boolean = false;
  #outputOfTrip: string = '';

  constructor(terminal: Terminal, options: ExploreOptions) {
    this.#terminal = terminal;
    this.#session = terminal.session;
    this.#options = options;
    this.#home = terminal.session.size;
    this.#first = this.#sight();
    this.#session.subscribe((event) => {
      if (event.type === 'output' && this.#outputOfTrip.length < MOST_TRIP_CHARACTERS) this.#outputOfTrip += event.text;
    });
  }

  /** Returns whether the program was still running to receive the action. */
  async perform(action: Action): Promise<boolean> {
    const session = this.#session;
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
      await perform(this.#terminal, action);
    } catch (error) {
      if (!session.exitBeforeClose) throw error;
    } finally {
      unsubscribe();
    }
    this.#isBackFromTrip = isTrip && isSameSize(session.size, this.#home);
    return session.input.actionCount > countBefore;
  }

  /** Waits for the program, and returns its fault, if any. An exit is returned even if the exit check is off. */
  async inspect({ settleMs, stallMs }: Patience): Promise<Fault | undefined> {
    const session = this.#session;
    const { checks = {} } = this.#options;
    const stall = checks.hang === false ? undefined : await session.pace.findStall(stallMs);
    if (stall && !session.isOver) return { check: 'hang', headline: stall };
    await rest(session, settleMs);
    if (session.ending.testError) session.assertNoFault();
    if (!session.io.isRunning) await session.exited;
    const screen = session.engine.screen();
    return exitFault(session, 'unasked') ?? this.#leftoversFault() ?? this.#invariantFault(screen);
  }

  /** Presses the key that should end the program, and returns any fault in how it ended. */
  async quit(key: string, { stallMs }: Patience): Promise<Fault | undefined> {
    const session = this.#session;
    const { checks = {} } = this.#options;
    if (!(await this.perform({ call: 'press', args: [key] }))) return exitFault(session, 'unasked');
    await session.pace.findStall(stallMs);
    const timeout = Math.min(stallMs, currentScope()?.timeLeftMs ?? Infinity);
    await waitQuietly(programOf(session), { goal: 'sighting', test: () => session.isOver, timeout });
    if (!session.isOver) return checks.hang === false ? undefined : { check: 'hang', headline: 'does not quit' };
    const { stated, permitted } = session.ending.terms;
    if (checks.exit !== false && session.ending.unstated({ permitted: stated ?? permitted })) {
      return exitFault(session, 'as it quit');
    }
    const left = checks.restored === false ? [] : leftBehind(session);
    if (left.length === 0) return undefined;
    return { check: 'restored', headline: 'does not restore the terminal', details: ['It left behind:', ...left] };
  }

  #sight(): Sighting {
    const { engine } = this.#session;
    const screen = engine.screen();
    return { screen, scrollback: screen.modes.alternateScreen ? [] : engine.scrollback() };
  }

  #leftoversFault(): Fault | undefined {
    const { engine } = this.#session;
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
    return (
      failure && { check: 'invariant', headline: 'breaks the invariant', details: messageOf(failure.error).split('\n') }
    );
  }
}
