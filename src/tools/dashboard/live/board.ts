import type { Writable } from 'node:stream';
import { after } from '../../../support/clock.js';
import { itemAt } from '../../../support/collections.js';
import { diffPane, type Pane, type Scrollback, type Update } from './pane.js';

/** Where a pane comes from. It is read only when a viewer is ready for it. */
export interface PaneSource {
  read(): Pane;
  scrollback(): Scrollback | Promise<Scrollback>;
}

const FRAME_INTERVAL_MS = 50;
const ENDED_PANE_LIFETIME_MS = 60_000;
const FAILED_PANE_LIFETIME_MS = 600_000;
const MOST_ENDED_PANES = 100;

/** All panes, and their viewers. A viewer is sent only what differs from its copy, so a slow one just skips frames. */
export class Board {
  readonly sources = new Map<string, PaneSource>();
  readonly #viewers = new Set<{ readonly stale: Set<string>; flush(): void }>();
  /** The ended panes, oldest first. */
  readonly #ended = new Map<string, { readonly hasFailed: boolean; cancelRemoval(): void }>();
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

  /**
   * Schedules the removal of an ended pane. A failed pane stays longer, and is evicted last when there are too many.
   */
  retire(id: string, hasFailed: boolean = false): void {
    if (this.#ended.get(id)?.hasFailed !== hasFailed) {
      this.revive(id);
      const lifetime = hasFailed ? FAILED_PANE_LIFETIME_MS : ENDED_PANE_LIFETIME_MS;
      this.#ended.set(id, { hasFailed, cancelRemoval: after(lifetime, () => this.remove(id), 'background') });
    }
    if (this.#ended.size <= MOST_ENDED_PANES) return;
    const ids = [...this.#ended.keys()];
    this.remove(ids.find((each) => !this.#ended.get(each)?.hasFailed) ?? itemAt(ids, 0));
  }

  /** Takes a pane off the list of ended ones, because its publisher is back. */
  revive(id: string): void {
    this.#ended.get(id)?.cancelRemoval();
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
