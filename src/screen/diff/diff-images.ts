// Compares the images of two grids.
import type { Row } from '../cells/grid.js';
import {
  describeBox,
  describeContent,
  imagesOf,
  printImageLine,
  type ScreenImage,
  spansOfBox,
  SQUARE_PIXELS,
} from '../cells/images.js';
import { type Change, changeOfWhole } from './change.js';

type Likeness = (old: ScreenImage, image: ScreenImage) => boolean;

const hasSameCorner: Likeness = (old, image) => old.row === image.row && old.col === image.col;
const hasSameSize: Likeness = (old, image) => old.rows === image.rows && old.cols === image.cols;

/** The ways to match a new image to an old one, most reliable first. */
const LIKENESSES: readonly Likeness[] = [
  (old, image) => printImageLine(old) === printImageLine(image),
  (old, image) => old.hash === image.hash,
  hasSameCorner,
];

const aspectOf = ({ aspect = SQUARE_PIXELS }: ScreenImage): string => aspect;

function describePair(old: ScreenImage, image: ScreenImage): string {
  const pixelsOf = ({ mean, width, height, hash }: ScreenImage): string =>
    mean === null ? `undecodable ${hash}` : `${width}x${height}px mean ${mean} ${hash}`;
  const differences: [boolean, string][] = [
    [!hasSameCorner(old, image), `moved to ${image.row},${image.col}`],
    [!hasSameSize(old, image), `resized to ${image.cols}x${image.rows}`],
    [pixelsOf(old) !== pixelsOf(image), `other pixels, ${pixelsOf(old)} → ${pixelsOf(image)}`],
    [old.protocol !== image.protocol, `sent as ${image.protocol}, not as ${old.protocol}`],
    [aspectOf(old) !== aspectOf(image), `aspect ratio ${aspectOf(old)} → ${aspectOf(image)}`],
  ];
  return differences.flatMap(([holds, words]) => (holds ? [words] : [])).join('; ');
}

function imageChange(old: ScreenImage | undefined, image: ScreenImage | undefined, what: string): Change {
  return { ...changeOfWhole(what), before: old ? spansOfBox(old) : [], after: image ? spansOfBox(image) : [] };
}

export function diffImages(oldRows: readonly Row[], rows: readonly Row[]): Change[] {
  const gone = new Set(imagesOf({ rows: oldRows }));
  const come = new Set(imagesOf({ rows }));
  const changes: Change[] = [];
  for (const isLike of LIKENESSES) {
    for (const old of gone) {
      const image = [...come].find((each) => isLike(old, each));
      if (!image) continue;
      gone.delete(old);
      come.delete(image);
      const words = describePair(old, image);
      if (words) changes.push(imageChange(old, image, `image ${describeBox(old)}: ${words}`));
    }
  }
  const alone = (image: ScreenImage, fate: string): string =>
    `image ${describeBox(image)} ${fate}: ${describeContent(image)}`;
  return [
    ...changes,
    ...Array.from(gone, (old) => imageChange(old, undefined, alone(old, 'removed'))),
    ...Array.from(come, (image) => imageChange(undefined, image, alone(image, 'added'))),
  ];
}
