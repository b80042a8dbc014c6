// What a check needs to know of the last key. "Key" stands for any input, a resize, a signal, `act` or the start.
import type { Bookmark } from '../../emulator/engine.js';
import type { PipedStream } from '../../screen/cells/content.js';
import type { Screen } from '../../screen/screen.js';

/** What a program had shown at one time. Each subject can be read as it was then. */
export interface Moment extends Bookmark {
  readonly at: number;
  /** How many characters the program had written to its terminal, and how many bytes to each pipe. */
  readonly outputLength: number;
  readonly pipedBytes: Readonly<Partial<Record<PipedStream, number>>>;
}

export interface Glimpse {
  readonly moment: Moment;
  readonly lastedMs: number;
}

/** A check that has passed, and the screen that it passed on. */
export interface Finding {
  readonly test: (screen: Screen) => boolean;
  readonly screen: Screen;
}

/** What a verdict waits for, once for each key. */
type LateWait = 'late work' | 'demanded exit';

const MOST_FINDINGS = 32;
/** A screen that is replaced sooner was a part of one paint. */
const SHORTEST_GLIMPSE_MS = 5;
const MOST_GLIMPSES = 256;

export class LastKey {
  readonly isStart: boolean;
  readonly before: Moment;
  /** Where the answer starts. A resize moves rows before the program knows of it. */
  sent: Moment;
  /** The last checks that have passed since. */
  readonly findings: Finding[] = [];
  /** Whether any output has come since. */
  isAnswered: boolean = false;
  /** Whether its call has let time pass, as that of Escape does. A screen may have settled and gone meanwhile. */
  isHeld: boolean = false;
  /** What showed while the test waited for the key's call, and so could not look. The oldest is first. */
  #glimpses: Glimpse[] = [];
  /** What the last read has left. It becomes a glimpse if it lasts. */
  #lastRead: Moment | undefined;
  #isWatched: boolean = false;
  #resolvedAt: number = Infinity;
  /** For each subject, the longest quiet window in which it has been seen to settle since the key. */
  readonly #settledMs = new Map<string, number>();

  readonly #waitsDone = new Set<LateWait>();

  constructor(before: Moment, isStart: boolean) {
    this.before = before;
    this.sent = before;
    this.isStart = isStart;
  }

  /** Those that a check may still ask for, oldest first. */
  get moments(): readonly Moment[] {
    return [this.before, ...this.#glimpses.map(({ moment }) => moment), ...(this.#lastRead ? [this.#lastRead] : [])];
  }

  get glimpses(): readonly Glimpse[] {
    return this.#glimpses;
  }

  get isWatched(): boolean {
    return this.#isWatched;
  }

  /** From now until the call resolves, the screen at the end of each read may become a glimpse. */
  watchAnswer(): void {
    this.#isWatched = true;
  }

  noteRead(moment: Moment): void {
    if (moment.screen === this.#lastRead?.screen) return;
    this.#keepLastRead(moment.at);
    this.#lastRead = moment;
  }

  /** `time` is on the same clock as that of the last read. */
  stopWatching(time: number): void {
    this.#keepLastRead(time);
    this.#isWatched = false;
  }

  /** The key's call has resolved, so the test can look for itself. */
  noteResolved(time: number): void {
    this.stopWatching(time);
    this.#resolvedAt = Math.min(this.#resolvedAt, time);
  }

  /**
   * The first glimpse that passes a test, unless the call had resolved before `notBefore`. Earlier glimpses are
   * forgotten, so that checks hold only in the order in which the program showed their screens.
   */
  findGlimpse(test: (moment: Moment) => boolean, notBefore: number): Moment | undefined {
    const index = this.#resolvedAt < notBefore ? -1 : this.#glimpses.findIndex(({ moment }) => test(moment));
    this.#glimpses = index < 0 ? [] : this.#glimpses.slice(index);
    return this.#glimpses[0]?.moment;
  }

  /** The test has seen a later screen settle, or has moved the clock. */
  forgetGlimpses(): void {
    this.#glimpses = [];
  }

  /** Tells whether that wait is yet to be done, and counts it as done. */
  claim(wait: LateWait): boolean {
    const isNew = !this.#waitsDone.has(wait);
    this.#waitsDone.add(wait);
    return isNew;
  }

  noteFinding(finding: Finding): void {
    this.findings.push(finding);
    if (this.findings.length > MOST_FINDINGS) this.findings.shift();
  }

  hasSettled(subject: string, settleMs: number): boolean {
    return (this.#settledMs.get(subject) ?? -1) >= settleMs;
  }

  noteSettled(subject: string, settleMs: number): void {
    if (!this.hasSettled(subject, settleMs)) this.#settledMs.set(subject, settleMs);
  }

  #keepLastRead(time: number): void {
    const moment = this.#lastRead;
    this.#lastRead = undefined;
    if (!moment || time - moment.at < SHORTEST_GLIMPSE_MS || this.#glimpses.length === MOST_GLIMPSES) return;
    this.#glimpses.push({ moment, lastedMs: time - moment.at });
  }
}
