// The actions of one run on a program that has started, and its end.
import { createHash } from 'node:crypto';
import { type Action, isMouseAction } from '../../emulator/input/action.js';
import { LATE_WORK_WINDOW_MS, type Stall } from '../../session/pace/pace.js';
import type { Session } from '../../session/session.js';
import { describeSession, errorWithScreen } from '../../session/waiting/describe-session.js';
import { platform } from '../../support/platform.js';
import type { Detours } from './detours.js';
import { restorationFault } from './exits.js';
import type { Fault, Finding } from './finding.js';
import type { Inspector } from './inspector.js';
import { loseTerminal, suspend } from './life.js';
import type { ExploreOptions, Run } from './options.js';
import { assertTimeLeft, type Patience, patienceFor, type Purpose } from './patience.js';
import type { Pauses } from './pauses.js';
import { quit } from './quitting.js';

export interface Played {
  /** The run as far as the program received it. */
  readonly run: Run;
  /** How many of the planned actions have been played or left out. */
  readonly plannedSteps: number;
  /** A hash of each screen that the program showed, at the start and after each action. */
  readonly screens: readonly string[];
  readonly finding?: Finding;
  /** Why the run has ended early, if the program meant that or its exits are not checked. */
  readonly ending?: 'too small' | 'quit' | 'unchecked';
}

/** What the search has learnt from earlier runs. */
export interface Guide {
  readonly detours: Detours;
  readonly pauses: Pauses;
  /** Whether the program has ever responded to a resize. If not, silence proves nothing. */
  answersResize: boolean;
  isKnown(fault: Fault, lastAction: Action | undefined): boolean;
}

const UNREAD: Stall = 'does not read its input';

/** How long a pause may be where that costs little: the program sleeps unless it has a timer, or time is skipped. */
const LONGEST_PAUSE_MS = 2500;

const NEEDS_MORE_KEYS =
  'The program answers the keys that should quit it, but goes on, even from its first screen. List all that it takes, such as q and then y.';

export function findingOf(fault: Fault, session: Session, run: Run, isAtQuit: boolean): Finding {
  const notes = describeSession(session, undefined, { hasLastLines: !fault.lastWords?.length });
  return { ...fault, run, isAtQuit, grid: session.engine.screen().grid, notes, session };
}

/** A click goes to the nearest cell of the window. Returns undefined while the program has not asked for the mouse. */
function fitted(action: Action, { size, engine }: Session): Action | undefined {
  if (!isMouseAction(action)) return action;
  if (!engine.state.modes.mouse) return undefined;
  const within = (index: number, length: number): number =>
    Math.min(Math.max(index < 0 ? length + index : index, 0), length - 1);
  const [{ row = 0, col = 0, ...others }, ...rest] = action.args;
  return {
    ...action,
    args: [{ row: within(row, size.rows), col: within(col, size.cols), ...others }, ...rest],
  } as Action;
}

export class Performance {
  readonly #inspector: Inspector;
  readonly #session: Session;
  readonly #options: ExploreOptions;
  readonly #guide: Guide;
  readonly #isSearch: boolean;
  readonly #first: Patience;
  readonly #second: Patience;
  readonly #actions: Action[] = [];
  readonly #screens: string[] = [];
  #plannedSteps: number = 0;

  constructor(inspector: Inspector, options: ExploreOptions, guide: Guide, purpose: Purpose) {
    this.#inspector = inspector;
    this.#session = inspector.session;
    this.#options = options;
    this.#guide = guide;
    this.#isSearch = purpose === 'search';
    [this.#first, this.#second] = patienceFor(purpose, this.#session);
  }

  async play({ actions, last }: Run): Promise<Played> {
    const fault = await this.#playActions(actions);
    if (fault) return this.#judge(fault, false);
    if (this.#session.isOver) return this.#judgeExit();
    if (last) return this.#result(await this.#takeTerminalAway(last), false, last);
    return this.#judge(this.#options.quit === undefined ? undefined : await this.#quit(), true);
  }

  get #screen(): string {
    return this.#screens.at(-1) ?? '';
  }

  async #playActions(planned: readonly Action[]): Promise<Fault | undefined> {
    const session = this.#session;
    let fault = await this.#inspect();
    const hasTicker = !(await session.pace.sleepsFor(LATE_WORK_WINDOW_MS));
    const isTimeCheap = session.options.fastForward || session.pace.time.standsStill;
    const longPauseMs =
      isTimeCheap || (await session.pace.sleepsFor(LONGEST_PAUSE_MS)) ? LONGEST_PAUSE_MS : LATE_WORK_WINDOW_MS;
    const hasOwnTimer = async (): Promise<boolean> =>
      !hasTicker && !(await session.pace.sleepsFor(LATE_WORK_WINDOW_MS));
    for (const each of planned) {
      if (fault || session.isOver) return fault;
      this.#plannedSteps++;
      const action = fitted(each, session);
      if (!action || (this.#isSearch && !this.#guide.detours.allows(action, this.#screen))) continue;
      fault = await this.#step(action);
      const pause = !fault && this.#isSearch && (await this.#guide.pauses.after(action, this.#screen, hasOwnTimer));
      if (pause) fault = await this.#pause(pause === 'long' ? longPauseMs : LATE_WORK_WINDOW_MS);
    }
    return fault ?? (this.#actions.length > 0 ? this.#pause(longPauseMs) : undefined);
  }

  async #step(action: Action): Promise<Fault | undefined> {
    const { outputLength } = this.#inspector;
    if (await this.#inspector.perform(action)) this.#actions.push(action);
    const fault = await this.#inspect();
    this.#guide.answersResize ||= action.call === 'resize' && this.#inspector.outputLength > outputLength;
    return fault;
  }

  /** Lets a debounce run out. */
  async #pause(settleMs: number): Promise<Fault | undefined> {
    return this.#first.settleMs < settleMs ? this.#findFault({ ...this.#first, settleMs }) : undefined;
  }

  async #inspect(): Promise<Fault | undefined> {
    const fault = await this.#findFault(this.#first);
    this.#screens.push(createHash('sha256').update(this.#session.engine.screen().toString()).digest('base64'));
    return fault;
  }

  /** A suspicion gets a second look with more patience. One that is known already ends the run only if it is a hang. */
  async #findFault(patience: Patience): Promise<Fault | undefined> {
    const suspicion = await this.#inspector.inspect(patience);
    assertTimeLeft();
    if (!suspicion || patience === this.#second) return suspicion;
    if (this.#isSearch && this.#guide.isKnown(suspicion, this.#actions.at(-1))) {
      return suspicion.check === 'hang' ? suspicion : undefined;
    }
    // A program that was only slow to read needs no more time to paint.
    const settleMs = suspicion.check === 'hang' ? patience.settleMs : this.#second.settleMs;
    const fault = await this.#inspector.inspect({ ...this.#second, settleMs });
    assertTimeLeft();
    return fault;
  }

  async #judge(fault: Fault | undefined, isAtQuit: boolean): Promise<Played> {
    const played = this.#result(fault, isAtQuit);
    const waitsForRoom = fault?.headline === UNREAD && (await this.#inspector.readsOnceEnlarged(this.#second.stallMs));
    return waitsForRoom ? { ...played, finding: undefined, ending: 'too small' } : played;
  }

  #judgeExit(): Played {
    const { checks = {} } = this.#options;
    const exit = this.#inspector.exit();
    const lastAction = this.#actions.at(-1);
    const nothing = this.#result(undefined, false);
    if (this.#inspector.isInSmallWindow && exit.isAboutSize) return { ...nothing, ending: 'too small' };
    if (exit.isQuitBy(lastAction)) {
      return { ...this.#result(restorationFault(this.#session, checks), false), ending: 'quit' };
    }
    // A program that ends before its first action cannot be explored at all.
    const isAccepted = checks.exit === false && lastAction !== undefined;
    return isAccepted ? { ...nothing, ending: 'unchecked' } : this.#result(exit.asFault('unasked'), false);
  }

  async #takeTerminalAway(how: NonNullable<Run['last']>): Promise<Fault | undefined> {
    if (!this.#session.process || platform().usesPortablePty) return undefined;
    return (how === 'suspend' ? suspend : loseTerminal)(this.#inspector, this.#second);
  }

  async #quit(): Promise<Fault | undefined> {
    const { outcome, fault } = await quit(this.#inspector, this.#options, this.#second);
    assertTimeLeft();
    if (outcome === 'ended' || fault || this.#options.checks?.hang === false) return fault;
    if (this.#actions.length > 0) {
      const hangs = outcome === 'silent' && this.#guide.answersResize;
      return hangs ? { check: 'hang', headline: 'has stopped answering' } : undefined;
    }
    if (outcome === 'answered') throw errorWithScreen(this.#session, 'INVALID_OPTION', NEEDS_MORE_KEYS);
    return { check: 'hang', headline: 'does not quit' };
  }

  #result(fault: Fault | undefined, isAtQuit: boolean, last?: Run['last']): Played {
    assertTimeLeft();
    const run = { actions: this.#actions, ...(last && { last }) };
    const finding = fault && findingOf(fault, this.#session, run, isAtQuit);
    return { run, plannedSteps: this.#plannedSteps, screens: this.#screens, finding };
  }
}
