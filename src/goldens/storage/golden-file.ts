// A golden that has a file to itself.
import { readFileSync, statSync } from 'node:fs';
import { TextDecoder } from 'node:util';
import { IMAGE_LINE_START } from '../../screen/golden/parse-images.js';
import { TRANSCRIPT_HEADER } from '../../screen/golden/parse-transcript.js';
import { messageOf, writeFailure } from '../../support/errors.js';
import { removeFile, replaceFile } from '../../support/replace-file.js';
import { quote } from '../../support/text.js';
import { invalid } from '../../support/validate.js';

const HEADER = new RegExp(String.raw`^(?:screen (?:v\d+ )?\d|${TRANSCRIPT_HEADER}$)`, 'i');
const CONFLICT_MARKER = /^(?:<{7}|={7}|>{7}|\|{7})(?: |$)/;
const LINE_BELOW_HEADER = new RegExp(String.raw`^(?:[┌│├└]|\* .*‹|${IMAGE_LINE_START})`);

/** Whether a text is a golden, whole or damaged, and holds nothing else that a person may have written. */
export function holdsOnlyGolden(text: string): boolean {
  const lines = text
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter((line) => line !== '' && !CONFLICT_MARKER.test(line));
  return HEADER.test(lines[0] ?? '') && lines.every((line) => HEADER.test(line) || LINE_BELOW_HEADER.test(line));
}

/** A golden file, as it was when this object was made. */
export class GoldenFile {
  /** Its text. An empty file counts as a missing one. */
  readonly stored: string | undefined;
  readonly #path: string;
  readonly #name: string;
  readonly #bytes: Buffer | undefined;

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
    this.stored = text.trim() === '' ? undefined : text;
  }

  write(golden: string): void {
    if (this.stored !== undefined && !holdsOnlyGolden(this.stored)) {
      throw invalid(
        `${this.#name} holds something other than a golden, so it was not overwritten. Delete it, or choose another path.`,
      );
    }
    try {
      replaceFile(this.#path, `${golden}\n`);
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
