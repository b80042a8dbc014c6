import { constants } from 'node:os';
import type { ExitStatus } from '../backend/exit-status.js';

/** Keys that make the terminal send a signal, in the plain, kitty and modifyOtherKeys encodings. */
const SIGNAL_KEYS: Readonly<Record<string, RegExp>> = {
  SIGINT: /\x03|\x1b\[(?:99[:\d]*;5u|27;5;99~)/,
  SIGQUIT: /\x1c|\x1b\[(?:92[:\d]*;5u|27;5;92~)/,
};

/** A program that is asked to end by one of these often ends itself, or its group, with another. */
const ENDING_SIGNALS: readonly string[] = ['SIGINT', 'SIGTERM', 'SIGHUP'];

const FAULT_SIGNALS = ['SIGILL', 'SIGABRT', 'SIGBUS', 'SIGFPE', 'SIGSEGV'] as const;

/** The signal that ended the program. A shell or a package manager in between reports a fault as 128 plus its number. */
function fatalSignalOf({ code, signal }: ExitStatus): string | undefined {
  return signal ?? FAULT_SIGNALS.find((name) => code === 128 + constants.signals[name]);
}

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
    const signal = fatalSignalOf(status);
    return signal !== undefined && this.#sentSignals.has(signal) ? undefined : status;
  }

  /** The signal that the program died of, unless the test sent it. */
  get crashSignal(): string | undefined {
    return this.failure && fatalSignalOf(this.failure);
  }

  get hasCrashed(): boolean {
    return this.crashSignal !== undefined;
  }

  noteExit(status: ExitStatus): void {
    this.#status = status;
  }

  noteHangUp(): void {
    this.#wasHungUp = true;
  }

  noteSignal(name: string): void {
    if (this.#status) return;
    const expected = ENDING_SIGNALS.includes(name) ? ENDING_SIGNALS : [name];
    for (const signal of expected) this.#sentSignals.add(signal);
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
