// A golden that has a file to itself.
import { readFileSync, statSync } from 'node:fs';
import { TextDecoder } from 'node:util';
import { IMAGE_LINE_START } from '../../screen/golden/parse-images.js';
import { TRANSCRIPT_HEADER } from '../../screen/golden/parse-transcript.js';
import { extractGolden, isPictureGolden, isPicturePath, pixelsInPicture } from '../../screen/golden/picture-text.js';
import { printPicture } from '../../screen/golden/print-picture.js';
import type { Screen } from '../../screen/screen.js';
import { messageOf, writeFailure } from '../../support/errors.js';
import { removeFile, replaceFile } from '../../support/replace-file.js';
import { quote } from '../../support/text.js';
import { invalid } from '../../support/validate.js';
import type { ImageStore } from '../slot.js';
import { ImageFiles } from './image-files.js';

const HEADER = new RegExp(String.raw`^(?:screen (?:v\d+ )?\d|${TRANSCRIPT_HEADER}$)`, 'i');
const CONFLICT_MARKER = /^(?:<{7}|={7}|>{7}|\|{7})(?: |$)/;
const LINE_BELOW_HEADER = new RegExp(String.raw`^(?:[┌│├└]|\* .*‹|${IMAGE_LINE_START})`);

/** Whether a text is a golden, whole or damaged, and holds nothing else that a person may have written. */
export function holdsOnlyGolden(text: string): boolean {
  if (isPictureGolden(text)) return true;
  const lines = text
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter((line) => line !== '' && !CONFLICT_MARKER.test(line));
  return HEADER.test(lines[0] ?? '') && lines.every((line) => HEADER.test(line) || LINE_BELOW_HEADER.test(line));
}

/** A picture holds its own images. */
function imagesIn(picture: string): ImageStore {
  function read(hash: string): Buffer | undefined {
    const base64 = pixelsInPicture(picture)[hash]?.split(',')[1];
    return base64 === undefined ? undefined : Buffer.from(base64, 'base64');
  }
  return { read, keep: () => () => {} };
}

/** A golden file, as it was when this object was made. */
export class GoldenFile {
  /** Its golden. An empty file counts as a missing one. */
  readonly stored: string | undefined;
  readonly images: ImageStore;
  readonly #path: string;
  readonly #name: string;
  readonly #bytes: Buffer | undefined;
  readonly #text: string;

  /** `name` is the path as the user gave it. */
  constructor(path: string, name: string) {
    this.#path = path;
    this.#name = quote(name);
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats && !stats.isFile()) {
      throw invalid(`The golden file ${this.#name} is ${stats.isDirectory() ? 'a folder' : 'not a regular file'}.`);
    }
    this.#bytes = stats && readFileSync(path);
    const text = new TextDecoder().decode(this.#bytes);
    this.#text = text;
    this.images = isPicturePath(path) ? imagesIn(text) : new ImageFiles(path);
    if (isPictureGolden(text)) {
      this.stored = extractGolden(text).text;
    } else if (/^\s*<(?:svg|\?xml)\b/.test(text)) {
      const cause = 'Another tool has made it, or an optimizer has removed its metadata';
      throw invalid(`${this.#name} is a picture with no golden inside. ${cause}. Delete it, or choose another path.`);
    } else {
      this.stored = text.trim() === '' ? undefined : text;
    }
  }

  write(screen: Screen): void {
    if (this.stored !== undefined && !holdsOnlyGolden(this.#text)) {
      throw invalid(
        `${this.#name} holds something other than a golden, so it was not overwritten. Delete it, or choose another path.`,
      );
    }
    if (this.stored === undefined && /\.(?:png|gif|jpe?g|webp)$/i.test(this.#path)) {
      throw invalid(`${this.#name} cannot hold a golden. For a picture, use a path that ends in .svg.`);
    }
    const text = isPicturePath(this.#path) ? printPicture(screen.masked, screen.state.theme) : screen.toString();
    try {
      replaceFile(this.#path, `${text}\n`);
    } catch (error) {
      throw writeFailure(`The golden file ${this.#name} cannot be written, and is left as it was: ${messageOf(error)}`);
    }
  }

  /** Undoes `write`. */
  restore(): void {
    if (this.#bytes) replaceFile(this.#path, this.#bytes);
    else removeFile(this.#path);
  }
}
