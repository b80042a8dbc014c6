import type { ExitStatus } from '../pty/pty.js';

/** Keys that make the terminal send a signal, in the plain, kitty and modifyOtherKeys encodings. */
const SIGNAL_KEYS: Readonly<Record<string, RegExp>> = {
  SIGINT: /\x03|\x1b\[(?:99[:\d]*;5u|27;5;99~)/,
  SIGQUIT: /\x1c|\x1b\[(?:92[:\d]*;5u|27;5;92~)/,
};

/** How a program ended, whether the test brought that about, and whether the test knows. */
export class ExitTracker {
  #status: ExitStatus | undefined;
  #isKnown: boolean = false;
  #wasHungUp: boolean = false;
  readonly #sentSignals = new Set<string>();

  get status(): ExitStatus | undefined {
    return this.#status;
  }

  /** Whether the test has looked at the exit. */
  get isKnown(): boolean {
    return this.#isKnown;
  }

  /** Whether the program was still running when its terminal was closed. */
  get wasHungUp(): boolean {
    return this.#wasHungUp;
  }

  /** The status, if the program ended badly and the test did not cause that. */
  get failure(): ExitStatus | undefined {
    const status = this.#status;
    if (!status || status.code === 0 || this.#wasHungUp) return undefined;
    return status.signal !== null && this.#sentSignals.has(status.signal) ? undefined : status;
  }

  /** Whether the program died of a signal that the test did not send. */
  get hasCrashed(): boolean {
    return typeof this.failure?.signal === 'string';
  }

  noteExit(status: ExitStatus): void {
    this.#status = status;
  }

  noteHangUp(): void {
    this.#wasHungUp = true;
  }

  noteSignal(name: string): void {
    if (!this.#status) this.#sentSignals.add(name);
  }

  /** A program in raw mode often raises the signal of such a key itself. */
  noteInput(text: string): void {
    for (const [name, keys] of Object.entries(SIGNAL_KEYS)) if (keys.test(text)) this.noteSignal(name);
  }

  /** The status, for the test to see. From then on, the exit is the test's to judge. */
  reveal(): ExitStatus | undefined {
    if (this.#status) this.#isKnown = true;
    return this.#status;
  }
}
