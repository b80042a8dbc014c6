// The first rule of the verdict: an ending must be good or stated.
import type { ExitStatus } from '../program/exit-status.js';
import { SIGNAL_NUMBERS } from '../support/signals.js';
import { assertInteger, checkOptions, invalid, isRecord, oneOf, type Rule, rule } from '../support/validate.js';

/** How a program is meant to end. */
export type ExpectedExit = { readonly code: number } | { readonly signal: string } | 'any';

export const assertSignalName: Rule = oneOf(...Object.keys(SIGNAL_NUMBERS));

export const assertExpectedExit: Rule = (value, name) => {
  if (value === 'any') return;
  rule("{ code }, { signal } or 'any'", isRecord)(value, name);
  const parts = checkOptions(value as object, { code: assertInteger, signal: assertSignalName }, name);
  if (Object.keys(parts).length !== 1) throw invalid(`${name} must have either a code or a signal.`);
};

export type EndingEvent =
  | { readonly type: 'exit'; readonly status: ExitStatus }
  /** Cleanup has hung up on the program while it ran. */
  | { readonly type: 'hang-up' }
  /** What the test does for the program has failed, or has passed a limit. No status makes up for that. */
  | { readonly type: 'test-error'; readonly error: unknown }
  /** The test has sent a signal. */
  | { readonly type: 'signal'; readonly name: string }
  | { readonly type: 'input'; readonly text: string }
  /** The test has said that the ending which has come is right, or has been given it as an error. */
  | { readonly type: 'stated' }
  /** The test has waited for the exit, which says nothing of its status. */
  | { readonly type: 'awaited' }
  /** A transcript's golden, whose header has the ending, has passed. */
  | { readonly type: 'golden'; readonly isNew: boolean };

/** Keys that stand for a signal, in the plain, kitty and modifyOtherKeys encodings. In raw mode, a program raises it. */
const SIGNAL_KEYS: Readonly<Record<string, RegExp>> = {
  SIGINT: /\x03|\x1b\[(?:99[:\d]*;5u|27;5;99~)/,
  SIGQUIT: /\x1c|\x1b\[(?:92[:\d]*;5u|27;5;92~)/,
};

const CRASH_SIGNALS: readonly string[] = ['SIGILL', 'SIGTRAP', 'SIGABRT', 'SIGBUS', 'SIGFPE', 'SIGSEGV', 'SIGSYS'];

/** Whether a program ended by a signal. A shell or a package manager in between reports 128 plus its number. */
function isEndedBy({ code, signal }: ExitStatus, name: string): boolean {
  return signal === name || (code !== null && code - 128 === SIGNAL_NUMBERS[name]);
}

/** The signal, such as SIGSEGV, by which a program has crashed. */
export function crashSignalOf(status: ExitStatus): string | undefined {
  return CRASH_SIGNALS.find((name) => isEndedBy(status, name));
}

function isExpected(status: ExitStatus, expected: ExpectedExit): boolean {
  if (expected === 'any') return true;
  return Object.entries(expected).some(([part, value]) => status[part as keyof ExitStatus] === value);
}

/** How a program has ended, and what the test has said about that. Only `note` changes it. */
export class Ending {
  #status: ExitStatus | undefined;
  #wasHungUp: boolean = false;
  #wasAwaited: boolean = false;
  #isStated: boolean = false;
  #testError: { readonly error: unknown; isTold: boolean } | undefined;
  readonly #sentSignals = new Set<string>();

  get status(): ExitStatus | undefined {
    return this.#status;
  }

  /** Whether the program was still running when its terminal was closed. */
  get wasHungUp(): boolean {
    return this.#wasHungUp;
  }

  get wasAwaited(): boolean {
    return this.#wasAwaited;
  }

  get testError(): { readonly error: unknown; readonly isTold: boolean } | undefined {
    return this.#testError;
  }

  failsTest(expected: ExpectedExit | undefined): boolean {
    return this.#testError?.isTold === false || this.unstated(expected) !== undefined;
  }

  /** The status, if it must fail the test. `expected` is what was stated ahead. */
  unstated(expected: ExpectedExit = { code: 0 }): ExitStatus | undefined {
    const status = this.#status;
    if (!status || this.#isStated || this.#testError || isExpected(status, expected)) return undefined;
    if (this.#wasHungUp && !crashSignalOf(status)) return undefined;
    const wasSent = [...this.#sentSignals].some((name) => isEndedBy(status, name));
    return wasSent ? undefined : status;
  }

  note(event: EndingEvent): void {
    if (event.type === 'stated' && this.#testError) this.#testError.isTold = true;
    if (event.type === 'test-error') this.#testError ??= { error: event.error, isTold: false };
    else if (event.type === 'awaited') this.#wasAwaited = true;
    else if (this.#status) this.#isStated ||= this.#isStatedBy(event, this.#status);
    else if (event.type === 'exit') this.#status = event.status;
    else if (event.type === 'hang-up') this.#wasHungUp = true;
    else for (const name of signalsSentBy(event)) this.#sentSignals.add(name);
  }

  #isStatedBy(event: EndingEvent, status: ExitStatus): boolean {
    if (event.type !== 'golden') return event.type === 'stated';
    // After a hang-up, the header says "running".
    if (this.#wasHungUp) return false;
    const isBySignal = status.signal !== null || crashSignalOf(status) !== undefined;
    return !event.isNew || !isBySignal;
  }
}

/** The signals that the keys in some input stand for. */
export function signalsIn(input: string): string[] {
  return Object.entries(SIGNAL_KEYS).flatMap(([name, keys]) => (keys.test(input) ? [name] : []));
}

function signalsSentBy(event: EndingEvent): string[] {
  if (event.type === 'signal') return [event.name];
  return event.type === 'input' ? signalsIn(event.text) : [];
}
