import type { ScreenImage } from './images.js';

export const describeBox = ({ cols, rows, row, col }: ScreenImage): string => `${cols}x${rows} at ${row},${col}`;

export function describeContent({ protocol, width, height, mean, hash }: ScreenImage): string {
  return `${protocol} ${mean === null ? 'undecodable bytes' : `${width}x${height}px mean ${mean} pixels`} ${hash}`;
}

/** All that a golden keeps of an image. Two with the same line look the same. */
export const printImageLine = (image: ScreenImage): string => `image ${describeBox(image)} ${describeContent(image)}`;
