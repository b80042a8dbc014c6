// Keys, output and surveys travel on different channels. This file puts them in order.
import type { InstrumentedTerminal } from '../../process/pty/instrument.js';
import { now, REAL_CLOCK, resolvesWithin } from '../../support/clock.js';
import type { ControlChannel } from './control-channel.js';
import { InputLedger, type InputStanding } from './input-ledger.js';
import type { Survey } from './messages.js';
import type { OutputFence } from './output-fence.js';

/** A survey taken after all input was sent. All output that the program wrote before the survey has been parsed. */
export interface Report extends Survey {
  readonly askedAt: number;
  readonly answeredAt: number;
  readonly inputStanding: InputStanding;
}

interface Inquiry {
  /** How many times something had been sent to the program when the inquiry began. */
  readonly sendCount: number;
  readonly report: Promise<Report | undefined>;
}

/** `report` returns after this time at most, so that a blocked program cannot hang a wait. */
const ANSWER_WAIT_MS = 20;
/** A busy program is sampled without a pause at first, and then once a millisecond. */
const QUICK_SAMPLING_MS = 2;
const LONGEST_SAMPLING_MS = 5;

function isFastAsleep({ work, outside, isBlind, realTimerMs, timeoutMs, inputStanding }: Report): boolean {
  return (work ?? outside ?? realTimerMs ?? timeoutMs) === undefined && !isBlind && inputStanding === 'read';
}

export class ProgramLink {
  readonly #terminal: InstrumentedTerminal;
  readonly #channel: ControlChannel;
  readonly #fence: OutputFence | undefined;
  readonly #ledger = new InputLedger();
  #sendCount: number = 0;
  #lastSentAt: number = now();
  #inquiry: Inquiry | undefined;
  #sendCountAtSleep: number | undefined;

  constructor(terminal: InstrumentedTerminal, channel: ControlChannel, fence: OutputFence | undefined) {
    this.#terminal = terminal;
    this.#channel = channel;
    this.#fence = fence;
  }

  get lastSentAt(): number {
    return this.#lastSentAt;
  }

  /** Whether the program has reported that only input can wake it, and has been sent nothing since. */
  get awaitsOnlyInput(): boolean {
    return this.#sendCountAtSleep === this.#sendCount;
  }

  /** Records that something was sent that may wake the program, which makes any pending answer out of date. */
  noteSent(inputBytes: number = 0): void {
    this.#sendCount++;
    this.#lastSentAt = now();
    if (inputBytes > 0) this.#ledger.noteSent(inputBytes, now());
  }

  step(limitMs: number): void {
    this.noteSent();
    this.#channel.send({ name: 'step', limitMs });
  }

  /** Returns undefined if the program does not answer in time. The inquiry then stays open for the next call. */
  async report(): Promise<Report | undefined> {
    this.#inquiry ??= { sendCount: this.#sendCount, report: this.#inquire() };
    const inquiry = this.#inquiry;
    if (!(await resolvesWithin(inquiry.report, ANSWER_WAIT_MS))) return undefined;
    const report = await inquiry.report;
    if (this.#inquiry === inquiry) this.#inquiry = undefined;
    this.#sendCountAtSleep = report && isFastAsleep(report) ? inquiry.sendCount : undefined;
    const isCurrent = inquiry.sendCount === this.#sendCount;
    return isCurrent || !report ? report : { ...report, work: 'has just been sent something', virtualTime: undefined };
  }

  /**
   * The preload detects only some kinds of work, so the system probe confirms that nothing is computing. This runs
   * before the survey, so that the survey follows the end of any work. It retries, since the program may need a moment
   * to go to sleep after its last answer.
   */
  async #isComputing(): Promise<boolean> {
    const { probe } = this.#terminal;
    if (!probe) return false;
    const startedAt = now();
    while ((await probe.sample()).state === 'busy') {
      const spentMs = now() - startedAt;
      if (spentMs >= LONGEST_SAMPLING_MS) return true;
      await REAL_CLOCK.sleep(spentMs < QUICK_SAMPLING_MS ? 0 : 1);
    }
    return false;
  }

  async #inquire(): Promise<Report | undefined> {
    const sendCount = this.#sendCount;
    const hasUnreadInput = await this.#terminal.probe?.hasUnreadInput();
    const isComputing = await this.#isComputing();
    const askedAt = now();
    const fenceArrival = this.#fence?.expect();
    this.#channel.send({ name: 'survey', writesFence: this.#fence !== undefined });
    const answer = await this.#channel.next('survey');
    if (!answer) return undefined;
    if (!answer.hasWrittenFence) this.#fence?.stopExpecting();
    await fenceArrival;
    await this.#terminal.flushPipes();
    // The kernel may hold a little more than one batch.
    this.#terminal.flushOutput();
    this.#terminal.flushOutput();
    const { input } = answer.survey;
    const work = answer.survey.work ?? (isComputing ? 'computes' : undefined);
    const timedSurvey = { ...answer.survey, work, askedAt, answeredAt: now() };
    if (sendCount !== this.#sendCount) return { ...timedSurvey, inputStanding: 'unread' };
    if (hasUnreadInput === undefined) return { ...timedSurvey, inputStanding: this.#ledger.judge(input, askedAt) };
    return { ...timedSurvey, inputStanding: hasUnreadInput && input.isListening ? 'unread' : 'read' };
  }
}
