export interface QueuedTimer {
  readonly dueMs: number;
  readonly delayMs: number;
  readonly run: () => void;
}

/** Virtual time and its pending timers. Timers that are due together run in the order in which they were set. */
export class TimerQueue {
  #elapsedMs: number = 0;
  /** Sorted so that the next timer to run is last. */
  readonly #timers: QueuedTimer[] = [];

  get elapsedMs(): number {
    return this.#elapsedMs;
  }

  get nextTimerMs(): number | undefined {
    return this.#timers.at(-1)?.dueMs;
  }

  add(run: () => void, askedDelayMs: number): QueuedTimer {
    // Node treats a delay of 0 as 1 ms. Here it stays 0, unless the timer would then overtake a 1 ms timer.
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

  /** Whether a 1 ms timer was set at this instant. Of the timers due in 1 ms, it would be the last one set. */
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
