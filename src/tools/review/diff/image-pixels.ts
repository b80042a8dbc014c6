// Finds the pixels of the images in changed goldens, in both revisions.
import { join } from 'node:path';
import { hashOfImageFile } from '../../../goldens/storage/image-files.js';
import { type PixelsByHash, toDataUrl } from '../../../screen/cells/stored-images.js';
import { imageHashesIn } from '../../../screen/golden/parse-images.js';
import { isPicturePath, pixelsInPicture } from '../../../screen/golden/picture-text.js';
import { type ChangedFiles, readWorkingFile } from './changed-files.js';
import { git, names, type Revisions } from './git.js';
import type { GoldenChange } from './golden-change.js';

/** Each stored image of a revision or of the working tree: its hash, and a function that reads it. */
function imageFilesIn(root: string, revision: string | undefined): [hash: string, read: () => Buffer][] {
  const listing = revision
    ? ['ls-tree', '-r', '--name-only', revision]
    : ['ls-files', '--cached', '--others', '--exclude=node_modules'];
  const read = (path: string): Buffer =>
    revision ? git(root, ['cat-file', 'blob', `${revision}:${path}`]) : readWorkingFile(join(root, path));
  return names(git(root, [...listing, '-z'])).flatMap((path) => {
    const hash = hashOfImageFile(path);
    return hash ? [[hash, () => read(path)]] : [];
  });
}

/** A file may be missing from the disk, or be a pointer of Git LFS. */
const isPng = (bytes: Buffer): boolean => bytes.toString('latin1', 1, 4) === 'PNG';

/** The texts of the changes must have been kept. */
export function pixelsOfChanges(
  changes: readonly GoldenChange[],
  revisions: Revisions,
  readFiles: ChangedFiles,
): PixelsByHash {
  const wanted = new Set(changes.flatMap(({ goldens }) => imageHashesIn(`${goldens?.before}\n${goldens?.after}`)));
  if (wanted.size === 0) return {};
  const pixels: Record<string, string> = {};
  const pictures = new Set(changes.map(({ file }) => file).filter(isPicturePath));
  for (const { before, after } of readFiles(pictures)) Object.assign(pixels, pixelsInPicture(before + after));
  const { root, base, head } = revisions;
  for (const [hash, read] of [head, base].flatMap((revision) => imageFilesIn(root, revision))) {
    const bytes = wanted.has(hash) && !(hash in pixels) && read();
    if (bytes && isPng(bytes)) pixels[hash] = toDataUrl(bytes);
  }
  return pixels;
}
