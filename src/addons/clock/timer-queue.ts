export interface QueuedTimer {
  readonly dueMs: number;
  readonly delayMs: number;
  readonly run: () => void;
}

/** Virtual time, and what is due in it. Timers that are due together run in the order in which they were set. */
export class TimerQueue {
  #elapsedMs: number = 0;
  /** The next one is last. */
  readonly #timers: QueuedTimer[] = [];

  get elapsedMs(): number {
    return this.#elapsedMs;
  }

  get nextTimerMs(): number | undefined {
    return this.#timers.at(-1)?.dueMs;
  }

  add(run: () => void, askedDelayMs: number): QueuedTimer {
    // To Node, no delay is 1 ms. Here it takes no time, unless that would let it overtake a timer of 1 ms.
    const delayMs = askedDelayMs === 0 && this.#hasShortestTimer() ? 1 : askedDelayMs;
    const timer = { dueMs: this.#elapsedMs + delayMs, delayMs, run };
    this.#timers.splice(this.#firstDueBy(timer.dueMs), 0, timer);
    return timer;
  }

  remove(timer: QueuedTimer): void {
    const index = this.#timers.indexOf(timer, this.#firstDueBy(timer.dueMs));
    if (index >= 0) this.#timers.splice(index, 1);
  }

  /** Runs the next timer, or if none is due by `limitMs`, moves the time there. */
  step(limitMs: number): void {
    const timer = (this.nextTimerMs ?? Infinity) <= limitMs ? this.#timers.pop() : undefined;
    this.#elapsedMs = Math.max(this.#elapsedMs, timer?.dueMs ?? limitMs);
    timer?.run();
  }

  /** A timer of 1 ms that was set at this instant is the last to be set of those due in 1 ms. */
  #hasShortestTimer(): boolean {
    const lastSet = this.#timers[this.#firstDueBy(this.#elapsedMs + 1)];
    return lastSet?.dueMs === this.#elapsedMs + 1 && lastSet.delayMs === 1;
  }

  #firstDueBy(timeMs: number): number {
    let low = 0;
    let high = this.#timers.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.#timers[middle]?.dueMs ?? 0) > timeMs) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
