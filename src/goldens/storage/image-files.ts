// The pixels of the images in goldens, kept as `__snapshots__/images/HASH.png`. They serve reviews only, so nothing
// here may fail a test.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Content, rowsOf } from '../../screen/cells/content.js';
import { encodeImages } from '../../screen/cells/stored-images.js';
import { replaceFile } from '../../support/replace-file.js';
import type { ImageStore } from '../slot.js';

/** The hash of the image that a path in a repository holds, if it is one of these files. */
export const hashOfImageFile = (path: string): string | undefined =>
  /(?:^|\/)__snapshots__\/images\/([\da-f]{12})\.png$/.exec(path)?.[1];

/** The result lives until the test file ends, so it must not retain a screen. */
function removerOf(paths: readonly string[]): () => void {
  return () => paths.forEach((path) => rmSync(path, { force: true }));
}

/** The images of the goldens in one file. */
export class ImageFiles implements ImageStore {
  readonly #folder: string;

  /** They go into the `__snapshots__` folder that the file is in, or else into the one beside it. */
  constructor(goldenPath: string) {
    const enclosing = /^.*[/\\]__snapshots__(?=[/\\])/.exec(goldenPath)?.[0];
    this.#folder = join(enclosing ?? join(dirname(goldenPath), '__snapshots__'), 'images');
  }

  read(hash: string): Buffer | undefined {
    try {
      return readFileSync(this.#pathOf(hash));
    } catch {
      return undefined;
    }
  }

  /** Writes the images that are not there yet, and returns a function that removes those again. */
  keep(content: Content): () => void {
    const written: string[] = [];
    try {
      for (const [hash, png] of encodeImages({ rows: rowsOf(content) }, (each) => !existsSync(this.#pathOf(each)))) {
        replaceFile(this.#pathOf(hash), png);
        written.push(this.#pathOf(hash));
      }
    } catch {
      // A review then says that the pixels are missing.
    }
    return removerOf(written);
  }

  #pathOf(hash: string): string {
    return join(this.#folder, `${hash}.png`);
  }
}
