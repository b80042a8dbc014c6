// Decodes images. Each library is loaded on first use. Their versions are pinned, since goldens depend on their output.
import type * as Zlib from 'node:zlib';
import type * as FastPng from 'fast-png';
import type * as ImageSize from 'image-size';
import type * as Jpeg from 'jpeg-js';
import type * as Png from 'pngjs';
import type * as Sixel from 'sixel';
import type * as Tiff from 'tiff';
import { itemAt } from '../../support/collections.js';
import { errnoOf, messageOf } from '../../support/errors.js';
import { load } from '../../support/package.js';
import {
  assertPixelCount,
  BYTES_PER_PIXEL,
  MOST_IMAGE_BYTES,
  MOST_PIXELS,
  tooManyBytes,
  tooManyPixels,
} from './limits.js';

export interface PixelSize {
  readonly width: number;
  readonly height: number;
}

export interface Bitmap extends PixelSize {
  /** Red, green, blue and alpha, row by row. */
  readonly data: Uint8Array;
}

const SIXEL_COLORS = 4096;
const PNG_SIGNATURE_BYTES = 8;
const PNG_INTERLACE_OFFSET = 28;
const TIFF_UNCOMPRESSED = 1;

export function inflate(bytes: Buffer): Buffer {
  try {
    return (load('node:zlib') as typeof Zlib).inflateSync(bytes, { maxOutputLength: MOST_IMAGE_BYTES });
  } catch (error) {
    throw errnoOf(error) === 'ERR_BUFFER_TOO_LARGE' ? tooManyBytes() : error;
  }
}

/** Pixels of three or four bytes each. */
export function decodeRaw(bytes: Uint8Array, { width, height }: PixelSize, channels: number): Bitmap {
  assertPixelCount({ width, height });
  const count = width * height;
  if (count === 0 || bytes.length < count * channels) throw new RangeError('The image lacks data');
  if (channels === BYTES_PER_PIXEL) return { width, height, data: bytes.subarray(0, count * channels) };
  const data = new Uint8Array(count * BYTES_PER_PIXEL).fill(255);
  for (let pixel = 0; pixel < count; pixel++) {
    for (let channel = 0; channel < channels; channel++) {
      data[pixel * BYTES_PER_PIXEL + channel] = bytes[pixel * channels + channel] ?? 0;
    }
  }
  return { width, height, data };
}

/** Pixels that the image does not set are transparent, so that the theme has no effect. */
export function decodeSixel(bytes: Buffer): Bitmap {
  const { Decoder } = load('sixel') as typeof Sixel;
  const decoder = new Decoder({ fillColor: 0, paletteLimit: SIXEL_COLORS, memoryLimit: MOST_PIXELS * BYTES_PER_PIXEL });
  try {
    decoder.init();
    decoder.decode(bytes);
    const { width, height } = decoder;
    assertPixelCount(decoder);
    return { width, height, data: new Uint8Array(decoder.data32.buffer, 0, width * height * BYTES_PER_PIXEL) };
  } catch (error) {
    throw messageOf(error).includes('memory limit') ? tooManyPixels() : error;
  }
}

/** pngjs inflates an interlaced image without a size limit, so inflate it with a limit first. */
function assertInflatesWithinLimit(png: Buffer): void {
  const parts: Buffer[] = [];
  for (let start = PNG_SIGNATURE_BYTES; start + 8 <= png.length; start += png.readUInt32BE(start) + 12) {
    const isData = png.toString('latin1', start + 4, start + 8) === 'IDAT';
    if (isData) parts.push(png.subarray(start + 8, start + 8 + png.readUInt32BE(start)));
  }
  inflate(Buffer.concat(parts));
}

function decodePng(bytes: Buffer): Bitmap {
  if (bytes[PNG_INTERLACE_OFFSET] !== 0) assertInflatesWithinLimit(bytes);
  return (load('pngjs') as typeof Png).PNG.sync.read(bytes);
}

function decodeJpeg(bytes: Buffer): Bitmap {
  const options = { useTArray: true, tolerantDecoding: false, maxResolutionInMP: MOST_PIXELS / 1e6 } as const;
  return (load('jpeg-js') as typeof Jpeg).decode(bytes, options);
}

/** Decodes only the uncompressed TIFF that chafa sends, whose memory use is bounded by its length. */
function decodeTiff(bytes: Buffer): Bitmap {
  const { decode } = load('tiff') as typeof Tiff;
  const page = itemAt(decode(bytes, { pages: [0], ignoreImageData: true }), 0);
  const { compression, bitsPerSample, samplesPerPixel: channels, size } = page;
  const isPlain = compression === TIFF_UNCOMPRESSED && bitsPerSample === 8 && (channels === 3 || channels === 4);
  if (!isPlain || size * channels > bytes.length) throw new RangeError('The TIFF is of another kind');
  return decodeRaw(itemAt(decode(bytes, { pages: [0] }), 0).data as Uint8Array, page, channels);
}

const DECODERS: Readonly<Record<string, (bytes: Buffer) => Bitmap>> = {
  png: decodePng,
  jpg: decodeJpeg,
  tiff: decodeTiff,
};

/** What the header of an image file says. */
export function readHeader(bytes: Buffer): PixelSize & { readonly type?: string | undefined } {
  const header = (load('image-size') as typeof ImageSize).imageSize(bytes);
  assertPixelCount(header);
  return header;
}

export function decodeFile(bytes: Buffer): Bitmap {
  const decode = DECODERS[readHeader(bytes).type ?? ''];
  if (!decode) throw new RangeError('There is no decoder for this format');
  return decode(bytes);
}

export function encodePng({ width, height, data }: Bitmap): Buffer {
  const png = { width, height, data: Buffer.from(data.buffer, data.byteOffset, data.byteLength) };
  return (load('pngjs') as typeof Png).PNG.sync.write(png as Png.PNG);
}

/** Slower than `encodePng`, but it does not use Node's zlib, whose output varies with its version and the processor. */
export function encodeStablePng({ width, height, data }: Bitmap): Buffer {
  return Buffer.from((load('fast-png') as typeof FastPng).encode({ width, height, data }, { zlib: { level: 6 } }));
}
