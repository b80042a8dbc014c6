import type { Board } from './live/board.js';
import { isLive, isRerunOf, type PaneInfo } from './live/pane.js';

const givesWayTo = (old: PaneInfo, info: PaneInfo): boolean => isRerunOf(old, info) && !isLive(old);

/** Takes the ended panes of a test off the board once that test runs again. */
export class Reruns {
  readonly #board: Board;
  readonly #infos = new Map<string, PaneInfo>();

  constructor(board: Board) {
    this.#board = board;
  }

  /** Call this for each pane that has been added to the board or has changed. */
  note(id: string, info: PaneInfo): void {
    if (info.origin === '') return;
    this.#infos.set(id, info);
    for (const [otherId, other] of this.#infos) {
      if (givesWayTo(other, info)) this.#board.remove(otherId);
      if (givesWayTo(info, other)) this.#board.remove(id);
      if (!this.#board.sources.has(otherId)) this.#infos.delete(otherId);
    }
  }
}
