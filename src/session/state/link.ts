// The way from the terminal to the program, on which input and replies may take time.
import type { Clock } from '../../support/clock.js';

/** The time that the program's timers use. */
interface ProgramTime {
  readonly standsStill: boolean;
  now(): number;
  advance(ms: number): Promise<void>;
}

interface Parcel {
  /** On the program's clock. */
  readonly dueAt: number;
  readonly deliver: () => void;
}

export class Link {
  readonly #latencyMs: number;
  readonly #time: ProgramTime;
  readonly #clock: Clock;
  readonly #underWay: Parcel[] = [];
  #cancelTimer: (() => void) | undefined;

  constructor(latencyMs: number, time: ProgramTime, clock: Clock) {
    this.#latencyMs = latencyMs;
    this.#time = time;
    this.#clock = clock;
  }

  /** Whether a reply is on its way, or was when the link was cut. */
  get isCarrying(): boolean {
    return this.#underWay.length > 0;
  }

  /** The time until the next reply arrives, or Infinity. */
  get dueInMs(): number {
    return (this.#underWay[0]?.dueAt ?? Infinity) - this.#time.now();
  }

  /** Lets the time pass that an input takes. */
  async cross(): Promise<void> {
    if (this.#latencyMs > 0) await this.#time.advance(this.#latencyMs);
  }

  carry(deliver: () => void): void {
    if (this.#latencyMs === 0) return deliver();
    this.#underWay.push({ dueAt: this.#time.now() + this.#latencyMs, deliver });
    if (this.#underWay.length === 1) this.#setTimer();
  }

  /** Returns whether a reply was due. Whatever moves a clock that stands still must call this. */
  deliverDue(): boolean {
    const wasDue = this.dueInMs <= 0;
    while (this.dueInMs <= 0) this.#underWay.shift()?.deliver();
    return wasDue;
  }

  /** Nothing more arrives. */
  cut(): void {
    this.#cancelTimer?.();
  }

  #setTimer(): void {
    if (this.#time.standsStill || !this.isCarrying) return;
    this.#cancelTimer = this.#clock.after(this.dueInMs, () => {
      this.deliverDue();
      this.#setTimer();
    });
  }
}
