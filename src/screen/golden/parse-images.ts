// Parses the image lines of a golden.
import { quote } from '../../support/text.js';
import type { Row } from '../cells/grid.js';
import { IMAGE_PROTOCOLS, type ImageProtocol, type ScreenImage } from '../cells/images.js';
import { attachImages } from '../cells/stored-images.js';
import type { Fail } from './parse-transcript.js';

/** The RegExp source for the start of an image line. */
export const IMAGE_LINE_START = String.raw`image \d+x\d+ at `;

const PLACE = String.raw`([1-9]\d*)x([1-9]\d*) at (\d+),(\d+)`;
const ASPECT = String.raw`(?: aspect (\d+:\d+))?`;
const CONTENT = String.raw`(?:(\d+)x(\d+)px mean (#[\da-f]{6}) pixels|undecodable bytes) ([\da-f]{12})`;
const IMAGE_LINE = new RegExp(`^image ${PLACE} (${IMAGE_PROTOCOLS.join('|')})${ASPECT} ${CONTENT}$`);

function parseImageLine(line: string): ScreenImage | undefined {
  const match = IMAGE_LINE.exec(line);
  if (!match) return undefined;
  const [, cols, rows, row, col, protocol, aspect, width = 0, height = 0, mean = null, hash = ''] = match;
  const box = { row: Number(row), col: Number(col), rows: Number(rows), cols: Number(cols) };
  const pixels = { width: Number(width), height: Number(height), mean, hash };
  return { ...box, protocol: protocol as ImageProtocol, ...pixels, ...(aspect && { aspect }) };
}

/** The index of a golden's first image line, or `end` if there is none. */
export function startOfImageLines(lines: readonly string[], end: number): number {
  let start = end;
  while (/^image\b/i.test(lines[start - 1] ?? '')) start--;
  return start;
}

/** Parses the image lines from `start` to `end`, and attaches the images to the rows. */
export function withImageLines(
  rows: readonly Row[],
  lines: readonly string[],
  { start, end }: { start: number; end: number },
  fail: Fail,
): readonly Row[] {
  const images = lines.slice(start, end).map((line, offset) => {
    const example = 'image 4x2 at 1,0 sixel 32x32px mean #ff0000 pixels 9f2c41d07be3';
    const image =
      parseImageLine(line) ?? fail(start + offset, `expected a line such as "${example}", but found ${quote(line)}`);
    const covered = rows.slice(image.row, image.row + image.rows);
    const isInside =
      covered.length === image.rows && covered.some(({ chars }) => chars.length >= image.col + image.cols);
    return isInside ? { image } : fail(start + offset, 'the image is outside the picture');
  });
  return attachImages(rows, images);
}

const HASH_IN_LINE = new RegExp(String.raw`${IMAGE_LINE_START}.* pixels ([\da-f]{12})`, 'g');

/** The hash of each decodable image in a text that holds goldens. */
export function imageHashesIn(text: string): string[] {
  return Array.from(text.matchAll(HASH_IN_LINE), ([, hash = '']) => hash);
}
