// Plays one run on a fresh start of the program.
import { createHash } from 'node:crypto';
import { sizeOf } from '../../emulator/emulator.js';
import { currentScope } from '../../session/scope.js';
import type { Session, Size } from '../../session/session.js';
import { screenOf } from '../../session/subjects/subject.js';
import { describeSession } from '../../session/waiting/describe-session.js';
import { waitError } from '../../session/waiting/diagnosis.js';
import { waitQuietly } from '../../session/waiting/wait.js';
import type { Terminal } from '../../terminal/terminal.js';
import type { Fault, Finding } from './finding.js';
import { exitFault, Inspector, type Patience, rest } from './inspector.js';
import { atLeast, type ExploreOptions, minSizeOf, type Run, type Start } from './options.js';
import { startProgram } from './start.js';

/** Why a run is played, which decides how long the program gets. */
export type Purpose = 'search' | 'shrink' | 'confirm';

export interface Played {
  /** How many of the actions the program received. */
  readonly steps: number;
  /** A hash of each screen that the program showed, at the start and after each action. */
  readonly screens: readonly string[];
  readonly finding: Finding | undefined;
}

/** Thrown when the test's own timeout is about to expire. */
export class OutOfTime extends Error {}

const QUICK: Patience = { settleMs: 30, stallMs: 250 };
/** Long enough for the `dialog` program, which repaints 455 ms after a resize. */
const LONG_WAIT_MS = 1000;

/** The time limits for the first check after an action, and for the second check if the first finds a fault. */
function patienceFor(purpose: Purpose, { settleMs, timeoutMs }: Session): [first: Patience, second: Patience] {
  const full = { settleMs: Math.max(settleMs, LONG_WAIT_MS), stallMs: Math.max(timeoutMs, LONG_WAIT_MS) };
  if (purpose === 'confirm') return [full, full];
  return [QUICK, purpose === 'search' ? full : { ...full, stallMs: LONG_WAIT_MS }];
}

/** A wait that was cut short by the test's timeout proves nothing about the program. */
function assertTimeLeft(): void {
  if ((currentScope()?.timeLeftMs ?? Infinity) < 1) throw new OutOfTime();
}

/** Without `ready`, this keeps a startup screen from swallowing the first keys. */
async function waitForFirstPaint(session: Session): Promise<void> {
  const outcome = await waitQuietly(screenOf(session), { goal: 'pause', test: () => true });
  assertTimeLeft();
  if (outcome.ended === 'timeout') throw waitError(session, outcome, 'the first screen');
}

export class Player {
  readonly #start: Start;
  readonly #options: ExploreOptions;
  /** The usual size: at first the size offered to `start`, and then the size that `start` really used. */
  #home: Size;
  #lastSession: Session | undefined;

  constructor(start: Start, options: ExploreOptions) {
    this.#start = start;
    this.#options = options;
    this.#home = atLeast(minSizeOf(options), sizeOf({}));
  }

  get home(): Size {
    return this.#home;
  }

  /** Starts the program in its usual window. */
  async open(): Promise<Terminal> {
    try {
      const terminal = await startProgram(this.#start, this.#home, this.#options).terminal;
      this.#home = terminal.session.size;
      return terminal;
    } catch (error) {
      assertTimeLeft();
      throw error;
    }
  }

  async play(run: Run, purpose: Purpose, opened?: Terminal): Promise<Played> {
    if (run.size) return this.#playStart(run.size, purpose);
    const terminal = opened ?? (await this.open());
    return this.#playActions(terminal, run, purpose).finally(() => this.#close(terminal.session));
  }

  /** The `ready` text may not fit a small window, so this watches the program without waiting for it. */
  async #playStart(size: Size, purpose: Purpose): Promise<Played> {
    const starting = startProgram(this.#start, size, this.#options);
    const session = await Promise.race([starting.session, starting.terminal.then((terminal) => terminal.session)]);
    try {
      const [, { stallMs, settleMs }] = patienceFor(purpose, session);
      await session.pace.findStall(stallMs);
      await rest(session, purpose === 'confirm' ? settleMs : session.settleMs);
      assertTimeLeft();
      const fault = this.#options.checks?.exit === false ? undefined : exitFault(session, 'unasked');
      return { steps: 0, screens: [], finding: findingOf(fault, session, { size, actions: [] }, false) };
    } finally {
      await this.#close(session);
      await starting.terminal.then(
        (terminal) => terminal.session.close(),
        () => {},
      );
    }
  }

  async #playActions(terminal: Terminal, { actions }: Run, purpose: Purpose): Promise<Played> {
    const { session } = terminal;
    const { quit, checks } = this.#options;
    const [first, second] = patienceFor(purpose, session);
    await waitForFirstPaint(session);
    const inspector = new Inspector(terminal, this.#options);
    const screens: string[] = [];
    async function inspect(): Promise<Fault | undefined> {
      const suspicion = await inspector.inspect(first);
      const fault = suspicion && first !== second ? await inspector.inspect(second) : suspicion;
      assertTimeLeft();
      screens.push(createHash('sha256').update(session.engine.screen().toString()).digest('base64'));
      return fault;
    }

    let fault = await inspect();
    let steps = 0;
    for (const action of actions) {
      if (fault) break;
      if (await inspector.perform(action)) steps++;
      fault = await inspect();
    }
    const isAtQuit = !fault && quit !== undefined;
    if (isAtQuit) fault = await inspector.quit(quit, second);
    assertTimeLeft();
    // A program that ends before its first action cannot be explored at all.
    const isAccepted = fault?.check === 'exit' && checks?.exit === false && steps > 0;
    const done = { actions: actions.slice(0, steps) };
    return { steps, screens, finding: isAccepted ? undefined : findingOf(fault, session, done, isAtQuit) };
  }

  /** The checks have already judged how the program ended, so the test's own exit check is skipped. */
  async #close(session: Session): Promise<void> {
    await session.close();
    session.noteEndingStated();
    this.#lastSession?.scope?.letGo(this.#lastSession);
    this.#lastSession = session;
  }
}

function findingOf(fault: Fault | undefined, session: Session, run: Run, isAtQuit: boolean): Finding | undefined {
  return (
    fault && { ...fault, run, isAtQuit, grid: session.engine.screen().grid, notes: describeSession(session), session }
  );
}
