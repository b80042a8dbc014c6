import type { Writable } from 'node:stream';
import { after } from '../support/clock.js';
import { diffPane, type Pane, type Update } from './pane.js';

/** Where a pane comes from. It is read only when a viewer is ready for it. */
export interface PaneSource {
  read(): Pane;
  /** The last rows that have scrolled off, as styled lines. */
  scrollback(): Promise<readonly string[]>;
}

const FRAME_INTERVAL_MS = 50;
const ENDED_PANE_LIFETIME_MS = 60_000;
const MOST_ENDED_PANES = 100;

/** All panes, and their viewers. A viewer is sent what differs from what it has, so a slow one only skips frames. */
export class Board {
  readonly sources = new Map<string, PaneSource>();
  readonly #viewers = new Set<{ readonly stale: Set<string>; flush(): void }>();
  /** For each ended pane, oldest first, the way to cancel its removal. */
  readonly #ended = new Map<string, () => void>();
  #isScheduled: boolean = false;

  /** Notes that a pane is new, has changed or is gone. */
  touch(id: string): void {
    for (const viewer of this.#viewers) viewer.stale.add(id);
    if (this.#isScheduled || this.#viewers.size === 0) return;
    this.#isScheduled = true;
    const sendFrame = (): void => {
      this.#isScheduled = false;
      this.flush();
    };
    after(FRAME_INTERVAL_MS, sendFrame, 'background');
  }

  flush(): void {
    for (const viewer of this.#viewers) viewer.flush();
  }

  /** An ended pane stays for a while. */
  retire(id: string): void {
    if (!this.#ended.has(id)) {
      this.#ended.set(
        id,
        after(ENDED_PANE_LIFETIME_MS, () => this.remove(id), 'background'),
      );
    }
    const [oldest] = this.#ended.keys();
    if (oldest !== undefined && this.#ended.size > MOST_ENDED_PANES) this.remove(oldest);
  }

  /** Takes a pane off the list of ended ones, because its publisher is back. */
  revive(id: string): void {
    this.#ended.get(id)?.();
    this.#ended.delete(id);
  }

  remove(id: string): void {
    this.revive(id);
    this.sources.delete(id);
    this.touch(id);
  }

  clear(): void {
    for (const id of this.sources.keys()) this.remove(id);
  }

  /** Sends every pane to `output`, and then each change, until it closes. */
  stream(output: Writable, frame: (update: Update) => string): void {
    const known = new Map<string, Pane>();
    const stale = new Set(this.sources.keys());
    const flush = (): void => {
      for (const id of stale) {
        if (output.writableNeedDrain) {
          if (!known.has(id) && !this.sources.has(id)) stale.delete(id);
          continue;
        }
        stale.delete(id);
        const pane = this.sources.get(id)?.read();
        const update = diffPane(id, known.get(id), pane);
        if (pane) known.set(id, pane);
        else known.delete(id);
        if (update) output.write(frame(update));
      }
    };
    const viewer = { stale, flush };
    this.#viewers.add(viewer);
    output.on('drain', flush).on('close', () => this.#viewers.delete(viewer));
    flush();
  }
}
