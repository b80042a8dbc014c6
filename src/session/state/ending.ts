// A bad ending fails the test, unless the test states that it expects it. docs/waiting.md gives the rules.
import { endingWords } from '../../screen/cells/content.js';
import { type ExitStatus, SIGNAL_NUMBERS } from '../../support/exit-status.js';
import { assertInteger, checkOptions, invalid, isRecord, oneOf, type Rule, rule } from '../../support/validate.js';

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
  | { readonly type: 'exit'; readonly status: ExitStatus; readonly hasReportedCrash?: boolean }
  /** Cleanup has hung up on the program while it ran. */
  | { readonly type: 'hang-up' }
  /**
   * The program outlived the hang-up and its terminal is gone. Node, for example, may then abort as it resets the TTY.
   */
  | { readonly type: 'disconnect' }
  /**
   * Work that the test does for the program has failed or exceeded a limit. The test fails whatever the exit status.
   */
  | { readonly type: 'test-error'; readonly error: unknown }
  /** The test has sent a signal. */
  | { readonly type: 'signal'; readonly name: string }
  | { readonly type: 'input'; readonly text: string }
  /** The test has asserted that the ending is right, or has received the ending as an error. */
  | { readonly type: 'stated' }
  /** The test has waited for the exit, which says nothing of its status. */
  | { readonly type: 'awaited' }
  /** The test has sent another input, resize or signal, or is about to. */
  | { readonly type: 'key' }
  /** A transcript's golden has passed. `storedEnding` is the ending in its header before this run, if it existed. */
  | { readonly type: 'golden'; readonly storedEnding: string | undefined };

/** The endings declared in advance. A call's own `expectExit` is `stated`, and a default is only `permitted`. */
export interface ExitTerms {
  readonly stated?: ExpectedExit | undefined;
  readonly permitted?: ExpectedExit | undefined;
}

/** The exit that must happen, if any. All other terms are also satisfied by a program that is still running. */
export function demandedExit({ stated }: ExitTerms): Exclude<ExpectedExit, 'any'> | undefined {
  const isDemand = stated !== undefined && stated !== 'any' && !('code' in stated && stated.code === 0);
  return isDemand ? stated : undefined;
}

/**
 * Keys that stand for a signal, in the plain, kitty and modifyOtherKeys encodings. In raw mode, the program raises the
 * signal itself.
 */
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

function isExpected(status: ExitStatus, expected: ExpectedExit | undefined): boolean {
  if (expected === undefined || expected === 'any') return expected === 'any';
  return Object.entries(expected).some(([part, value]) => status[part as keyof ExitStatus] === value);
}

/** How a program has ended, and what the test has said about that. Only `note` changes it. */
export class Ending {
  readonly terms: ExitTerms;
  #status: ExitStatus | undefined;
  #hasReportedCrash: boolean = false;
  #wasHungUp: boolean = false;
  #wasDisconnected: boolean = false;
  #wasAwaited: boolean = false;
  #isStated: boolean = false;
  #isNewInGolden: boolean = false;
  #replacedEnding: string | undefined;
  #testError: { readonly error: unknown; isTold: boolean } | undefined;
  readonly #sentSignals = new Set<string>();
  /** The signals that the last key stands for. */
  #keySignals: readonly string[] = [];

  constructor(terms: ExitTerms) {
    this.terms = terms;
  }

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

  /** Whether this run has written the ending into a golden. */
  get isNewInGolden(): boolean {
    return this.#isNewInGolden;
  }

  /** The different ending that the golden had before this run. */
  get replacedEnding(): string | undefined {
    return this.#replacedEnding;
  }

  get testError(): { readonly error: unknown; readonly isTold: boolean } | undefined {
    return this.#testError;
  }

  get failsTest(): boolean {
    return this.#testError?.isTold === false || this.unstated() !== undefined;
  }

  /** Whether the program has crashed though its code is 0. Only the ending 'any' accepts that. */
  hidesCrash({ stated, permitted }: ExitTerms = this.terms): boolean {
    const wasToldToStop = this.#wasHungUp || this.#sentSignals.size > 0 || this.#keySignals.length > 0;
    return this.#hasReportedCrash && !wasToldToStop && (stated ?? permitted) !== 'any';
  }

  /** The exit status, if it must fail the test. */
  unstated(terms: ExitTerms = this.terms): ExitStatus | undefined {
    const status = this.#status;
    if (!status || this.#isStated || this.#testError) return undefined;
    return this.#isAccepted(status, terms) ? undefined : status;
  }

  note(event: EndingEvent): void {
    if (event.type === 'stated' && this.#testError) this.#testError.isTold = true;
    if (event.type === 'test-error') this.#testError ??= { error: event.error, isTold: false };
    else if (event.type === 'awaited') this.#wasAwaited = true;
    else if (this.#status) this.#noteAfterExit(event, this.#status);
    else if (event.type === 'exit') this.#noteExit(event.status, event.hasReportedCrash);
    else if (event.type === 'hang-up') this.#wasHungUp = true;
    else if (event.type === 'disconnect') this.#wasDisconnected = true;
    else if (event.type === 'signal') this.#sentSignals.add(event.name);
    else if (event.type === 'key') this.#keySignals = [];
    else if (event.type === 'input') this.#keySignals = signalsIn(event.text);
  }

  #noteExit(status: ExitStatus, hasReportedCrash: boolean = false): void {
    this.#status = status;
    this.#hasReportedCrash = hasReportedCrash;
  }

  #isAccepted(status: ExitStatus, terms: ExitTerms): boolean {
    if (this.hidesCrash(terms)) return false;
    const hasCrashed = crashSignalOf(status) !== undefined && !this.#wasDisconnected;
    if (demandedExit(terms)) {
      // A program that exits only because its terminal is gone may exit with any code.
      const isOwnExit = !this.#wasHungUp || hasCrashed || isEndedBy(status, 'SIGHUP');
      return isOwnExit && isExpected(status, terms.stated);
    }
    if (isExpected(status, terms.stated) || (this.#wasHungUp && !hasCrashed)) return true;
    const wasSent = [...this.#sentSignals, ...this.#keySignals].some((name) => isEndedBy(status, name));
    const isPermitted = status.code === 0 || isExpected(status, terms.stated ? undefined : terms.permitted);
    return wasSent || (isPermitted && this.#replacedEnding === undefined);
  }

  #noteAfterExit(event: EndingEvent, status: ExitStatus): void {
    if (event.type === 'stated') this.#isStated = true;
    // After a hang-up, the header says "running".
    if (event.type !== 'golden' || this.#wasHungUp) return;
    const { storedEnding = 'running' } = event;
    if (storedEnding === endingWords(status)) this.#isStated = true;
    else this.#isNewInGolden = true;
    if (storedEnding !== endingWords(status) && storedEnding !== 'running') this.#replacedEnding = storedEnding;
  }
}

/** The signals that the keys in some input stand for. */
export function signalsIn(input: string): string[] {
  return Object.entries(SIGNAL_KEYS).flatMap(([name, keys]) => (keys.test(input) ? [name] : []));
}
