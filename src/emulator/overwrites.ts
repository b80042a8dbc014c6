import type { FrameHistory } from './frames.js';
import { numbers } from './state.js';
import type { Line } from './xterm/internals.js';
import type { Xterm } from './xterm/xterm.js';

/**
 * Tells when text that no frame has shown yet is about to be overwritten, erased or scrolled away. Without this,
 * whether a passing screen is seen would depend on where the kernel cut the output.
 */
export class Overwrites {
  /** For each row with unseen text, the columns that it spans. */
  readonly #unseen = new Map<Line, [from: number, to: number]>();
  readonly #xterm: Xterm;
  readonly #losing: () => void;

  constructor(xterm: Xterm, losing: () => void) {
    this.#xterm = xterm;
    this.#losing = losing;
    const before = (id: { prefix?: string; final: string }, loses: (params: number[]) => boolean): void =>
      void xterm.parser.registerCsiHandler(
        id,
        (params) => (this.#unseen.size > 0 && loses(numbers(params)) && losing(), false),
      );
    const inRow = (part: number | undefined): boolean =>
      this.#covers(xterm.row, part ? 0 : xterm.col, part === 1 ? xterm.col + 1 : Infinity);
    const below = (): boolean => {
      for (let row = xterm.row + 1; row < xterm.terminal.rows; row++) if (this.#covers(row, 0, Infinity)) return true;
      return false;
    };
    before({ final: 'K' }, ([part]) => inRow(part));
    before({ final: 'J' }, ([part]) => Boolean(part) || inRow(0) || below());
    before({ final: 'X' }, ([cells]) => this.#covers(xterm.row, xterm.col, xterm.col + (cells || 1)));
    before({ final: 'P' }, () => inRow(0));
    for (const final of 'LMST') before({ final }, () => true);
    for (const final of 'hl')
      before({ prefix: '?', final }, (modes) => modes.some((mode) => [47, 1047, 1049].includes(mode)));
    xterm.parser.registerEscHandler({ final: 'c' }, () => (this.#unseen.size > 0 && losing(), false));
  }

  /** Forgets what was unseen, and goes on watching if the history wants frames. */
  reset({ wantsFrames }: FrameHistory): void {
    this.#unseen.clear();
    this.#xterm.beforePrint = wantsFrames ? this.#printing : undefined;
    this.#xterm.beforeScroll = wantsFrames ? this.#scrolling : undefined;
  }

  readonly #printing = (length: number): void => {
    const { row, col } = this.#xterm;
    if (this.#covers(row, col, col + length)) this.#losing();
    const line = this.#xterm.line(row);
    const [from, to] = this.#unseen.get(line) ?? [col, col];
    this.#unseen.set(line, [Math.min(from, col), Math.max(to, col + length)]);
  };

  readonly #scrolling = (): void => {
    if (this.#covers(this.#xterm.scrollTop, 0, Infinity)) this.#losing();
  };

  #covers(row: number, from: number, to: number): boolean {
    const span = this.#unseen.get(this.#xterm.line(row));
    return span !== undefined && from < span[1] && to > span[0];
  }
}
