import { LONGEST_REQUEST_MS, type ProgramClock, type Standing } from '../clock/program-clock.js';
import { realNowMs } from '../clock/real-time.js';
import type { Requests } from '../clock/requests.js';
import type { VirtualTimers } from '../clock/virtual-timers.js';
import { openStreams } from '../node/preload/resources.js';
import type { ComponentScope } from './component-scope.js';

const AT_WORK: Standing = { state: 'working', reason: 'has immediates or file operations under way' };

/** The virtual clock of a mounted component. */
export class ComponentClock implements ProgramClock {
  stepCount: number = 0;
  standing: Standing = AT_WORK;
  nextTimerAtRestMs: number = Infinity;
  readonly #scope: ComponentScope;
  readonly #timers: VirtualTimers;
  readonly #requests: Requests;

  constructor(scope: ComponentScope, timers: VirtualTimers, requests: Requests) {
    this.#scope = scope;
    this.#timers = timers;
    this.#requests = requests;
  }

  get startTime(): number {
    return this.#timers.startTime;
  }

  get elapsedMs(): number {
    return this.#timers.queue.elapsedMs;
  }

  async sample(answerMs: number): Promise<Standing> {
    const { state } = await this.#scope.sample();
    this.standing = state === 'busy' ? AT_WORK : this.#standingWithoutWork(answerMs);
    if (this.standing.state === 'resting') this.nextTimerAtRestMs = this.standing.nextTimerMs;
    return this.standing;
  }

  step(limitMs: number): void {
    this.nextTimerAtRestMs = Infinity;
    this.stepCount++;
    this.#scope.run(() => this.#timers.queue.step(limitMs));
  }

  #standingWithoutWork(answerMs: number): Standing {
    const requestMs = realNowMs() - (this.#requests.lastOpenAt(openStreams()) ?? -Infinity);
    const reason = requestMs < LONGEST_REQUEST_MS ? 'waits for the answer to a request' : this.#scope.awaited(answerMs);
    if (reason) return { state: 'awaiting', reason };
    return { state: 'resting', nextTimerMs: this.#timers.queue.nextTimerMs ?? Infinity };
  }
}
