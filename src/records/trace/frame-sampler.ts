import type { Grid } from '../../screen/grid/grid.js';

export interface Frame {
  readonly time: number;
  readonly grid: Grid;
}

const MOST_FRAMES_BETWEEN = 500;

/** Keeps the frames that are pinned, and an even sample of the others. */
export class FrameSampler {
  readonly #pinned = new Map<number, Frame>();
  readonly #sample = new Map<number, Frame>();
  #latest: Frame;
  #serial: number = 0;
  #stride: number = 1;

  constructor(first: Frame) {
    this.#latest = first;
    this.pin();
  }

  get latest(): Frame {
    return this.#latest;
  }

  /** How many frames it was given. */
  get count(): number {
    return this.#serial + 1;
  }

  add(frame: Frame): void {
    this.#latest = frame;
    this.#serial++;
    if (this.#serial % this.#stride === 0) this.#sample.set(this.#serial, frame);
    if (this.#sample.size <= MOST_FRAMES_BETWEEN) return;
    this.#stride *= 2;
    for (const serial of this.#sample.keys()) {
      if (serial % this.#stride !== 0) this.#sample.delete(serial);
    }
  }

  /** Keeps the latest frame for good, and gives it. */
  pin(): Frame {
    this.#sample.delete(this.#serial);
    this.#pinned.set(this.#serial, this.#latest);
    return this.#latest;
  }

  /** In the order in which they came. */
  kept(): Frame[] {
    return [...this.#pinned, ...this.#sample].sort(([a], [b]) => a - b).map(([, frame]) => frame);
  }
}
