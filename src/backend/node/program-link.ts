// Keys, output and questions travel by different channels. This puts them in order.
import { now, resolvesWithin } from '../../support/clock.js';
import type { Backend } from '../backend.js';
import type { ControlChannel } from './control-channel.js';
import { InputLedger, type InputStanding } from './input-ledger.js';
import type { Survey } from './messages.js';
import type { OutputFence } from './output-fence.js';

/** A survey, taken after all input was sent. What the program wrote before it has been parsed. */
export interface Report extends Survey {
  readonly askedAt: number;
  readonly answeredAt: number;
  readonly inputStanding: InputStanding;
}

interface Inquiry {
  /** How often the program had been stirred when it began. */
  readonly stirCount: number;
  readonly report: Promise<Report | undefined>;
}

/** A caller gets its turn back after this long, so that a blocked program cannot hang a wait. */
const ANSWER_WAIT_MS = 20;

export class ProgramLink {
  readonly #terminal: Backend;
  readonly #channel: ControlChannel;
  readonly #fence: OutputFence | undefined;
  readonly #ledger = new InputLedger();
  #stirCount: number = 0;
  #inquiry: Inquiry | undefined;

  constructor(terminal: Backend, channel: ControlChannel, fence: OutputFence | undefined) {
    this.#terminal = terminal;
    this.#channel = channel;
    this.#fence = fence;
  }

  /** Something has been sent that may wake the program, so an answer that is on its way says nothing. */
  noteStir(inputBytes: number = 0): void {
    this.#stirCount++;
    if (inputBytes > 0) this.#ledger.noteSent(inputBytes, now());
  }

  step(limitMs: number): void {
    this.noteStir();
    this.#channel.send({ name: 'step', limitMs });
  }

  /** Gives nothing while the program does not answer. The question then stays open for the next call. */
  async report(): Promise<Report | undefined> {
    this.#inquiry ??= { stirCount: this.#stirCount, report: this.#inquire() };
    const inquiry = this.#inquiry;
    if (!(await resolvesWithin(inquiry.report, ANSWER_WAIT_MS))) return undefined;
    const report = await inquiry.report;
    if (this.#inquiry === inquiry) this.#inquiry = undefined;
    const isCurrent = inquiry.stirCount === this.#stirCount;
    return isCurrent || !report ? report : { ...report, work: 'has just been sent something', virtualTime: undefined };
  }

  async #inquire(): Promise<Report | undefined> {
    const stirCount = this.#stirCount;
    const hasUnreadInput = await this.#terminal.probe?.hasUnreadInput();
    const askedAt = now();
    const fenceArrival = this.#fence?.expect();
    this.#channel.send({ name: 'survey', writesFence: this.#fence !== undefined });
    const answer = await this.#channel.next('survey');
    if (!answer) return undefined;
    if (!answer.hasWrittenFence) this.#fence?.stopExpecting();
    await fenceArrival;
    // The kernel may hold a little more than one batch.
    this.#terminal.flushOutput();
    this.#terminal.flushOutput();
    const { input } = answer.survey;
    const timedSurvey = { ...answer.survey, askedAt, answeredAt: now() };
    if (stirCount !== this.#stirCount) return { ...timedSurvey, inputStanding: 'unread' };
    if (hasUnreadInput === undefined) return { ...timedSurvey, inputStanding: this.#ledger.judge(input, askedAt) };
    return { ...timedSurvey, inputStanding: hasUnreadInput && input.isListening ? 'unread' : 'read' };
  }
}
