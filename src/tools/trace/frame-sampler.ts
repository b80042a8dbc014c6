import type { Grid } from '../../screen/cells/grid.js';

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
  #lastPinned: { readonly serial: number; readonly frame: Frame };
  #serial: number = 0;
  #stride: number = 1;

  constructor(first: Frame) {
    this.#latest = first;
    this.#lastPinned = { serial: 0, frame: first };
    this.#pinned.set(0, first);
  }

  get latest(): Frame {
    return this.#latest;
  }

  /** How many frames the sampler has received. */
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

  /** Keeps the latest frame permanently, and returns it. */
  pin(): Frame {
    this.#sample.delete(this.#serial);
    if (this.#latest === this.#lastPinned.frame) return this.#latest;
    this.#lastPinned = { serial: this.#serial, frame: this.#latest };
    this.#pinned.set(this.#serial, this.#latest);
    return this.#latest;
  }

  /** Drops the frames after the last pinned frame, which becomes the latest again. */
  forgetUnpinned(): void {
    for (const serial of this.#sample.keys()) {
      if (serial > this.#lastPinned.serial) this.#sample.delete(serial);
    }
    this.#latest = this.#lastPinned.frame;
  }

  /** The kept frames, in the order in which they arrived. */
  kept(): Frame[] {
    return [...this.#pinned, ...this.#sample].sort(([a], [b]) => a - b).map(([, frame]) => frame);
  }
}
