// Writes a page, a picture or a trace, but never over a file of another kind.
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { extname } from 'node:path';
import { holdsOnlyGolden } from '../../goldens/storage/golden-file.js';
import { isPictureGolden } from '../../screen/golden/picture-text.js';
import { messageOf } from '../../support/errors.js';
import { followLinks, replaceFile } from '../../support/replace-file.js';
import { quote } from '../../support/text.js';
import { invalid } from '../../support/validate.js';

export type OutputKind = 'svg' | 'png' | 'gif' | 'html' | 'cast';

const KINDS: Readonly<Record<OutputKind, { name: string; extension: RegExp; start: RegExp }>> = {
  svg: { name: 'SVG picture', extension: /^\.svg$/i, start: /^<svg\b/ },
  png: { name: 'PNG picture', extension: /^\.png$/i, start: /^\ufffdPNG/ },
  gif: { name: 'GIF', extension: /^\.gif$/i, start: /^GIF8/ },
  cast: { name: 'trace', extension: /^\.cast$/i, start: /^\{"version"/ },
  html: { name: 'HTML page', extension: /^\.html?$/i, start: /^<!doctype html>/ },
};

/** A device or a pipe cannot be replaced, and a file behind /dev/stdout is held open by the shell. */
function isStream(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats !== undefined && (!stats.isFile() || /^\/(?:dev\/(?:fd\/|std)|proc\/)/.test(path));
}

/** Throws if `path` holds another kind of file. A shell wildcard can easily put a golden in the output's position. */
export function assertWritableAs(kind: OutputKind, path: string): void {
  if (isStream(path) || !statSync(path, { throwIfNoEntry: false })?.size) return;
  const { name, extension, start } = KINDS[kind];
  const content = readFileSync(path, 'utf8');
  const ending = extname(followLinks(path));
  const isOfKind = ending === '' ? start.test(content) : extension.test(ending);
  if (isPictureGolden(content)) {
    throw invalid(`${quote(path)} holds a golden, so it is left as it is. Name a new file.`);
  }
  if (isOfKind && !holdsOnlyGolden(content)) return;
  throw invalid(`${quote(path)} is no ${name}, so it is left as it is. Name a new file, such as out.${kind}.`);
}

export function writeOutput(kind: OutputKind, path: string, content: string | Buffer): void {
  assertWritableAs(kind, path);
  try {
    if (isStream(path)) writeFileSync(path, content);
    else replaceFile(path, content);
  } catch (error) {
    throw new Error(`Cannot write ${quote(path)}: ${messageOf(error)}`, { cause: error });
  }
}
