import type { FrameHistory } from './frames.js';
import type { SequenceId, VirtualTerminal, WriteWatcher } from './virtual-terminal.js';

/** The columns of a row that hold text which no frame has shown. */
interface UnseenRange {
  readonly from: number;
  readonly to: number;
}

export const ALTERNATE_SCREEN_MODES: readonly number[] = [47, 1047, 1049];

/**
 * Calls back when text that no frame has shown yet is about to be overwritten, erased or scrolled away. Without this,
 * whether a short-lived screen is captured would depend on where the kernel split the output.
 */
export class Overwrites implements WriteWatcher {
  readonly #unseen = new Map<object, UnseenRange>();
  readonly #terminal: VirtualTerminal;
  readonly #beforeLoss: () => void;

  constructor(terminal: VirtualTerminal, beforeLoss: () => void) {
    this.#terminal = terminal;
    this.#beforeLoss = beforeLoss;
    this.#watch({ final: 'K' }, ([part]) => this.#erasesInRow(part));
    this.#watch({ final: 'J' }, ([part]) => Boolean(part) || this.#erasesInRow(0) || this.#hasUnseenBelow());
    this.#watch({ final: 'X' }, ([cells]) => this.#hasUnseenAtCursor(cells || 1));
    this.#watch({ final: 'P' }, () => this.#erasesInRow(0));
    for (const final of 'LMST') this.#watch({ final }, () => true);
    for (const final of 'hl') {
      this.#watch({ prefix: '?', final }, (modes) => modes.some((mode) => ALTERNATE_SCREEN_MODES.includes(mode)));
    }
    terminal.hooks.watchEsc('c', () => {
      if (this.#unseen.size > 0) beforeLoss();
    });
  }

  /** Clears the unseen ranges, and keeps watching only if the history wants frames. */
  reset({ wantsFrames }: FrameHistory): void {
    this.#unseen.clear();
    this.#terminal.watchWrites(wantsFrames ? this : undefined);
  }

  beforePrint(length: number): void {
    if (this.#hasUnseenAtCursor(length)) this.#beforeLoss();
    const { writeRow, writeCol } = this.#terminal;
    const row = this.#terminal.identityOf(writeRow);
    const { from, to } = this.#unseen.get(row) ?? { from: writeCol, to: writeCol };
    this.#unseen.set(row, { from: Math.min(from, writeCol), to: Math.max(to, writeCol + length) });
  }

  beforeScroll(): void {
    if (this.#hasUnseen(this.#terminal.scrollTop)) this.#beforeLoss();
  }

  #watch(id: SequenceId, losesText: (params: number[]) => boolean): void {
    this.#terminal.hooks.watchCsi(id, (params) => {
      if (this.#unseen.size > 0 && losesText(params)) this.#beforeLoss();
    });
  }

  /** `part` is 0 for the cells from the cursor on, 1 for those up to it, and 2 for the whole row. */
  #erasesInRow(part: number | undefined): boolean {
    const { writeRow, writeCol } = this.#terminal;
    return this.#hasUnseen(writeRow, part ? 0 : writeCol, part === 1 ? writeCol + 1 : Infinity);
  }

  #hasUnseenAtCursor(cells: number): boolean {
    const { writeRow, writeCol } = this.#terminal;
    return this.#hasUnseen(writeRow, writeCol, writeCol + cells);
  }

  #hasUnseenBelow(): boolean {
    for (let row = this.#terminal.writeRow + 1; row < this.#terminal.rows; row++) {
      if (this.#hasUnseen(row)) return true;
    }
    return false;
  }

  #hasUnseen(row: number, from: number = 0, to: number = Infinity): boolean {
    const range = this.#unseen.get(this.#terminal.identityOf(row));
    return range !== undefined && from < range.to && to > range.from;
  }
}
