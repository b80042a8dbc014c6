import { sameLook } from '../screen/cells/look.js';
import type { Screen } from '../screen/screen.js';
import type { Clock } from '../support/clock.js';

const MOST_FRAMES = 256;
const MOST_CELLS = 2_000_000;
const REFILL_PER_MS = 0.1;
/** A flood is a run of large chunks, with no gap between them, that is longer than any single repaint. */
const FLOOD_CHUNKS = 16;
const LARGE_CHUNK_BYTES = 1024;
const FLOOD_GAP_MS = 10;

/** A screen that was shown, and its place in the order of all frames. */
export interface Frame {
  readonly screen: Screen;
  readonly serial: number;
  readonly at: number;
}

/** The bounded history of distinct screens. */
export class FrameHistory {
  readonly frames: Frame[] = [];
  serial: number = 0;
  /** Turns the history off, for an engine whose last screen is all that matters. */
  isOff: boolean = false;
  readonly #watchers = new Set<(screen: Screen) => void>();
  #allowance: number = MOST_FRAMES;
  readonly #clock: Clock;
  #chunkAt: number;
  #largeChunks: number = 0;

  constructor(clock: Clock) {
    this.#clock = clock;
    this.#chunkAt = clock.now();
  }

  add(screen: Screen): void {
    const last = this.frames.at(-1)?.screen;
    if (last && sameLook(last.grid, screen.grid)) return;
    this.#allowance--;
    this.serial++;
    this.frames.push({ screen, serial: this.serial, at: this.#clock.now() });
    const limit = Math.min(Math.max(MOST_CELLS / (screen.cols * screen.rows), 4), MOST_FRAMES);
    while (this.frames.length > limit) this.frames.shift();
    for (const watcher of this.#watchers) watcher(screen);
  }

  /** Calls `watcher` with each new frame; none is skipped while it watches. Returns a function that unsubscribes. */
  watch(watcher: (screen: Screen) => void): () => void {
    this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  }

  get isFlooded(): boolean {
    return this.#largeChunks >= FLOOD_CHUNKS && this.#clock.now() - this.#chunkAt <= FLOOD_GAP_MS;
  }

  /**
   * Whether to capture frames that nobody has asked for yet. Capturing every frame of a flood would halve throughput.
   */
  get wantsFrames(): boolean {
    return (this.#allowance >= 1 && !this.isOff && !this.isFlooded) || this.#watchers.size > 0;
  }

  /** Refills the frame allowance by the time since the last chunk, and updates flood detection. */
  noteChunk(length: number): void {
    const pause = this.#clock.now() - this.#chunkAt;
    this.noteParsed();
    this.#allowance = Math.min(Math.max(this.#allowance, 0) + pause * REFILL_PER_MS, MOST_FRAMES);
    if (pause > FLOOD_GAP_MS) this.#largeChunks = 0;
    else if (length >= LARGE_CHUNK_BYTES) this.#largeChunks++;
    else this.#largeChunks = Math.floor(Math.min(this.#largeChunks, FLOOD_CHUNKS * 2) / 2);
  }

  /** Starts timing the gap before the next chunk, so that our parsing time does not count as a pause in the output. */
  noteParsed(): void {
    this.#chunkAt = this.#clock.now();
  }

  /** Input refills the frame allowance completely. */
  noteInput(): void {
    this.#allowance = MOST_FRAMES;
    this.#largeChunks = 0;
  }
}
