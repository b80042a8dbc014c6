// A demo as a GIF. Each frame after the first holds only the pixels that have changed, and has its own palette.
import { pictureSize } from '../../screen/render/svg.js';
import { itemAt } from '../../support/collections.js';
import { load } from '../../support/package.js';
import type { Warn } from '../../support/problem.js';
import { invalid } from '../../support/validate.js';
import type { Demo } from './demo.js';
import { rasterFrames } from './raster-frames.js';

type Palette = number[][];

/** The part of the package gifenc that we use. It has no types of its own. */
interface Gifenc {
  readonly GIFEncoder: () => {
    writeFrame(indexes: Uint8Array, width: number, height: number, options: object): void;
    finish(): void;
    bytes(): Uint8Array;
  };
  readonly quantize: (rgba: Uint8Array, mostColors: number) => Palette;
  readonly applyPalette: (rgba: Uint8Array, palette: Palette) => Uint8Array;
}

/** The last index of a palette stands for a pixel that stays as it was. */
const UNCHANGED = 255;
const KEEP_LAST_FRAME = 1;
const MOST_PIXELS = 16_000_000;

/** The pixels of a frame as indexes into a palette. A pixel is one word of RGBA. */
function toIndexed(pixels: Uint32Array, previous: Uint32Array | undefined): { indexes: Uint8Array; palette: Palette } {
  const { quantize, applyPalette } = load('gifenc') as Gifenc;
  const changedAt = new Uint32Array(pixels.length);
  let changedCount = 0;
  for (let at = 0; at < pixels.length; at++) {
    if (pixels[at] !== previous?.[at]) changedAt[changedCount++] = at;
  }
  // gifenc reads the whole buffer of an array, so this one must be of the right size.
  const changedPixels = new Uint32Array(changedCount);
  for (let index = 0; index < changedCount; index++) changedPixels[index] = pixels[changedAt[index] ?? 0] ?? 0;
  const changed = new Uint8Array(changedPixels.buffer);
  const palette = changed.length > 0 ? quantize(changed, UNCHANGED) : [[0, 0, 0]];
  const changedIndexes = applyPalette(changed, palette);
  const indexes = new Uint8Array(pixels.length).fill(UNCHANGED);
  for (let index = 0; index < changedCount; index++) indexes[changedAt[index] ?? 0] = changedIndexes[index] ?? 0;
  return { indexes, palette: Array.from({ length: UNCHANGED + 1 }, (_, slot) => palette[slot] ?? [0, 0, 0]) };
}

export function toGif(demo: Demo, warn: Warn): Buffer {
  const { width, height } = pictureSize(demo.cols, demo.rows);
  if (width * height > MOST_PIXELS) {
    throw invalid(
      `A GIF of ${demo.cols}x${demo.rows} cells would pass the limit of ${MOST_PIXELS} pixels. Write an SVG.`,
    );
  }
  const encoder = (load('gifenc') as Gifenc).GIFEncoder();
  const warnings = new Set<string>();
  let previous: Uint32Array | undefined;
  let index = 0;
  for (const rgba of rasterFrames(demo, (warning) => warnings.add(warning))) {
    const pixels = new Uint32Array(rgba.buffer, rgba.byteOffset, width * height);
    const { indexes, palette } = toIndexed(pixels, previous);
    const delay = itemAt(demo.frames, index).seconds * 1000;
    const transparency = { transparent: previous !== undefined, transparentIndex: UNCHANGED };
    encoder.writeFrame(indexes, width, height, { palette, delay, dispose: KEEP_LAST_FRAME, ...transparency });
    previous = pixels;
    index++;
  }
  encoder.finish();
  for (const warning of warnings) warn(warning);
  return Buffer.from(encoder.bytes());
}
