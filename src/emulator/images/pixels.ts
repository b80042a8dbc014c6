// The pixels of one image, and what a golden says of them.
import type * as Crypto from 'node:crypto';
import type { ScreenImage } from '../../screen/cells/images.js';
import { toHex } from '../../screen/render/theme.js';
import { load } from '../../support/package.js';
import { type Bitmap, encodePng, encodeStablePng, type PixelSize } from './decode.js';
import { BYTES_PER_PIXEL } from './limits.js';

export type Summary = Pick<ScreenImage, 'width' | 'height' | 'mean' | 'hash'>;

export interface PixelBox extends PixelSize {
  readonly x: number;
  readonly y: number;
}

const HASH_DIGITS = 12;
const OPAQUE = 255;
/** In pixels. A stored image goes into the user's repository. */
const LONGEST_STORED_SIDE = 1600;

export function hashOf(parts: readonly (string | Uint8Array)[]): string {
  const hash = (load('node:crypto') as typeof Crypto).createHash('sha256');
  for (const part of parts) hash.update(part);
  return hash.digest('hex').slice(0, HASH_DIGITS);
}

/** The mean colour, weighted by opacity. */
function meanOf(parts: readonly Uint8Array[]): string {
  let red = 0;
  let green = 0;
  let blue = 0;
  let weight = 0;
  for (const data of parts) {
    for (let at = 0; at < data.length; at += BYTES_PER_PIXEL) {
      const alpha = data[at + 3] ?? 0;
      red += (data[at] ?? 0) * alpha;
      green += (data[at + 1] ?? 0) * alpha;
      blue += (data[at + 2] ?? 0) * alpha;
      weight += alpha;
    }
  }
  return toHex([red, green, blue].map((sum) => sum / (weight || 1)));
}

/** Zeroes the colour of fully transparent pixels. Returns whether all pixels are opaque. */
function clearInvisible(data: Uint8Array): boolean {
  let isOpaque = true;
  for (let at = 0; at < data.length; at += BYTES_PER_PIXEL) {
    if (data[at + 3] === 0) data.fill(0, at, at + BYTES_PER_PIXEL);
    isOpaque &&= data[at + 3] === OPAQUE;
  }
  return isOpaque;
}

function linesIn({ data, width }: Bitmap, box: PixelBox): Uint8Array[] {
  return Array.from({ length: box.height }, (_, line) => {
    const start = ((box.y + line) * width + box.x) * BYTES_PER_PIXEL;
    return data.subarray(start, start + box.width * BYTES_PER_PIXEL);
  });
}

function shrink(bitmap: Bitmap, most: PixelSize): Bitmap {
  const width = Math.min(bitmap.width, Math.ceil(most.width));
  const height = Math.min(bitmap.height, Math.ceil(most.height));
  const data = new Uint8Array(width * height * BYTES_PER_PIXEL);
  for (let at = 0; at < data.length; at++) {
    const pixel = Math.floor(at / BYTES_PER_PIXEL);
    const x = Math.floor((((pixel % width) + 0.5) * bitmap.width) / width);
    const y = Math.floor(((Math.floor(pixel / width) + 0.5) * bitmap.height) / height);
    data[at] = bitmap.data[(y * bitmap.width + x) * BYTES_PER_PIXEL + (at % BYTES_PER_PIXEL)] ?? 0;
  }
  return { width, height, data };
}

/** The least rectangle that holds all the others. */
function boundsOf(boxes: readonly PixelBox[]): PixelBox {
  const x = boxes.reduce((least, box) => Math.min(least, box.x), Infinity);
  const y = boxes.reduce((least, box) => Math.min(least, box.y), Infinity);
  const width = boxes.reduce((most, box) => Math.max(most, box.x + box.width - x), 0);
  const height = boxes.reduce((most, box) => Math.max(most, box.y + box.height - y), 0);
  return { x, y, width, height };
}

/** The pixels in some rectangles. What lies between them is transparent. */
function cutOut(bitmap: Bitmap, boxes: readonly PixelBox[]): Bitmap {
  const { x, y, width, height } = boundsOf(boxes);
  const data = new Uint8Array(width * height * BYTES_PER_PIXEL);
  for (const box of boxes) {
    for (const [index, line] of linesIn(bitmap, box).entries()) {
      data.set(line, ((box.y - y + index) * width + box.x - x) * BYTES_PER_PIXEL);
    }
  }
  return { width, height, data };
}

export class Pixels {
  readonly summary: Summary;
  /** The size used for layout. An image that cannot be decoded may still have one. */
  readonly size: PixelSize;
  readonly isOpaque: boolean;
  #bitmap: Bitmap | undefined;

  private constructor(summary: Summary, size: PixelSize, isOpaque: boolean, bitmap?: Bitmap) {
    this.summary = summary;
    this.size = size;
    this.isOpaque = isOpaque;
    this.#bitmap = bitmap;
  }

  static decoded(bitmap: Bitmap): Pixels {
    const { width, height, data } = bitmap;
    const isOpaque = clearInvisible(data);
    const summary = { width, height, mean: meanOf([data]), hash: hashOf([`${width}x${height}`, data]) };
    return new Pixels(summary, { width, height }, isOpaque, bitmap);
  }

  static undecodable(bytes: Uint8Array, size: PixelSize = { width: 1, height: 1 }): Pixels {
    return new Pixels({ width: 0, height: 0, mean: null, hash: hashOf([bytes]) }, size, false);
  }

  get byteLength(): number {
    return this.#bitmap?.data.length ?? 0;
  }

  /** Frees the pixels. After this, the summary of a part is derived from that of the whole image. */
  release(): void {
    this.#bitmap = undefined;
  }

  crop(box: PixelBox): Pixels {
    if (!this.#bitmap) return new Pixels(this.summarize([box]), box, this.isOpaque);
    return Pixels.decoded({ ...box, data: Buffer.concat(linesIn(this.#bitmap, box)) });
  }

  /** Summarizes the pixels in some rectangles. */
  summarize(boxes: readonly PixelBox[]): Summary {
    const bitmap = this.#bitmap;
    const shape = JSON.stringify(boxes.map(({ width, height }) => [width, height]));
    if (!bitmap) return { ...this.summary, hash: hashOf([this.summary.hash, JSON.stringify(boxes)]) };
    const lines = boxes.flatMap((box) => linesIn(bitmap, box));
    const { width, height } = boundsOf(boxes);
    return { width, height, mean: meanOf(lines), hash: hashOf([shape, ...lines]) };
  }

  /** False if the pixels are not known. */
  isTransparentIn(box: PixelBox): boolean {
    if (this.isOpaque || !this.#bitmap) return false;
    const isAlpha = (at: number): boolean => at % BYTES_PER_PIXEL === 3;
    return linesIn(this.#bitmap, box).some((line) => line.some((value, at) => isAlpha(at) && value !== OPAQUE));
  }

  /** The pixels in some rectangles, as a PNG to store. */
  toPng(boxes: readonly PixelBox[]): Buffer | undefined {
    if (!this.#bitmap || boxes.length === 0) return undefined;
    const part = cutOut(this.#bitmap, boxes);
    const isTooLarge = Math.max(part.width, part.height) > LONGEST_STORED_SIDE;
    const scale = LONGEST_STORED_SIDE / Math.max(part.width, part.height);
    return encodeStablePng(
      isTooLarge ? shrink(part, { width: part.width * scale, height: part.height * scale }) : part,
    );
  }

  /** A `data:` URL of at most this size. */
  toUrl(most: PixelSize): string | undefined {
    return this.#bitmap && `data:image/png;base64,${encodePng(shrink(this.#bitmap, most)).toString('base64')}`;
  }
}
