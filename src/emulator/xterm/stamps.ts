// A cell that shows a picture holds a Unicode noncharacter. Its two colour fields, in the mode "default", store the
// picture's id and the position within the picture.
import type { Stamp } from '../virtual-terminal.js';
import { CODE_POINT, type Core, type Line, WIDTH_SHIFT } from './internals.js';

const STAMP_CODE = 0xfdd1;
const COLOR_BITS = 0xffffff;
const COLOR_MODE_BITS = 0x3000000;
const COL_BITS = 12;

/** Otherwise each cell of a picture would have a style of its own. */
export const withoutStamp = (word: number): number => (word & COLOR_MODE_BITS ? word : (word & ~COLOR_BITS) >>> 0);

export function stampCells({ buffers: { active }, cols }: Core, pictureId: number, row: number, width: number): void {
  const words = active.lines.get(active.ybase + active.y)._data;
  for (let col = 0; col < Math.min(width, cols - active.x); col++) {
    words.set([STAMP_CODE | (1 << WIDTH_SHIFT), pictureId, (row << COL_BITS) | col], (active.x + col) * 3);
  }
}

export function stampAt({ _data: words }: Line, col: number): Stamp | undefined {
  const content = words[col * 3] ?? 0;
  const pictureId = words[col * 3 + 1] ?? 0;
  const background = words[col * 3 + 2] ?? 0;
  if ((content & CODE_POINT) !== STAMP_CODE || pictureId === 0 || pictureId > COLOR_BITS) return undefined;
  const position = background & COLOR_BITS;
  return { pictureId, row: position >> COL_BITS, col: position % 2 ** COL_BITS };
}
