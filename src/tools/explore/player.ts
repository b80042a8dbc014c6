// Plays one run on a fresh start of the program.
import { sizeOf } from '../../emulator/emulator.js';
import { LATE_WORK_WINDOW_MS } from '../../session/pace/pace.js';
import type { Session, Size } from '../../session/session.js';
import { screenOf } from '../../session/subjects/subject.js';
import { waitError } from '../../session/waiting/diagnosis.js';
import { waitQuietly } from '../../session/waiting/wait.js';
import type { Terminal } from '../../terminal/terminal.js';
import { Exit } from './exits.js';
import { Inspector } from './inspector.js';
import { atLeast, type ExploreOptions, minSizeOf, type Run, type Start } from './options.js';
import { assertTimeLeft, patienceFor, type Purpose, rest } from './patience.js';
import { findingOf, type Guide, Performance, type Played } from './performance.js';
import { startProgram } from './start.js';

/** Without `ready`, this keeps a startup screen from swallowing the first keys. */
async function waitForFirstPaint(session: Session): Promise<void> {
  const outcome = await waitQuietly(screenOf(session), { goal: 'pause', test: () => true });
  assertTimeLeft();
  if (outcome.ended === 'timeout') throw waitError(session, outcome, 'the first screen');
}

export class Player {
  readonly #start: Start;
  readonly #options: ExploreOptions;
  readonly #guide: Guide;
  /** The usual size: at first the size offered to `start`, and then the size that `start` really used. */
  #home: Size;
  #lastSession: Session | undefined;

  constructor(start: Start, options: ExploreOptions, guide: Guide) {
    this.#start = start;
    this.#options = options;
    this.#guide = guide;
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
    try {
      await waitForFirstPaint(terminal.session);
      const inspector = new Inspector(terminal, this.#options);
      const played = await new Performance(inspector, this.#options, this.#guide, purpose).play(run);
      // It would only sit out the time that it gets to tidy up.
      if (played.finding?.check === 'hang') await terminal.session.kill();
      return played;
    } finally {
      await this.#close(terminal.session);
    }
  }

  /** The `ready` text may not fit a small window, so this watches the program without waiting for it. */
  async #playStart(size: Size, purpose: Purpose): Promise<Played> {
    const starting = startProgram(this.#start, size, this.#options);
    const session = await Promise.race([starting.session, starting.terminal.then((terminal) => terminal.session)]);
    try {
      const [, { stallMs, settleMs }] = patienceFor(purpose, session);
      await session.pace.findStall(stallMs);
      await rest(session, purpose === 'confirm' ? settleMs : Math.max(session.settleMs, LATE_WORK_WINDOW_MS));
      assertTimeLeft();
      const run = { size, actions: [] };
      const played = { run, plannedSteps: 0, screens: [] };
      const exit = session.exitBeforeClose && new Exit(session, session.output);
      if (exit?.isAboutSize) return { ...played, ending: 'too small' };
      const isFault = exit && this.#options.checks?.exit !== false;
      return isFault ? { ...played, finding: findingOf(exit.asFault('unasked'), session, run, false) } : played;
    } finally {
      await this.#close(session);
      await starting.terminal.then(
        (terminal) => terminal.session.close(),
        () => {},
      );
    }
  }

  /** The checks have already judged how the program ended, so the test's own exit check is skipped. */
  async #close(session: Session): Promise<void> {
    await session.close();
    session.noteEndingStated();
    this.#lastSession?.scope?.letGo(this.#lastSession);
    this.#lastSession = session;
  }
}
