import type { Modes } from '../../screen/modes.js';
import type { Keyboard } from '../../screen/terminal-profile.js';
import { describeExit } from '../../support/exit-status.js';
import { ESCAPE } from '../pace/pace.js';
import type { Session } from '../session.js';
import { signalsIn } from '../state/ending.js';
import { withoutArguments } from '../state/secrets.js';
import { errorWithScreen } from './describe-session.js';

/** One write, encoded at the last moment for the modes that are active then. It may return nothing to send. */
export type Stroke = (modes: Modes, keyboard: Keyboard) => string | Uint8Array | undefined;

export interface WriteOptions {
  /** The first write may end the program, as the press of a click can. The rest are then dropped. */
  readonly mayEndProgram?: boolean;
  /** The caller has a better way to detect the program's response, and waits for that itself. */
  readonly skipsAnswer?: boolean;
  /** The strokes are one text, so the last follows as quickly as the others. */
  readonly isText?: boolean;
  /** It does not come from the terminal, so `latency` does not delay it. */
  readonly isLocal?: boolean;
}

/** Sends input in the order of the calls, whether or not they are awaited. */
export class InputQueue {
  readonly #session: Session;
  #lastCall: Promise<unknown> = Promise.resolve();
  #isClosed: boolean = false;

  constructor(session: Session) {
    this.#session = session;
  }

  /** `label` names the call in messages and traces. */
  send(label: string, strokes: readonly Stroke[], options?: WriteOptions): Promise<void> {
    return this.enqueue(label, () => this.writeNow(label, strokes, options));
  }

  signal(label: string, name: NodeJS.Signals): Promise<void> {
    return this.enqueue(label, async () => {
      await this.#session.pace.beforeInput();
      await this.#session.process?.beforeSignal();
      await this.writeNow(label, [() => void this.#session.signal(name)], { isLocal: true });
    });
  }

  /** Runs `action` after all earlier input. */
  enqueue(label: string, action: () => void | Promise<void>): Promise<void> {
    const sending = this.#lastCall.then(() => {
      this.#assertRunning(label);
      return action();
    });
    const done = this.#session.trackInput(sending);
    this.#lastCall = done.catch(() => {});
    return done;
  }

  /** The body of `send`, for an action that is already running in the queue. */
  async writeNow(label: string, strokes: readonly Stroke[], options: WriteOptions = {}): Promise<void> {
    const session = this.#session;
    const keyBefore = session.lastKey;
    await this.#write(label, strokes, options);
    if (session.lastKey === keyBefore) return;
    if (options.skipsAnswer) session.lastKey.noteResolved(session.clock.now());
    else await session.awaitAnswer();
  }

  async #write(label: string, strokes: readonly Stroke[], options: WriteOptions): Promise<void> {
    const { mayEndProgram, skipsAnswer, isText, isLocal } = options;
    const session = this.#session;
    if (!isLocal) await session.link.cross();
    for (const [index, stroke] of strokes.entries()) {
      await session.pace.beforeInput(index === strokes.length - 1 && !skipsAnswer && !(isText && index > 0));
      if (mayEndProgram && index > 0 && session.isOver) return;
      this.#assertRunning(label);
      session.flushOutput();
      if (index === 0) session.beginAction(label);
      const keyBefore = session.lastKey;
      const data = stroke(session.engine.state.modes, session.engine.profile.keyboard);
      if (data?.length) {
        const bytes = Buffer.from(data);
        if (signalsIn(bytes.toString()).length > 0) await session.process?.beforeSignal();
        session.send(bytes);
        session.lastKey.isHeld = data === ESCAPE;
      }
      if (session.lastKey !== keyBefore) await session.pace.afterInput(data);
      session.assertNoFault();
    }
  }

  /** Rejects all input that has not been sent yet. */
  close(): void {
    this.#isClosed = true;
  }

  #assertRunning(fullLabel: string): void {
    const session = this.#session;
    // The text may have been meant for a password prompt that never came.
    const label = /^(?:type|submit|paste|write)\(/.test(fullLabel) ? withoutArguments(fullLabel) : fullLabel;
    session.assertNoFault();
    if (this.#isClosed || session.isClosed) {
      throw errorWithScreen(session, 'TERMINAL_CLOSED', `Cannot ${label}: the terminal is closed.`);
    }
    if (!session.exit) return;
    throw errorWithScreen(session, 'PROCESS_EXITED', `Cannot ${label}: the program ${describeExit(session.exit)}.`);
  }
}
