import { drawPicture } from '../render/picture.js';
import { describeExit } from '../backend/pty/pty.js';
import type { Modes } from '../screen/modes.js';
import { delay, nextTurn, now } from '../support/clock.js';
import { TtysnapError } from '../support/errors.js';
import { QuietTimer } from './quiet-timer.js';
import { describeSession, paragraphs } from './diagnosis.js';
import { currentScope } from '../session/scope.js';
import type { Session } from '../session/session.js';
import { DEFAULT_TIMEOUT } from './wait.js';

/** One write, encoded at the last moment for the modes that hold then. It may give nothing to send. */
export type Stroke = (modes: Modes) => string | Uint8Array | undefined;

/** A program that is calm for this long and leaves input unread is not reading, and is not waited for. */
const READING_PATIENCE = 250;
/** Where the program cannot be watched, writes are this far apart, as a fast typist's are. */
const BLIND_GAP = 12;
/** A program that computes for this long after a key may never rest, and is not waited for until it does. */
const REST_CPU = 250;
/** Node's readline takes 500 ms to decide that Escape was not the start of Alt+key. */
const ESCAPE_HOLD = 650;

/** Sends input in call order, and so that each write reaches the program in a read of its own, as from a person. */
export class InputQueue {
  readonly #session: Session;
  #last: Promise<unknown> = Promise.resolve();
  #sentAt: number = -Infinity;
  #isNotReading: boolean = false;
  #isRestless: boolean = false;

  constructor(session: Session) {
    this.#session = session;
  }

  /** Runs `action` after all earlier input. */
  enqueue(label: string, action: () => void | Promise<void>): Promise<void> {
    const session = this.#session;
    session.inputsPending++;
    const done = this.#last
      .then(() => {
        this.#refuseIfOver(label);
        return action();
      })
      .finally(() => session.inputsPending--);
    this.#last = done.catch(() => {});
    return done;
  }

  /** Lets a queued action wait for the screen to settle, which no screen does while input is pending. */
  async aside<T>(waiting: () => Promise<T>): Promise<T> {
    const pending = this.#session.inputsPending;
    this.#session.inputsPending -= pending;
    try {
      return await waiting();
    } finally {
      this.#session.inputsPending += pending;
    }
  }

  send(label: string, strokes: readonly Stroke[]): Promise<void> {
    return this.enqueue(label, () => this.deliver(label, strokes));
  }

  /** The body of `send`, for an action that is already in the queue. With `mayExit`, the first write may end the program. */
  async deliver(label: string, strokes: readonly Stroke[], mayExit: boolean = false): Promise<void> {
    const session = this.#session;
    for (const [index, stroke] of strokes.entries()) {
      await this.untilRead();
      if (!session.hasAnswered) await this.#untilAtRest();
      if (mayExit && index > 0 && session.isOver) return;
      this.#refuseIfOver(label);
      session.program.drain();
      if (index === 0) session.beginAction(label);
      const data = stroke(session.engine.state.modes);
      if (!data?.length) continue;
      session.send(Buffer.from(data));
      this.#sentAt = now();
      if (data === '\x1b') await this.#holdEscape();
    }
  }

  /** Waits until the program has read what was sent, or shows that it will not. */
  async untilRead(): Promise<void> {
    const { pty } = this.#session.program;
    if (this.#sentAt === -Infinity) return;
    if (!pty.hasUnreadInput) return this.#blindGap();
    const clock = new QuietTimer(this.#session);
    const deadline = this.#deadline();
    for (let looks = 0, queued = pty.queued, progressAt = 0; pty.queued > 0 || (await pty.hasUnreadInput()); looks++) {
      if (this.#isNotReading || this.#session.isOver) return;
      // Most programs read within a few turns, which is not worth a look at /proc.
      if (looks < 8 && pty.queued === 0) continue;
      clock.tick();
      if (pty.queued < queued) {
        queued = pty.queued;
        progressAt = clock.time;
      }
      // Without the probe, a program that is waiting for a CPU cannot be told from one that does not read.
      const patience = this.#session.program.probe ? READING_PATIENCE : READING_PATIENCE * 4;
      this.#isNotReading = clock.time - progressAt >= patience || now() >= deadline;
      await delay(Math.min(1 + looks / 16, 10));
    }
    this.#isNotReading = false;
  }

  /**
   * Lets the program finish with one key before it gets the next. React, for one, takes in a key and only then swaps
   * its handler, so a key that follows at once is handled with the state from before.
   */
  async #untilAtRest(): Promise<void> {
    const { probe } = this.#session.program;
    if (this.#isNotReading) return;
    if (!probe) return this.#blindGap();
    const deadline = this.#deadline();
    for (let looks = 0, cpu: number | undefined; !this.#session.isOver && probe.sample() === 'busy'; looks++) {
      this.#isRestless ||= probe.cpu - (cpu ??= probe.cpu) > REST_CPU || now() >= deadline;
      if (this.#isRestless) return;
      await (looks < 2 ? nextTurn() : delay(Math.min(looks / 4, 10)));
    }
    this.#isRestless = false;
  }

  async #blindGap(): Promise<void> {
    if (this.#sentAt + BLIND_GAP > now()) await delay(this.#sentAt + BLIND_GAP - now());
  }

  async #holdEscape(): Promise<void> {
    await this.untilRead();
    const clock = new QuietTimer(this.#session);
    const deadline = this.#deadline();
    while (!this.#session.isOver && !this.#isNotReading && now() < deadline) {
      const activity = clock.tick(ESCAPE_HOLD);
      if (activity === 'idle' || (activity === 'unknown' && clock.time >= ESCAPE_HOLD)) return;
      const pause = Math.min(clock.pause(ESCAPE_HOLD - clock.time), 20);
      await (pause > 0 ? delay(pause) : nextTurn());
    }
  }

  #deadline(): number {
    return Math.min(
      now() + Math.max(this.#session.options.timeout ?? 0, DEFAULT_TIMEOUT),
      currentScope()?.deadline ?? Infinity,
    );
  }

  #refuseIfOver(label: string): void {
    const session = this.#session;
    if (!session.isOver) return;
    const reason = session.isClosed ? 'the terminal is closed' : `the program ${describeExit(session.exit!)}`;
    throw new TtysnapError(
      session.isClosed ? 'TERMINAL_CLOSED' : 'PROCESS_EXITED',
      paragraphs(`Cannot ${label}: ${reason}.`, drawPicture(session.engine.screen().grid), describeSession(session)),
    );
  }
}
