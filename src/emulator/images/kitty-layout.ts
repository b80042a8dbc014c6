import { CELL_HEIGHT, CELL_WIDTH } from '../../screen/render/shapes.js';
import type { PixelSize } from './decode.js';
import type { Command } from './kitty-command.js';
import { fitInto, type Layout, layoutOf } from './live-picture.js';
import type { PixelBox } from './pixels.js';

/** The part of an image that a placement shows. It may be empty. */
export function sourceOf({ width, height }: PixelSize, { x, y, sourceWidth, sourceHeight }: Command): PixelBox {
  const within = (start: number, length: number, size: number): number =>
    Math.max(Math.min(length || Infinity, size - start), 0);
  return { x, y, width: within(x, sourceWidth, width), height: within(y, sourceHeight, height) };
}

/** If only the columns or only the rows are given, the other side keeps the aspect ratio. */
export function layOut(size: PixelSize, { cols, rows, cellX, cellY, isVirtual }: Command): Layout {
  const x = Math.min(cellX, CELL_WIDTH - 1);
  const y = Math.min(cellY, CELL_HEIGHT - 1);
  if (!cols && !rows) return layoutOf(size, x, y);
  const room = { width: cols * CELL_WIDTH - x, height: rows * CELL_HEIGHT - y };
  if (cols && rows) return { ...layoutOf(room, x, y), ...(isVirtual ? fitInto(size, room) : room) };
  return layoutOf(fitInto(size, { width: cols ? room.width : Infinity, height: rows ? room.height : Infinity }), x, y);
}
