// A cell that shows a picture holds a Unicode noncharacter. Its two colour fields, in the mode "default", store the
// picture's id and the position within the picture.
import type { Stamp } from '../virtual-terminal.js';
import { CODE_POINT, type Core, type Line, WIDTH_SHIFT } from './internals.js';

const STAMP_CODE = 0xfdd1;
const COLOR_BITS = 0xffffff;
const COL_BITS = 12;

export function stampCells({ buffers: { active }, cols }: Core, pictureId: number, row: number, width: number): void {
  const words = active.lines.get(active.ybase + active.y)._data;
  for (let col = 0; col < Math.min(width, cols - active.x); col++) {
    words.set([STAMP_CODE | (1 << WIDTH_SHIFT), pictureId, (row << COL_BITS) | col], (active.x + col) * 3);
  }
}

export function stampAt({ _data: words }: Line, col: number): Stamp | undefined {
  const [content = 0, pictureId = 0, background = 0] = words.subarray(col * 3, col * 3 + 3);
  if ((content & CODE_POINT) !== STAMP_CODE || pictureId === 0 || pictureId > COLOR_BITS) return undefined;
  const position = background & COLOR_BITS;
  return { pictureId, row: position >> COL_BITS, col: position % 2 ** COL_BITS };
}
