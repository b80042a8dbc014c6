import type { Row } from '../../screen/cells/grid.js';
import { sameRow } from '../../screen/cells/look.js';
import { INITIAL_MODES, type Modes } from '../../screen/modes.js';
import { rowToAnsi } from '../../screen/render/ansi.js';
import type { Screen } from '../../screen/screen.js';
import type { SessionReader } from '../../session/session.js';
import { after } from '../../support/clock.js';
import { itemAt } from '../../support/collections.js';

const FRAME_INTERVAL_MS = 16;
const TRACKING = { none: '', press: '9', click: '1000', drag: '1002', motion: '1003' };
const ENCODING = { default: '', utf8: '1005', sgr: '1006', urxvt: '1015', 'sgr-pixels': '1016' };

/** The escape sequences that switch a terminal from one set of input modes to another. */
function switchModes(from: Modes, to: Modes): string {
  const flag = (name: keyof Modes, mode: number): string =>
    from[name] === to[name] ? '' : `\x1b[?${mode}${to[name] ? 'h' : 'l'}`;
  const choice = (old: string, next: string): string =>
    old === next ? '' : (old && `\x1b[?${old}l`) + (next && `\x1b[?${next}h`);
  return [
    flag('applicationCursor', 1),
    flag('bracketedPaste', 2004),
    flag('focusEvents', 1004),
    choice(TRACKING[from.mouseTracking], TRACKING[to.mouseTracking]),
    choice(ENCODING[from.mouseEncoding], ENCODING[to.mouseEncoding]),
    from.applicationKeypad === to.applicationKeypad ? '' : `\x1b${to.applicationKeypad ? '=' : '>'}`,
    from.kittyKeyboard === to.kittyKeyboard ? '' : `\x1b[=${to.kittyKeyboard}u`,
    from.modifyOtherKeys === to.modifyOtherKeys ? '' : `\x1b[>4;${to.modifyOtherKeys}m`,
  ].join('');
}

/** Shows screens on the user's terminal, by sending only what has changed. */
export class Painter {
  #rows: readonly Row[] = [];
  #size: string = '';
  #cursor: string = '';
  #modes: Modes = INITIAL_MODES;

  /** Makes the next paint start from a clear screen. Call it when the user's terminal has changed. */
  forget(): void {
    this.#size = '';
  }

  /** `modes` are the input modes that the user's terminal should be in. */
  paint({ grid, cols, rows, cursor }: Screen, modes: Modes): string {
    const isFresh = this.#size !== `${cols}x${rows}`;
    const changed = grid.rows
      .map((row, index) =>
        !isFresh && sameRow(row, itemAt(this.#rows, index)) ? '' : `\x1b[${index + 1}H${rowToAnsi(row)}`,
      )
      .join('');
    const shape = { block: 0, underline: 4, bar: 6 }[cursor.shape];
    const cursorCodes = `\x1b[${cursor.row + 1};${cursor.col + 1}H\x1b[${shape} q\x1b[?25${cursor.visible ? 'h' : 'l'}`;
    const picture =
      changed || cursorCodes !== this.#cursor
        ? `\x1b[?2026h${isFresh ? '\x1b[2J' : ''}${changed}${cursorCodes}\x1b[?2026l`
        : '';
    const codes = switchModes(this.#modes, modes) + picture;
    this.#rows = grid.rows;
    this.#size = `${cols}x${rows}`;
    this.#cursor = cursorCodes;
    this.#modes = modes;
    return codes;
  }
}

/**
 * Calls `draw` at once, and soon after each terminal event, at most once a frame. Returns a function that stops this.
 */
export function followSession(session: SessionReader, draw: () => void): () => void {
  let cancel: (() => void) | undefined;
  const unsubscribe = session.subscribe(() => {
    cancel ??= after(FRAME_INTERVAL_MS, () => {
      cancel = undefined;
      draw();
    });
  });
  draw();
  return () => {
    cancel?.();
    unsubscribe();
  };
}
