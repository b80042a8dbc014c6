import type { Modes } from '../../screen/modes.js';
import { CELL_HEIGHT, CELL_WIDTH } from '../../screen/render/shapes.js';
import { TtysnapError } from '../../support/errors.js';
import { type Chord, type Modifier, MODIFIERS } from './key-names.js';

/** A button of the mouse. */
export type MouseButton = 'left' | 'middle' | 'right';

/** A cell of the screen. A negative row or column counts from the end. */
export interface Position {
  readonly row: number;
  readonly col: number;
}

export interface MouseEvent extends Position {
  readonly action: 'down' | 'up' | 'move';
  /** For a move, the button that is held, if any. */
  readonly button: MouseButton | 'wheel-up' | 'wheel-down' | 'none';
  readonly modifiers: number;
}

type MouseModes = Pick<Modes, 'mouseTracking' | 'mouseEncoding'>;

export const BUTTON_CODES = { left: 0, middle: 1, right: 2, none: 3, 'wheel-up': 64, 'wheel-down': 65 } as const;

function isReported({ action, button }: MouseEvent, tracking: Modes['mouseTracking']): boolean {
  if (tracking === 'press') return action === 'down' && BUTTON_CODES[button] < 3;
  if (action !== 'move') return tracking !== 'none';
  return tracking === 'motion' || (tracking === 'drag' && button !== 'none');
}

/** Encodes one event. Returns undefined if the program's tracking mode does not report it. */
export function encodeMouse(event: MouseEvent, { mouseTracking, mouseEncoding }: MouseModes): Buffer | undefined {
  if (!isReported(event, mouseTracking)) return undefined;
  const { action, row, col } = event;
  const held = mouseTracking === 'press' ? 0 : event.modifiers;
  const flags =
    (held & MODIFIERS.Shift ? 4 : 0) +
    (held & (MODIFIERS.Alt | MODIFIERS.Meta) ? 8 : 0) +
    (held & MODIFIERS.Ctrl ? 16 : 0) +
    (action === 'move' ? 32 : 0);
  if (mouseEncoding === 'sgr' || mouseEncoding === 'sgr-pixels') {
    const at =
      mouseEncoding === 'sgr'
        ? [col + 1, row + 1]
        : [(col + 0.5) * CELL_WIDTH, (row + 0.5) * CELL_HEIGHT].map(Math.ceil);
    return Buffer.from(`\x1b[<${BUTTON_CODES[event.button] + flags};${at.join(';')}${action === 'up' ? 'm' : 'M'}`);
  }
  const code = 32 + flags + BUTTON_CODES[action === 'up' ? 'none' : event.button];
  if (mouseEncoding === 'urxvt') return Buffer.from(`\x1b[${code};${col + 1};${row + 1}M`);
  if (mouseEncoding === 'default' && Math.max(row, col) > 222) {
    throw new TtysnapError(
      'OUT_OF_RANGE',
      `The program chose the old mouse encoding, which ends at row and column 222, so row ${row}, col ${col} cannot be sent. Use a smaller terminal.`,
    );
  }
  return Buffer.from(
    `\x1b[M${String.fromCharCode(code, col + 33, row + 33)}`,
    mouseEncoding === 'utf8' ? 'utf8' : 'latin1',
  );
}

/** The key that a notch of the wheel stands for, if the program has asked for that instead of mouse reports. */
export function arrowFor({ button }: MouseEvent, modes: Modes): Chord | undefined {
  const isAsked = modes.alternateScroll && modes.alternateScreen && !modes.mouse;
  if (!isAsked || !button.startsWith('wheel')) return undefined;
  return { key: button === 'wheel-up' ? 'Up' : 'Down', modifiers: 0 };
}

/** The cells that a straight move crosses, without the first. */
export function cellsBetween(from: Position, to: Position): Position[] {
  const rows = to.row - from.row;
  const cols = to.col - from.col;
  const steps = Math.max(Math.abs(rows), Math.abs(cols));
  return Array.from({ length: steps }, (_, step) => ({
    row: from.row + Math.round((rows * (step + 1)) / steps),
    col: from.col + Math.round((cols * (step + 1)) / steps),
  }));
}

/** Which button to use, and which keys to hold. */
export interface ButtonOptions {
  /** The default is `'left'`. */
  readonly button?: MouseButton;
  readonly modifiers?: readonly Modifier[];
}

/** A cell, and how to click it. */
export interface MouseOptions extends Position, ButtonOptions {}

/** How far to turn the wheel, and where. By default that is where the mouse last was. */
export interface WheelOptions extends Partial<Position>, Pick<ButtonOptions, 'modifiers'> {
  /** Notches: positive scrolls down, negative up. */
  readonly deltaY: number;
}
