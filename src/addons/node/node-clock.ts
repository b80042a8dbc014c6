import type { ActivityProbe } from '../../process/activity-probe.js';
import { LONGEST_CHILD_MS, LONGEST_REQUEST_MS, type ProgramClock, type Standing } from '../clock/program-clock.js';
import { NO_ANSWER, UNKNOWN_NODE, workIn } from './node-probe.js';
import type { ProgramLink, Report } from './program-link.js';

/** The virtual clock in a Node program, as the test's process sees it. */
export class NodeClock implements ProgramClock {
  readonly startTime: number;
  elapsedMs: number = 0;
  stepCount: number = 0;
  standing: Standing = { state: 'working', reason: NO_ANSWER };
  nextTimerAtRestMs: number = Infinity;
  readonly #link: ProgramLink;
  readonly #system: ActivityProbe | undefined;
  #traffic: number = 0;
  #trafficAt: number = -Infinity;

  constructor(startTime: number, link: ProgramLink, system: ActivityProbe | undefined) {
    this.startTime = startTime;
    this.#link = link;
    this.#system = system;
  }

  async sample(answerMs: number): Promise<Standing> {
    const report = await this.#link.report();
    this.elapsedMs = report?.virtualTime?.elapsedMs ?? this.elapsedMs;
    this.standing = report ? await this.#judge(report, answerMs) : { state: 'working', reason: NO_ANSWER };
    if (this.standing.state === 'resting') this.nextTimerAtRestMs = this.standing.nextTimerMs;
    return this.standing;
  }

  step(limitMs: number): void {
    // The program may exit in this timer's callback, and never report its time again.
    if (this.standing.state === 'resting') this.elapsedMs = Math.min(limitMs, this.standing.nextTimerMs);
    this.nextTimerAtRestMs = Infinity;
    this.stepCount++;
    this.#link.step(limitMs);
  }

  async #judge(report: Report, answerMs: number): Promise<Standing> {
    const work = workIn(report);
    if (work) return { state: 'working', reason: work };
    if (report.inputStanding === 'uncertain') return { state: 'awaiting', reason: 'has not read its input' };
    if (report.isBlind && report.askedAt - this.#link.lastSentAt < answerMs) {
      return { state: 'awaiting', reason: UNKNOWN_NODE };
    }
    if ((report.youngestRequestMs ?? Infinity) < LONGEST_REQUEST_MS) {
      return { state: 'awaiting', reason: 'waits for the answer to a request' };
    }
    const isAnswerDue = this.#isAnswerDue(report, answerMs);
    if (report.outside && (isAnswerDue || (await this.#isChildAtWork(report)))) {
      return { state: 'awaiting', reason: report.outside };
    }
    return { state: 'resting', nextTimerMs: report.virtualTime?.nextTimerMs ?? Infinity };
  }

  #isAnswerDue({ traffic, askedAt, answeredAt }: Report, answerMs: number): boolean {
    if (traffic !== this.#traffic) this.#trafficAt = answeredAt;
    this.#traffic = traffic;
    return askedAt - this.#trafficAt < answerMs;
  }

  async #isChildAtWork({ youngestChildMs }: Report): Promise<boolean> {
    if (youngestChildMs === undefined) return false;
    return youngestChildMs < LONGEST_CHILD_MS || (await this.#system?.sample())?.state === 'busy';
  }
}
