// Tells a crash from an exit that the program meant.
import type { Action } from '../../emulator/input/action.js';
import type { Session } from '../../session/session.js';
import { crashSignalOf } from '../../session/state/ending.js';
import { leftBehind } from '../../session/verdict/restoration.js';
import { lastLinesOf, mayEchoSecret } from '../../session/waiting/last-lines.js';
import { lastWordsIn, looksLikeCrash } from '../../session/state/last-words.js';
import { messageOf } from '../../support/errors.js';
import { describeExit } from '../../support/exit-status.js';
import type { Fault } from './finding.js';
import type { Checks } from './options.js';

/** What many programs exit with when they are cancelled, as after Ctrl+C. */
const CANCELLED = 130;
const MARK_CHARACTERS = 10;
const ABOUT_SIZE =
  /small|narrow|short|tiny|large|big|wide|tall|size|width|height|at least|minimum|enough|room|\bfit\b|col(?:umn)?s\b|lines|rows|\d+ ?[x×] ?\d+/i;

/** Where an error was raised: the innermost frame of Rust, Node or Go that is not the runtime's. */
const FIRST_PLACE =
  /panicked at (?:'.*', )?(\S+)|^\s+at (?!.*node:).*?([^\s/(]+:\d+)|^\s+(?!.*\/runtime\/)(\S+\.go:\d+)/m;
const NAMED_ERROR = /(?:Error|Exception):.{0,20}/;
const PYTHON_PLACE = /File "[^"]*?([^"/]+", line \d+)/g;

/**
 * Without a place or a named error, the end of a message must do, since its start may be joined to the last paint. Not so after a signal:
 * the C library words one corrupted heap in many ways.
 */
function markOf(lastWords: readonly string[], isBySignal: boolean): Pick<Fault, 'mark' | 'isVague'> {
  const text = lastWords.join('\n');
  const place = [...text.matchAll(PYTHON_PLACE)].at(-1)?.[1] ?? FIRST_PLACE.exec(text)?.slice(1).join('');
  if (place) return { mark: place };
  const letters = text.replace(/[\d\s]+/g, '');
  return { mark: isBySignal ? '' : (NAMED_ERROR.exec(letters)?.[0] ?? letters.slice(-MARK_CHARACTERS)), isVague: true };
}

/** A program that paints with line breaks may print its message right below a paint. */
function withoutPaint(lines: readonly string[], painted: readonly string[]): readonly string[] {
  const isPainted = (line: string): boolean => painted.some((row) => row.trim().startsWith(line.trim()));
  const start = lines.findIndex((line) => !isPainted(line));
  return lines.slice(start < 0 ? -1 : start);
}

export function restorationFault(session: Session, checks: Checks): Fault | undefined {
  const left = checks.restored === false ? [] : leftBehind(session);
  if (left.length === 0) return undefined;
  const details = ['It left behind:', ...left];
  return { check: 'restored', headline: 'does not restore the terminal', mark: left.join(), details };
}

/** How a program has ended. */
export class Exit {
  readonly #session: Session;
  readonly #lastWords: readonly string[];

  /** `output` is what it has written since its last few actions, and `painted` has the rows that it showed before. */
  constructor(session: Session, output: string, painted: readonly string[] = []) {
    this.#session = session;
    const piped = session.pipes.has('stderr') ? lastLinesOf(session, 'stderr').map(({ text }) => text) : [];
    this.#lastWords = piped.length > 0 ? piped : withoutPaint(lastWordsIn(output, session.size.cols), painted);
  }

  /** Whether it has said that its window is too small. */
  get isAboutSize(): boolean {
    return !this.isCrash && ABOUT_SIZE.test(this.#lastWords.join('\n'));
  }

  get isCrash(): boolean {
    const { backend, exit } = this.#session;
    const isBySignal = exit !== undefined && crashSignalOf(exit) !== undefined;
    return backend.fault !== undefined || isBySignal || looksLikeCrash(this.#lastWords.join('\n'));
  }

  /** Whether it has ended as `expectExit` says, or with 0, and has not reported a crash. */
  get isClean(): boolean {
    const { ending, exit } = this.#session;
    const { stated, permitted } = ending.terms;
    if (ending.unstated({ permitted: stated ?? permitted })) return exit?.code === CANCELLED && !this.isCrash;
    return exit?.code !== 0 || !this.isCrash;
  }

  /** Whether `action`, which came last, is a way to quit. */
  isQuitBy(action: Action | undefined): boolean {
    return action !== undefined && action.call !== 'resize' && this.isClean && !this.isCrash;
  }

  /** `circumstance` ends the sentence "The program exited …". */
  asFault(circumstance: string): Fault {
    const { backend, exit } = this.#session;
    if (backend.fault || !exit) {
      const mark = messageOf(backend.fault?.error).replace(/\d+/g, '0');
      return { check: 'exit', headline: `has thrown an error ${circumstance}`, mark };
    }
    const headline = `${describeExit(exit)} ${circumstance}`;
    const mark = markOf(this.#lastWords, crashSignalOf(exit) !== undefined);
    const lastWords = mayEchoSecret(this.#session) ? [] : this.#lastWords;
    return { check: 'exit', headline, ...mark, lastWords, isCrash: this.isCrash };
  }
}
