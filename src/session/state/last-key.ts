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

/** A check that has passed, and the screen on which it passed. */
export interface Finding {
  readonly test: (screen: Screen) => boolean;
  readonly screen: Screen;
}

/** The waits before a verdict. Each runs once per key. */
type LateWait = 'late work' | 'demanded exit';

const MOST_FINDINGS = 32;
/** A screen that is replaced sooner was only a partial paint. */
const SHORTEST_GLIMPSE_MS = 5;
const MOST_GLIMPSES = 256;

export class LastKey {
  readonly isStart: boolean;
  readonly before: Moment;
  /** Where the program's response starts. A resize moves rows before the program knows of it. */
  sent: Moment;
  /** The most recent checks that have passed since the key. */
  readonly findings: Finding[] = [];
  /** Whether any output has arrived since the key. */
  isAnswered: boolean = false;
  /** Whether the key's call let time pass, as it does for Escape. A screen may have settled and gone meanwhile. */
  isHeld: boolean = false;
  /** The screens shown while the test was awaiting the key's call, and so could not check them. Oldest first. */
  #glimpses: Glimpse[] = [];
  /** The moment after the last read of output. It becomes a glimpse if its screen lasts. */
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

  /** The moments that a check may still ask for, oldest first. */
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
   * The first glimpse that passes `test`, unless the call resolved before `notBefore`. Earlier glimpses are dropped, so
   * that checks pass only in the order in which the program showed their screens.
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

  /** Returns true if that wait has not run yet, and marks it as done. */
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
