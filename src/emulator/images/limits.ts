import { TtysnapError } from '../../support/errors.js';

/** Twice a 4K screenshot. */
export const MOST_PIXELS = 4096 * 4096;
export const BYTES_PER_PIXEL = 4;
/** Enough for `MOST_PIXELS`, uncompressed and in base64. */
export const MOST_IMAGE_BYTES = 100_000_000;
/** The most rows, and the most columns. A stamp has no bits for more. */
export const MOST_IMAGE_CELLS = 4096;
/** Above this, the oldest images' pixels are freed. Their hashes are kept. */
export const MOST_KEPT_PIXEL_BYTES = 256_000_000;

/** The error for an image past a limit. Any other error of a decoder means that the image is damaged. */
export function tooLarge(limit: string): TtysnapError {
  return new TtysnapError('OUT_OF_RANGE', `The program sent an image of more than ${limit}, which is the limit.`);
}

export const tooManyBytes = (): TtysnapError => tooLarge(`${MOST_IMAGE_BYTES / 1e6} MB`);

export const tooManyPixels = (): TtysnapError => tooLarge(`${MOST_PIXELS} pixels`);

export function assertPixelCount({ width, height }: { width: number; height: number }): void {
  if (width * height > MOST_PIXELS) throw tooManyPixels();
}
