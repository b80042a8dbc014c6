// Small pictures in each protocol. A cell is 9 by 18 pixels.
import { PNG } from 'pngjs';

export const RED = [255, 0, 0];
export const BLUE = [0, 0, 255];

/** Opaque pixels of one colour, of four bytes each. */
export const pixelsOf = (width: number, height: number, color = RED) =>
  Buffer.alloc(width * height * 4, Buffer.from([...color, 255]));

export const pngOf = (width: number, height: number, data = pixelsOf(width, height), options = {}) =>
  PNG.sync.write({ width, height, data } as PNG, options);

/** The height is a multiple of 6. */
export function sixel(width: number, height: number, color = RED) {
  const percents = color.map((part) => Math.round(part / 2.55)).join(';');
  const bands = Array(height / 6).fill(`#1!${width}~`);
  return `\x1bPq"1;1;${width};${height}#1;2;${percents}${bands.join('-')}\x1b\\`;
}

export const kittyCommand = (keys: string, data: Buffer = Buffer.alloc(0)) =>
  `\x1b_G${keys};${data.toString('base64')}\x1b\\`;

export const kitty = (width: number, height: number, color = RED, keys = 'a=T') =>
  kittyCommand(`${keys},s=${width},v=${height}`, pixelsOf(width, height, color));

export const itermFile = (file: Buffer, keys = '') => `\x1b]1337;File=inline=1${keys}:${file.toString('base64')}\x07`;

export const iterm = (width: number, height: number, color = RED) =>
  itermFile(pngOf(width, height, pixelsOf(width, height, color)));

export const PROTOCOLS = { sixel, kitty, iterm };
